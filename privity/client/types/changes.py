"""Types the JSON of the routes with the tag `changes`. `make client` writes this from the OpenAPI document."""

from collections.abc import Sequence
from typing import Literal, NotRequired

from typing_extensions import TypedDict


class Relation(TypedDict):
    relation: Literal["amends", "supersedes", "draft_of", "amended_by", "superseded_by", "has_draft"]
    document: str


class Ingest(TypedDict):
    document: str
    event_id: str | None
    version: int
    op: Literal["upsert", "delete", "purge"]
    state: Literal["pending", "indexed", "deleted", "purged", "refused", "superseded", "dead"]
    cause: str | None
    """Why it is dead, or why a purge was refused or is still pending."""
    notices: list[str]
    """For an indexed file: that words in it are covered, or that most were left out."""
    actor: str | None
    origin: str | None
    relations: list[Relation] | None
    """The links that the event stated."""
    trace: str
    """Names the event in every stage's log lines."""
    fingerprint: str | None
    """Equal for two events with the same body and metadata."""
    renamed_to: list[str]
    """The ids under which the document goes on, if it was renamed."""


class Ingests(TypedDict):
    events: list[Ingest]


class Published(TypedDict):
    document: str
    op: Literal["upsert", "delete", "purge"]
    """That of its highest event, or `purge` if one came since its last upsert."""
    origin: str | None
    content_hash: str | None
    """The SHA-256 of the last file that was sent for it."""
    earlier_hash: str | None
    """The SHA-256 of the file that this one replaced."""
    version: int
    """That of its last upsert, as are the next four fields."""
    fingerprint: str | None
    relations: list[Relation] | None
    indexed: bool
    cause: str | None
    """Why it is dead."""
    successors: list[str]
    """The ids that were renamed from this one."""
    lacks_grants: bool
    """Someone in `allow` has never been allowed on it."""
    matters: list[str]
    """Those that it is in or has been in."""


class PublishedPage(TypedDict):
    documents: list[Published]
    next: str | None


class GuardDetails(TypedDict):
    has_own_guards: bool
    """A deny, restriction, revocation, grant that ends, or hold."""
    matter: str | None
    matter_is_guarded: bool
    """The matter has a wall, a restriction or a hold."""
    successors: list[str]
    """The ids that its permissions were carried to."""


class Guard(TypedDict):
    document: str
    has_permissions: bool
    guarded: bool
    """A new id in `matter` would lack a deny, restriction, revocation, `until`, hold or matter of its."""
    sketch: str | None
    """512 bits by which an edited copy of its text can be recognised. They could confirm a guess at the text, so
    only the role `access-admin` gets them.
    """
    details: GuardDetails | None
    """For the role `access-admin`."""


class Guards(TypedDict):
    documents: list[Guard]
    known_matter: str | None
    """For the role `access-admin`: the known matter whose id is `matter`, but for case and spaces."""


class RenameReply(TypedDict):
    offset: int
    """The last permission event that was taken into account."""
    closed: dict[str, list[str] | None]
    """The new ids that are now restricted to nobody, each with the restriction that it should get when it is opened,
    or null if neither id had one.
    """


class UnknownName(TypedDict):
    name: str
    nearest: str | None
    """The known name that is most like it."""
    renamed: bool
    """It is a former id of the document that `nearest` names."""


class PermissionsReply(TypedDict):
    offset: int
    """The last event's offset in the permission log."""
    ignored: list[str]
    """The ids of the events that repeat earlier ones."""
    withheld: list[str]
    """With `keep_revocations`, the ids of those that were not written."""
    unknown: list[UnknownName]
    """Where access was taken away: each unknown or renamed resource, and each unknown principal that is close to a
    known one. The events are applied all the same.
    """
    notes: list[str]


class LegalHold(TypedDict):
    resource: str
    case: str | None
    offset: int
    """That of the event which placed it."""
    time: str
    actor: str | None
    reason: str | None


class LegalHolds(TypedDict):
    holds: list[LegalHold]
    ids: list[str]
    """For a document: every id that it has had, all of which share its holds."""
    doubt: int | None
    """The offset of an unreadable event that may be a hold on it."""


class Rechecks(TypedDict):
    indexed: bool
    """Every grant so far is searchable. A revocation never waits for this."""


class DocumentSubmission(TypedDict):
    filename: NotRequired[str | None]
    title: NotRequired[str | None]
    collection: NotRequired[str | None]
    source: NotRequired[str | None]
    owner: NotRequired[str | None]
    tags: NotRequired[Sequence[str]]
    date: NotRequired[str | None]
    url: NotRequired[str | None]
    origin: NotRequired[str | None]
    relations: NotRequired[Sequence[Relation] | None]
    """These replace the links that are read from its text. An empty list says that it has none."""
    event_id: NotRequired[str | None]
    tenant: NotRequired[str | None]
    """If given, it must be the token's."""
    document: str
    version: NotRequired[int | None]
    """An upsert gets the time in microseconds, and a removal the highest known version."""
    op: Literal["upsert", "delete", "purge"]
    text: NotRequired[str | None]
    content: NotRequired[bytes | str | None]
    """In base64."""
    blob: NotRequired[str | None]
    blob_is_text: NotRequired[bool]
    renamed_from: NotRequired[Sequence[str]]
    """The ids that the document had. Its purge also purges those."""
    actor: NotRequired[str | None]
    """Replaced by the token's user."""
    reason: NotRequired[str | None]
    """Why, for auditors. A purge needs one."""


class Destination(TypedDict):
    matter: NotRequired[str | None]


class Rename(TypedDict):
    old: Sequence[str]
    """The documents that it is, or may be."""
    new: str
    sure: NotRequired[bool]
    """If not, the new id gets their guards, and is restricted to nobody."""
    is_copy: NotRequired[bool]
    """It is a copy of them, and gets their guards alone."""
    to: NotRequired[Destination | None]
    """The matter that it moves to, unless its own has a wall, a restriction or a hold."""


class PermissionSubmission(TypedDict):
    event_id: str
    """Sending the same event again under the same id is harmless."""
    tenant: NotRequired[str | None]
    """If given, it must be the token's."""
    op: Literal[
        "grant",
        "revoke",
        "deny",
        "undeny",
        "set",
        "set_deny",
        "restrict",
        "unrestrict",
        "move",
        "add_member",
        "remove_member",
        "suspend",
        "reinstate",
        "dismiss",
        "hold",
        "release",
    ]
    target: NotRequired[str | None]
    principals: NotRequired[Sequence[str]]
    matter: NotRequired[str | None]
    offset: NotRequired[int | None]
    actor: NotRequired[str | None]
    """Replaced by the token's user."""
    reason: NotRequired[str | None]
    """Why, for auditors. A hold and a release need one."""
    until: NotRequired[str | None]
    """For a grant or an add_member: when it no longer counts."""
    case: NotRequired[str | None]
    """For a hold or a release: tells several holds apart."""
