"""Sends the permission changes that go before a publication's files."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial

from more_itertools import chunked

from privity.client import Client, with_retries
from privity.client.types import PermissionSubmission, Rename
from privity.publishing.files import File
from privity.publishing.matters import Matters
from privity.publishing.renames.predecessors import Predecessors
from privity.publishing.report import FileOutcome
from schemas.events.documents import MAX_FORMER_IDS
from schemas.names import digest

_EVENTS_A_REQUEST = 2000


class PermissionSender:
    def __init__(self, client: Client, allow: Sequence[str], matters: Matters, notes: list[str]) -> None:
        """Takes the `notes`, to which it adds what the publisher should know."""
        self._client, self._allow, self._matters, self._notes = client, allow, matters, notes
        self.has_changed = False

    @cached_property
    def may_carry(self) -> bool:
        return "access-admin" in with_retries(self._client.me)["roles"]

    @contextmanager
    def carrying(self, files: Sequence[tuple[File, FileOutcome, Predecessors]]) -> Iterator[None]:
        """Gives each renamed file its former id's permissions around its upload, and marks those left closed."""
        renames = [self._rename(file, before) for file, _, before in files if self.may_carry]
        carry = partial(with_retries, self._client.carry_permissions, renames)
        first = carry() if renames else None
        self.has_changed |= bool(renames)
        yield
        closed = first["closed"] if first else {}
        if first:
            # Until the upload, a deny on a former id draws no warning, so it must not be left behind.
            closed |= carry(changed_since=first["offset"])["closed"]
        for file, outcome, before in files:
            outcome.closed = file.document in closed
            self._notes.append(_renamed(outcome, before, closed.get(file.document)))

    def permit(self, files: Sequence[File]) -> None:
        """Sends the grants and the move. The events' ids follow from their content, so a retry is harmless."""
        for some in chunked((event for file in files for event in self._events(file)), _EVENTS_A_REQUEST):
            withheld = with_retries(self._client.change_permissions, some, keep_revocations=True)["withheld"]
            self._notes += [_kept(event) for event in some if event["event_id"] in withheld]
            self.has_changed = True

    def _rename(self, file: File, before: Predecessors) -> Rename:
        rename = Rename(
            old=before.names[:MAX_FORMER_IDS], new=file.document, sure=before.sure, is_copy=before.is_copy
        )
        # No request can take the guards of more than that many, so the file waits for someone to look.
        if len(before.names) > MAX_FORMER_IDS:
            rename["sure"] = rename["is_copy"] = False
        is_moved = any(self._matters.has_changed(each, file) for each in before.documents)
        if is_moved or before.is_copy or before.names == [file.document]:
            rename["to"] = {"matter": self._matters.of(file)}
        return rename

    def _events(self, file: File) -> Iterator[PermissionSubmission]:
        def event_id(change: dict[str, object]) -> str:
            return f"publish-{digest(file.document, repr(change)).hex()}"

        target = f"document:{file.document}"
        # First, so that the matter's walls stand before anyone is allowed.
        if (matter := self._matters.of(file)) is not None:
            id_ = event_id({"op": "move", "matter": matter})
            yield {"event_id": id_, "op": "move", "target": target, "matter": matter, "reason": "publish"}
        for name in self._allow:
            id_ = event_id({"op": "grant", "principals": [name]})
            yield {
                "event_id": id_,
                "op": "grant",
                "target": target,
                "principals": [name],
                "reason": "publish",
            }


def _renamed(outcome: FileOutcome, before: Predecessors, restriction: list[str] | None) -> str:
    new, old = outcome.document, " or ".join(before.names[:3])
    if before.names == [new]:
        return (
            f"{new} is published closed, since an earlier file of that name left the id in a matter with a wall, a "
            f"restriction or a hold. Choose its matter with `privity move`. {_opening(new, restriction)}"
        )
    if before.is_copy:
        return (
            f"{new} is a copy of {old}, and keeps out whoever that one does{': everyone' * outcome.closed}."
        )
    if not outcome.closed:
        return f"{new} is {old}, renamed. It has that one's permissions, and the old id is deleted."
    check = _opening(new, restriction)
    if before.sure:
        return (
            f"{new} is {old}, renamed, and is published closed, as the two ids' permissions disagree. {check}"
        )
    if not before.documents[0].is_gone:
        return f"{new} is published closed, since it may be the file that {old} had until now. {check}"
    return (
        f"{new} is published closed, since it may be {old}, edited, whose file is gone. {check} "
        "If it is the same document, `--sync` or `privity delete` removes the old id."
    )


def _opening(document: str | None, restriction: list[str] | None) -> str:
    if restriction == []:
        return "The restrictions that bear on it leave nobody, so choose its readers with `privity restrict`."
    op = "unrestrict" if restriction is None else "restrict"
    return f"`{shlex.join(['privity', op, f'document:{document}', *(restriction or ())])}` opens it."


def _kept(event: PermissionSubmission) -> str:
    if event["op"] == "move":
        return (
            f"{event['target']} stays out of {event['matter']}, for an earlier move, or for a wall, a restriction "
            "or a hold on its own matter. See `privity move`."
        )
    return (
        f"{event['principals'][0]} was revoked from {event['target']}, or allowed for a time, and stays so. "
        "`privity grant` allows again."
    )
