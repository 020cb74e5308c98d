"""Reads what SCIM has put in the view: its users and groups, their members, and its tokens."""

import itertools
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from processors.access.following.directory import BY_SCIM
from processors.access.rule import FOREVER
from processors.access.view import View
from schemas.times import now

# `text` finds a piece of `detail` in any case of its ASCII letters, and is the only one without an index.
LookUp = tuple[Literal["id", "name", "external", "member", "text"], str]

_ENTRY = f"""SELECT p.scim_id, p.name, p.detail, p.changed,
    NOT EXISTS (SELECT 1 FROM facts WHERE tenant = ?1 AND target = p.name AND list = 'suspended'
                AND value = '{BY_SCIM}' AND until = {FOREVER}),
    (SELECT time FROM events WHERE offset = p.created),
    (SELECT time FROM events WHERE offset = (SELECT max(offset) FROM mentions WHERE tenant = ?1 AND name = p.name))"""
_BY_NAME = "provisioned AS p INDEXED BY provisioned_by_name"
_LOOK_UPS = {
    "id": "provisioned AS p WHERE tenant = ?1 AND scim_id = ?2",
    "name": f"{_BY_NAME} WHERE tenant = ?1 AND name = ?2",
    "external": "provisioned AS p INDEXED BY provisioned_by_external_id WHERE tenant = ?1 AND external_id = ?2",
    "member": f"""{_BY_NAME} WHERE tenant = ?1 AND name IN (
        SELECT target FROM facts INDEXED BY facts_by_value WHERE tenant = ?1 AND list = 'member' AND until = {FOREVER}
        AND value = (SELECT name FROM provisioned WHERE tenant = ?1 AND scim_id = ?2))""",
    "text": "provisioned AS p NOT INDEXED WHERE tenant = ?1 AND instr(lower(detail), lower(?2))",
}
_OF_KINDS = f"{_BY_NAME} WHERE tenant = ?1 AND name > ?2 || ':' AND name < ?3 || ';'"
_MEMBERSHIP = f"f.tenant = ?1 AND f.target = ?2 AND f.list = 'member' AND f.until = {FOREVER}"
_IS_LISTED = f"""EXISTS (SELECT 1 FROM facts WHERE tenant = ?1 AND target = ?2 AND list = 'listed'
    AND value = f.value AND until = {FOREVER})"""
# A membership that someone has put an end to stays the provider's, or its next full list would renew it for good.
_IS_MEMBER = f"{_MEMBERSHIP} AND p.tenant = ?1 AND f.value = p.name AND (f.ends > ?3 OR {_IS_LISTED})"


@dataclass(frozen=True, slots=True)
class Entry:
    """Holds a user or a group as SCIM has it. Times are in milliseconds since 1970."""

    scim_id: str
    name: str
    detail: str
    # The offset of its last `provision`.
    changed: int
    # A suspension that someone else made does not show here, since SCIM can neither lift it nor take it over.
    active: bool
    created: int
    last_mentioned: int


@dataclass(frozen=True, slots=True)
class Token:
    name: str
    digest: str
    ends: int
    issued: int
    actor: str | None


@dataclass(frozen=True)
class Provisioned:
    """Reads one tenant's latest state, so cross the barrier first."""

    view: View
    tenant: str

    def find(self, look_up: LookUp) -> Iterator[Entry]:
        by, value = look_up
        value = json.dumps(value) if by == "external" else value
        return itertools.starmap(
            Entry, self.view.rows(f"{_ENTRY} FROM {_LOOK_UPS[by]}", (self.tenant, value))
        )

    def count(self, kinds: Collection[str]) -> int:
        query = f"SELECT count(*) FROM {_OF_KINDS}"
        return int(next(self.view.rows(query, (self.tenant, min(kinds), max(kinds))))[0])

    def page(self, kinds: Collection[str], skipped: int = 0, most: int = -1) -> Iterator[Entry]:
        """Yields the entries of `user`, `group` or both, in the order of their names."""
        query = f"""{_ENTRY} FROM provisioned AS p WHERE tenant = ?1
                    AND scim_id IN (SELECT scim_id FROM {_OF_KINDS} ORDER BY name LIMIT ?4 OFFSET ?5) ORDER BY +name"""
        rows = self.view.rows(query, (self.tenant, min(kinds), max(kinds), most, min(skipped, FOREVER)))
        return itertools.starmap(Entry, rows)

    def names(self, ids: Collection[str]) -> dict[str, str]:
        """Returns the name of each id that has one."""
        query = "SELECT scim_id, name FROM provisioned WHERE tenant = ? AND scim_id IN"
        return dict(self.view.among(query, [self.tenant], ids))

    def ever_issued(self, ids: Collection[str]) -> set[str]:
        query = "SELECT value FROM facts INDEXED BY facts_by_value WHERE tenant = ? AND list = 'scim' AND value IN"
        return {scim_id for (scim_id,) in self.view.among(query, [self.tenant], ids)}

    def was_claimed(self, name: str) -> bool:
        query = "SELECT 1 FROM facts WHERE tenant = ? AND target = ? AND list = 'scim'"
        return self.view.exists(query, (self.tenant, name))

    def members(self, group: str, among: Collection[str] | None = None) -> dict[str, str]:
        """Returns the names, by id, of the members that SCIM knows: all of them, or those `among` these ids."""
        select, parameters = "SELECT p.scim_id, p.name FROM", [self.tenant, group, now()]
        if among is None:
            return dict(
                self.view.rows(f"{select} facts AS f CROSS JOIN {_BY_NAME} WHERE {_IS_MEMBER}", parameters)
            )
        query = f"{select} provisioned AS p CROSS JOIN facts AS f WHERE {_IS_MEMBER} AND p.scim_id IN"
        return dict(self.view.among(query, parameters, among))

    def unlisted(self, group: str) -> dict[str, int]:
        """Returns the members who were added until a time and whom SCIM has not listed, each with that time."""
        query = f"""SELECT value, ends FROM facts AS f INDEXED BY endings
                    WHERE {_MEMBERSHIP} AND ends > ?3 AND ends < {FOREVER} AND NOT {_IS_LISTED}"""
        return dict(self.view.rows(query, (self.tenant, group, now())))

    def has_members(self, group: str) -> bool:
        """Returns whether the group has any member, known to SCIM or not."""
        query = (
            f"SELECT 1 FROM facts WHERE tenant = ? AND target = ? AND list = 'member' AND until = {FOREVER}"
        )
        return self.view.exists(f"{query} AND ends > ?", (self.tenant, group, now()))

    def tokens(self, digest: str | None = None) -> list[Token]:
        """Returns the tokens that have not been revoked, or the one with this hash."""
        rows = self.view.rows(
            f"""SELECT substr(f.target, length('token:') + 1), f.value, ends, time, actor
                FROM facts AS f INDEXED BY facts_by_value JOIN events ON offset = since
                WHERE f.tenant = ?1 AND list = 'token' AND until = {FOREVER} AND f.value = ifnull(?2, f.value)
                ORDER BY f.target""",
            (self.tenant, digest),
        )
        return list(itertools.starmap(Token, rows))
