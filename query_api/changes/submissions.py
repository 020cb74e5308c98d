"""Defines events as they arrive over HTTP, where the tenant and the actor come from the token."""

import base64
import binascii
import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from query_api.errors import MissingRoleError, RefusalError
from schemas.errors import describe_invalid
from schemas.events.documents import DocumentOp, FormerIds, Line, Metadata, Version
from schemas.events.permissions import AccessOp, HoldOp, Until
from schemas.model.access import Asker, Role
from schemas.names import Id

M = TypeVar("M", bound=BaseModel)

MAX_EVENTS = 10_000
_OF_RECORDS = ("purge", "hold", "release")
_SURROGATE = re.compile("[\ud800-\udfff]")


def _from_base64(value: object) -> object:
    try:
        return base64.b64decode("".join(value.split()), validate=True) if isinstance(value, str) else value
    except binascii.Error as error:
        raise ValueError(f"is not base64 ({error})") from None


def _whole_characters(text: str) -> str:
    if half := _SURROGATE.search(text):
        raise ValueError(f"holds half of a surrogate pair at character {half.start()}")
    return text


class DocumentSubmission(Metadata):
    event_id: Id | None = None
    tenant: str | None = Field(None, description="If given, it must be the token's.")
    document: Id
    version: Version | None = Field(
        None, description="An upsert gets the time in microseconds, and a removal the highest known version."
    )
    op: DocumentOp
    text: Annotated[str, AfterValidator(_whole_characters)] | None = None
    content: Annotated[bytes, BeforeValidator(_from_base64)] | None = Field(None, description="In base64.")
    blob: str | None = None
    blob_is_text: bool = False
    renamed_from: FormerIds = Field(
        (), description="The ids that the document had. Its purge also purges those."
    )
    actor: str | None = Field(None, description="Replaced by the token's user.")
    reason: Line | None = Field(None, description="Why, for auditors. A purge needs one.")


class PermissionSubmission(BaseModel, frozen=True, extra="forbid", str_max_length=16_384):
    event_id: str = Field(description="Sending the same event again under the same id is harmless.")
    tenant: str | None = Field(None, description="If given, it must be the token's.")
    op: Literal[AccessOp, HoldOp]
    target: str | None = None
    principals: tuple[str, ...] = ()
    matter: str | None = None
    offset: int | None = None
    actor: str | None = Field(None, description="Replaced by the token's user.")
    reason: str | None = Field(None, description="Why, for auditors. A hold and a release need one.")
    until: Until | None = Field(None, description="For a grant or an add_member: when it no longer counts.")
    case: str | None = Field(None, description="For a hold or a release: tells several holds apart.")


class DocumentSubmissions(BaseModel, extra="forbid"):
    events: list[DocumentSubmission] = Field(min_length=1, max_length=MAX_EVENTS)


class PermissionSubmissions(BaseModel, extra="forbid"):
    events: list[PermissionSubmission] = Field(min_length=1, max_length=MAX_EVENTS)


def check_authority(
    asker: Asker, submissions: Sequence[DocumentSubmission | PermissionSubmission], ordinary: Role
) -> None:
    """Raises unless the asker may send them all. Purges and holds take a role of their own, and a reason."""
    for op in dict.fromkeys(each.op for each in submissions):
        if (role := "records-admin" if op in _OF_RECORDS else ordinary) not in asker.roles:
            raise MissingRoleError(f"The op {op} needs the role {role}. No event was accepted.")
    for position, each in enumerate(submissions):
        if each.op in _OF_RECORDS and not (each.reason or "").strip():
            raise RefusalError(
                f"events.{position}: reason: a {each.op} needs one, for auditors. No event was accepted."
            )


def as_event(model: type[M], asker: Asker, position: int, fields: dict[str, Any]) -> M:
    name = f"events.{position} ({fields.get('document') or fields['event_id']})"
    if fields["tenant"] not in (None, asker.tenant):
        raise RefusalError(f"{name}: tenant: the token is for {asker.tenant}. No event was accepted.")
    given = {field: value for field, value in fields.items() if value is not None}
    try:
        return model.model_validate(given | {"tenant": asker.tenant, "actor": asker.user})
    except ValidationError as error:
        raise RefusalError(f"{name}: {describe_invalid(error)}. No event was accepted.") from None
