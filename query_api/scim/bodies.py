"""Reads the body of a POST, a PUT or a PATCH, also where Entra and Okta depart from the standard."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from scim2_models import (
    Context,
    InvalidSyntaxException,
    InvalidValueException,
    PatchOp,
    PayloadTooLargeException,
    Resource,
)

from query_api.scim.members import Membership
from query_api.scim.schema import ENTERPRISE, GROUP, TOLERANT, Json, Kind

_MOST_OPERATIONS, _MOST_PATCH_BYTES = 10_000, 2**16


@dataclass(frozen=True)
class Wanted:
    """Holds what a request makes of a resource. `active` is None where the request leaves it as it is."""

    attributes: Json
    active: bool | None
    membership: Membership


def deactivates(kind: Kind, body: Json, is_patch: bool) -> bool:
    """Returns whether the request's last word on `active` is false, whatever else is wrong with it."""
    given = _operations(body) if is_patch else [{"op": "replace", "value": body}]
    said = [
        each.get("value")
        for each in _one_by_one(kind, given if isinstance(given, list) else [])
        if each["op"] in ("add", "replace") and each["attribute"] == "active"
    ]
    return bool(said) and str(said[-1]).lower() == "false"


def replaced(kind: Kind, body: Json) -> Wanted:
    given, membership = {key.lower(): value for key, value in body.items()}, Membership()
    if kind is GROUP:
        membership.replace(given.pop("members", None))
    resource = kind.model.model_validate(
        given | {"schemas": [kind.model.__schema__]},
        scim_ctx=Context.RESOURCE_REPLACEMENT_REQUEST,
        scim_policy=TOLERANT,
    )
    return Wanted(attributes_of(resource), getattr(resource, "active", None), membership)


def patched(kind: Kind, body: Json, resource: Resource[Any], membership: Membership) -> Wanted:
    """Applies the operations to the resource, which comes without its members, and to the membership."""
    given, others = _operations(body), []
    if not (isinstance(given, list) and given and all(isinstance(each, dict) for each in given)):
        raise InvalidSyntaxException(detail="Operations must be a list of one or more objects.")
    if len(given) > _MOST_OPERATIONS:
        raise PayloadTooLargeException(detail=f"A PATCH may have {_MOST_OPERATIONS:,} operations.")
    said_active = False
    for each in _one_by_one(kind, given):
        attribute = each.pop("attribute")
        said_active |= attribute == "active"
        if kind is GROUP and attribute == "members":
            membership.apply(each)
        else:
            others.append(each)
    if len(json.dumps(others)) > _MOST_PATCH_BYTES:
        raise InvalidValueException(
            detail=f"Apart from members, a PATCH may have {_MOST_PATCH_BYTES:,} bytes."
        )
    if others:
        patch = PatchOp[kind.model].model_validate(  # type: ignore[name-defined]
            {"schemas": [PatchOp.__schema__], "Operations": others},
            scim_ctx=Context.RESOURCE_PATCH_REQUEST,
            scim_policy=TOLERANT,
        )
        patch.patch(resource, TOLERANT)
    active, attributes = getattr(resource, "active", None), attributes_of(resource)
    if kind is not GROUP and active is None:
        # To remove `active` neither suspends nor reinstates. The attribute is left out until it is set again.
        attributes["active"] = None
    return Wanted(attributes, active if said_active else None, membership)


def attributes_of(resource: Resource[Any]) -> Json:
    """Returns what is kept as a `provision`'s detail."""
    kept = resource.model_dump(scim_ctx=Context.RESOURCE_REPLACEMENT_REQUEST)
    return {name: value for name, value in kept.items() if name not in ("schemas", "active", "members")}


def _operations(body: Json) -> object:
    return next((value for key, value in body.items() if key.lower() == "operations"), None)


def _one_by_one(kind: Kind, operations: list[Any]) -> Iterator[Json]:
    """Yields operations on one attribute each, with that attribute's bare name in lower case."""
    for given in operations:
        each = {key.lower(): value for key, value in given.items()} if isinstance(given, dict) else {}
        each["op"], path, value = str(each.get("op")).lower(), each.get("path"), each.get("value")
        if _attribute(kind, path) or each["op"] == "remove" or not isinstance(value, dict):
            yield _mended(each, _attribute(kind, path))
            continue
        for key, item in value.items():
            attribute = _attribute(kind, key)
            if not attribute and isinstance(item, dict):
                yield from _one_by_one(kind, [{"op": each["op"], "value": item}])
            elif "[" in key or attribute in ("active", "members", "manager"):
                yield _mended({"op": each["op"], "path": key, "value": item}, attribute)
            elif attribute not in ("id", "meta"):
                yield {"op": each["op"], "value": {key: item}, "attribute": attribute}


def _attribute(kind: Kind, path: object) -> str:
    bare = str(path or "").strip().lower().removeprefix(str(kind.model.__schema__).lower()).removeprefix(":")
    return bare if bare.startswith("urn:") else re.split(r"[\[.\s]", bare)[0]


def _mended(operation: Json, attribute: str) -> Json:
    if attribute == "manager":
        operation["path"] = f"{ENTERPRISE}:{operation['path']}"
    selects_by_value = attribute in ("members", "emails") and "[" not in str(operation["path"])
    if operation["op"] == "remove" and not selects_by_value:
        # Entra repeats the value that it removes.
        operation.pop("value", None)
    return operation | {"attribute": attribute}
