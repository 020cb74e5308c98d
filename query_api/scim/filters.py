"""Finds which of the view's indexes can answer a filter. The library then judges each candidate."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from scim2_models import InvalidFilterException, ScimFilter
from scim2_models.path import AttrPath, Comparison, FilterNode, LogicalExpr, Not, Present, ValuePath

from processors.access.provisioned import LookUp
from query_api.scim.schema import ENTERPRISE, Kind
from schemas.names import canonical_name

_MOST_CHARACTERS = 8192
_UNQUOTED = re.compile(r'(externalId eq )(?!null$)([^\s"]+)', re.IGNORECASE)
_NOT_IN_DETAIL = ("id", "meta", "schemas", "active", "members")


def standard(text: str) -> str:
    """Spells out Entra's `id eq "a" and manager eq "b"`, and its `externalId eq jyoung`."""
    if len(text) > _MOST_CHARACTERS:
        raise InvalidFilterException(detail=f"A filter may have {_MOST_CHARACTERS:,} characters.")

    if bare := _UNQUOTED.fullmatch(text):
        text = bare[1] + json.dumps(bare[2], ensure_ascii=False)

    def spelt(node: FilterNode) -> FilterNode:
        if isinstance(node, LogicalExpr):
            return replace(node, terms=tuple(map(spelt, node.terms)))
        if isinstance(node, Comparison) and node.attr_path.attr.lower() == "manager":
            return replace(node, attr_path=AttrPath("manager", "value", ENTERPRISE))
        return node

    return str(spelt(ScimFilter(text).ast))


def look_ups(kind: Kind, node: FilterNode, within: str = "") -> list[LookUp] | None:
    """Returns look-ups that together find every match, or None if all must be read."""
    if isinstance(node, ValuePath):
        return look_ups(kind, node.val_filter, f"{node.attr_path.attr.lower()}.")
    if isinstance(node, LogicalExpr):
        found = [each for term in node.terms if (each := look_ups(kind, term, within)) is not None]
        if node.op == "and":
            return min(found, key=_cost, default=None)
        return [one for each in found for one in each] if len(found) == len(node.terms) else None
    if not (isinstance(node, Comparison) and isinstance(node.value, str)):
        return None
    path, value = within + _path(node.attr_path), node.value
    if node.op == "eq" and path == kind.named_by.lower():
        try:
            return [("name", canonical_name(f"{kind.prefix}:{value}", (kind.prefix,)))]
        except ValueError:
            return []
    if node.op == "eq" and path == "id":
        return [("id", value)]
    if node.op == "eq" and path == "externalid":
        return [("external", value)]
    if node.op == "eq" and path in ("members", "members.value"):
        return [("member", value)]
    if node.op in ("eq", "co", "sw", "ew") and value.isascii() and path.split(".")[0] not in _NOT_IN_DETAIL:
        return [("text", json.dumps(value, ensure_ascii=False)[1:-1])]
    return None


def member_ids(node: FilterNode, within: str = "") -> list[str] | None:
    """Returns the ids, if the filter only asks for a member that has one of them."""
    if isinstance(node, ValuePath):
        return member_ids(node.val_filter, f"{node.attr_path.attr.lower()}.")
    if isinstance(node, LogicalExpr) and node.op == "or":
        found = [member_ids(term, within) for term in node.terms]
        return None if None in found else [one for each in found for one in each or ()]
    if isinstance(node, Comparison) and node.op == "eq" and isinstance(node.value, str):
        return [node.value] if within + _path(node.attr_path) in ("members", "members.value") else None
    return None


def conditions(node: FilterNode) -> Iterator[Comparison | Present | ValuePath]:
    """Yields the parts of a filter that each ask about one attribute."""
    if isinstance(node, LogicalExpr | Not):
        for term in node.terms if isinstance(node, LogicalExpr) else [node.expr]:
            yield from conditions(term)
    elif isinstance(node, Comparison | Present | ValuePath):
        yield node


def _path(path: AttrPath) -> str:
    return ".".join(filter(None, (path.attr, path.sub_attr))).lower()


def _cost(found: list[LookUp]) -> float:
    # A longer piece of text is in fewer entries.
    return sum(
        1000 + 1000 / (len(value) + 1) if by == "text" else 1 + (by == "member") for by, value in found
    )
