"""The rule as numbers: what each chunk carries, and the condition that an asker searches with.

Groups are expanded on the asker's side, so a change of membership rewrites no chunk.
"""

from collections.abc import Collection, Set

from processors.access.rule import Lists, Standing
from processors.access.view import View
from schemas.access import MAX_LISTED, AccessFields, Asker, Scope
from schemas.filters import AllOf, Among, AnyOf, Condition, Meets, NotAmong
from schemas.index import facet_number
from schemas.names import EVERYONE, PUBLIC_TENANT, number

_SCOPE_OF: dict[str, Scope] = {"user": "direct", "group": "groups", EVERYONE: "everyone"}


def list_number(tenant: str, target: str, kind: str) -> int:
    """Stands for a whole list. The view knows who is on it."""
    return number(tenant, target, kind)


def wall_number(tenant: str, target: str, denied: Collection[str]) -> int:
    """Equal short deny lists share a number, so a user denied 100,000 documents has one wall."""
    if len(denied) > MAX_LISTED:
        return list_number(tenant, target, "deny")
    return number(tenant, "wall", *sorted(denied)) if denied else 0


def matter_number(tenant: str, matter: str | None) -> int:
    return 0 if matter is None else number(tenant, f"matter:{matter}")


def access_fields(tenant: str, document: str, standing: Standing) -> AccessFields:
    own, matter = f"document:{document}", f"matter:{standing.matter_id}"
    allow = _allowed(tenant, own, standing.document) | _allowed(tenant, matter, standing.matter)
    return AccessFields(
        allow=() if standing.document.closed or standing.matter.closed else tuple(sorted(allow)),
        matter=matter_number(tenant, standing.matter_id),
        document_wall=wall_number(tenant, own, standing.document.deny),
        matter_wall=wall_number(tenant, matter, standing.matter.deny),
        document_restriction=_restriction(tenant, own, standing.document),
        matter_restriction=_restriction(tenant, matter, standing.matter),
    )


def prefilter(view: View, asker: Asker, principals: Set[str], scopes: Set[Scope]) -> Condition:
    """Holds for exactly the chunks in scope that the rule admits, once the indexes have caught up."""
    parts = [_within(view, asker.tenant, principals, scopes, asker.user)]
    if "public" in scopes and principals:
        parts.append(_within(view, PUBLIC_TENANT, {EVERYONE}, {"everyone"}, asker.user))
    return AnyOf(tuple(parts))


def _within(view: View, tenant: str, principals: Set[str], scopes: Set[Scope], user: str) -> Condition:
    keys = [(principal, number(tenant, principal)) for principal in principals]
    walls, restrictions = set[int](), {0}
    for principal, kind, mark in view.marks(tenant, principals):
        if kind == "allow":
            keys.append((principal, mark))
        else:
            (walls if kind == "deny" else restrictions).add(mark)

    every_key = {key for _, key in keys}
    in_scope = {key for principal, key in keys if _SCOPE_OF[principal.partition(":")[0]] in scopes}
    allowed: Condition = Meets("allow", in_scope)
    if "mine" in scopes and in_scope != every_key:
        mine = AllOf((Meets("facets", [facet_number(tenant, "owner", user)]), Meets("allow", every_key)))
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


def _allowed(tenant: str, target: str, lists: Lists) -> set[int]:
    if len(lists.allow) > MAX_LISTED:
        return {list_number(tenant, target, "allow")}
    return {number(tenant, principal) for principal in lists.allow}


def _restriction(tenant: str, target: str, lists: Lists) -> int:
    return 0 if lists.restriction is None else list_number(tenant, target, "restriction")
