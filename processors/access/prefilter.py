"""Expresses the rule as numbers: what each chunk carries, and the condition that an asker searches with.

Groups are expanded on the asker's side, so a change of membership rewrites no chunk.
"""

from collections.abc import Collection, Set

from processors.access.rule import FOREVER, AccessLists, DocumentPermissions
from processors.access.view import View
from schemas.model.access import MAX_LISTED, AccessFields, Asker, Scope
from schemas.model.conditions import AllOf, Among, AnyOf, Condition, ContainsAny, NotAmong
from schemas.model.index import facet_hash
from schemas.names import EVERYONE, PUBLIC_TENANT, hash63

_SCOPE_OF: dict[str, Scope] = {"user": "direct", "group": "groups", EVERYONE: "everyone"}


def list_hash(tenant: str, target: str, kind: str) -> int:
    """Stands for a whole list. The view knows who is on it."""
    return hash63(tenant, target, kind)


def grant_hash(tenant: str, principal: str, ends: int = FOREVER) -> int:
    """Stands for a principal's grants that end at one time. From then on no asker searches with it."""
    return hash63(tenant, principal) if ends == FOREVER else hash63(tenant, principal, str(ends))


def wall_hash(tenant: str, target: str, denied: Collection[str]) -> int:
    """Stands for a deny list. Equal short ones share a number, so a user denied 100,000 documents has one wall."""
    if len(denied) > MAX_LISTED:
        return list_hash(tenant, target, "deny")
    return hash63(tenant, "wall", *sorted(denied)) if denied else 0


def matter_hash(tenant: str, matter: str | None) -> int:
    return 0 if matter is None else hash63(tenant, f"matter:{matter}")


def access_fields(tenant: str, document: str, permissions: DocumentPermissions) -> AccessFields:
    own, matter = f"document:{document}", f"matter:{permissions.matter_id}"
    allow = _allowed(tenant, own, permissions.document) | _allowed(tenant, matter, permissions.matter)
    return AccessFields(
        allow=() if permissions.document.closed or permissions.matter.closed else tuple(sorted(allow)),
        matter=matter_hash(tenant, permissions.matter_id),
        document_wall=wall_hash(tenant, own, permissions.document.deny),
        matter_wall=wall_hash(tenant, matter, permissions.matter.deny),
        document_restriction=_restriction(tenant, own, permissions.document),
        matter_restriction=_restriction(tenant, matter, permissions.matter),
    )


def prefilter(view: View, asker: Asker, principals: Set[str], scopes: Set[Scope], time: int) -> Condition:
    """Returns a condition that matches just the chunks in scope that the rule admits, once the indexes catch up."""
    parts = [_within(view, asker.tenant, principals, scopes, asker.user, time)]
    if "public" in scopes and principals:
        parts.append(_within(view, PUBLIC_TENANT, {EVERYONE}, {"everyone"}, asker.user, time))
    return AnyOf(tuple(parts))


def _within(
    view: View, tenant: str, principals: Set[str], scopes: Set[Scope], user: str, time: int
) -> Condition:
    keys = [(principal, grant_hash(tenant, principal)) for principal in principals]
    walls, restrictions = set[int](), {0}
    for principal, kind, mark in view.marks(tenant, principals, time):
        if kind == "allow":
            keys.append((principal, mark))
        else:
            (walls if kind == "deny" else restrictions).add(mark)

    every_key = {key for _, key in keys}
    in_scope = {key for principal, key in keys if _SCOPE_OF[principal.partition(":")[0]] in scopes}
    allowed: Condition = ContainsAny("allow", in_scope)
    if "mine" in scopes and in_scope != every_key:
        mine = AllOf(
            (ContainsAny("facets", [facet_hash(tenant, "owner", user)]), ContainsAny("allow", every_key))
        )
        allowed = AnyOf((allowed, mine))
    return AllOf(
        (
            NotAmong("document_wall", walls),
            NotAmong("matter_wall", walls),
            Among("document_restriction", restrictions),
            Among("matter_restriction", restrictions),
            allowed,
        )
    )


def _allowed(tenant: str, target: str, lists: AccessLists) -> set[int]:
    if len(lists.allow) > MAX_LISTED:
        return {list_hash(tenant, target, "allow")}
    return {grant_hash(tenant, name, lists.ends.get(name, FOREVER)) for name in lists.allow}


def _restriction(tenant: str, target: str, lists: AccessLists) -> int:
    return 0 if lists.restriction is None else list_hash(tenant, target, "restriction")
