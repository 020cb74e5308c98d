"""Makes an event of a firm's fields, and refuses whatever could mean something other than its sender did."""

import base64
import re
from datetime import date
from typing import Any
from uuid import UUID

from pydantic import BaseModel, ValidationError

from schemas.errors import describe_invalid
from schemas.events.documents import DocumentChange
from schemas.events.permissions import PermissionChange
from schemas.names import canonical_tenant
from topics.encoding import UnreadableMessageError
from topics.record import Record
from topics.sources.bodies import Fields
from topics.sources.framing import named_outside

_REPLACING = ("set", "set_deny", "restrict")
# As milliseconds this is in 1973, and as seconds in the year 5138.
_LEAST_MILLISECONDS = 10**11
_NAME = re.compile(r"[\w.-]{1,40}")


def event_of(model: type[BaseModel], fields: Fields, record: Record) -> BaseModel:
    try:
        given = _plain(fields)
        if unknown := [name for name in given if name not in model.model_fields]:
            raise ValueError(f"{_shown(unknown[0])} is not one of its fields")
        stated = {name: value for name, value in given.items() if value is not None}
        if isinstance(content := stated.get("content"), str):
            stated["content"] = _from_base64(content)
        event = model.model_validate(stated, strict=True)
        if isinstance(event, PermissionChange):
            _check_permission(event, given)
        if isinstance(event, PermissionChange | DocumentChange):
            _check_tenant(event, record)
    except (ValueError, RecursionError) as error:
        problem = describe_invalid(error) if isinstance(error, ValidationError) else str(error)
        # JSON can spell half a character, which no cause could be stored with.
        problem = problem[:500].encode(errors="replace").decode()
        raise UnreadableMessageError(f"The event is invalid: {problem}.") from None
    return event


def _plain(value: Any) -> Any:
    """Returns the value in the types that the events have."""
    if isinstance(value, Fields):
        found: dict[str, Any] = {}
        for name, each in value:
            if name in found:
                raise ValueError(f"{_shown(name)} is given twice")
            found[name] = each if each is None or isinstance(each, str) else _plain(each)
        return found
    if isinstance(value, list):
        return tuple(map(_plain, value))
    return value.isoformat() if isinstance(value, date) else str(value) if isinstance(value, UUID) else value


def _shown(name: str) -> str:
    # Broken quoting can turn a document's words into a name.
    return name if _NAME.fullmatch(name) else "a name"


def _from_base64(text: str) -> bytes:
    try:
        bare = "".join(text.split()).rstrip("=")
        return base64.b64decode(bare + "=" * (-len(bare) % 4), "-_", validate=True)
    except ValueError:
        raise ValueError("content is not base64") from None


def _check_permission(event: PermissionChange, given: dict[str, Any]) -> None:
    # Left to their defaults, these would lift a wall.
    if event.op in _REPLACING and given.get("principals") is None:
        raise ValueError(f"{event.op} needs principals. To empty the list, give an empty one")
    if event.op == "move" and "matter" not in given:
        raise ValueError("move needs matter. For none, give null")
    if isinstance(until := given.get("until"), int) and until < _LEAST_MILLISECONDS:
        raise ValueError("until is too small a number to be milliseconds since 1970")


def _check_tenant(event: PermissionChange | DocumentChange, record: Record) -> None:
    for name, _ in named_outside(record, event.document if isinstance(event, DocumentChange) else None):
        if canonical_tenant(name.decode(errors="replace")) != event.tenant:
            said = "names another" if "tenant" in event.model_fields_set else "has no tenant field"
            raise ValueError(f"its key or its header names a tenant, and its value {said}")
