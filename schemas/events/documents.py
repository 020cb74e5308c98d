"""Defines document changes, and the order in which they take effect."""

import hashlib
from dataclasses import dataclass
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, Field, model_validator

from schemas.names import DEFAULT_TENANT, Address, Id, Tenant, canonical_user, digest, document_key
from schemas.times import parse_time

MAX_TAGS, MAX_FORMER_IDS, MAX_RELATIONS = 64, 1000, 200
# A publisher's version may be as high as the first. That leaves room for those that Privity adds after it, up to
# the second. The third is the most that a log may hold.
MAX_VERSION, HIGHEST_USABLE, HIGHEST_STORED = 2**62, 2**62 + 2**61, 2**63 - 1
_REMOVAL = 1 << 62

DocumentOp = Literal["upsert", "delete", "purge"]
Forward = Literal["amends", "supersedes", "draft_of"]
Backward = Literal["amended_by", "superseded_by", "has_draft"]
INVERSE_RELATIONS: dict[Backward, Forward] = dict(zip(get_args(Backward), get_args(Forward), strict=True))
Line = Annotated[str, Field(max_length=2048)]


def _leaves_room(version: int) -> int:
    if version > MAX_VERSION:
        raise ValueError(f"is so high that no other version could follow it. The most is {MAX_VERSION}")
    return version


def _checked_time(text: str) -> str:
    parse_time(text)
    return text


Version = Annotated[int, Field(ge=0), AfterValidator(_leaves_room)]
FormerIds = Annotated[tuple[Id, ...], Field(max_length=MAX_FORMER_IDS)]
Time = Annotated[str, AfterValidator(_checked_time)]
Owner = Annotated[str, AfterValidator(lambda text: canonical_user(text.removeprefix("user:")))]


@dataclass(frozen=True, slots=True, order=True)
class Revision:
    """Places an event among those of its document: by version, then removals, then the event's hash."""

    tenant: str
    document: str
    version: int
    rank: int

    @property
    def key(self) -> str:
        return document_key(self.tenant, self.document)

    @property
    def address(self) -> Address:
        return self.tenant, self.document

    @property
    def order(self) -> str:
        """Sorts as the revisions of one document do."""
        return f"{self.version:016x}{self.rank:016x}"

    @property
    def trace(self) -> str:
        """Names the event in every stage's log lines."""
        return digest(self.key, self.order).hex()

    @property
    def removes(self) -> bool:
        return self.rank >= _REMOVAL


class DocumentVersion(BaseModel):
    tenant: str
    document: str
    version: int

    @property
    def address(self) -> Address:
        return self.tenant, self.document


class Relation(BaseModel, frozen=True, extra="forbid"):
    relation: Literal[Forward, Backward]
    document: Id

    @model_validator(mode="before")
    @classmethod
    def _from_one_word(cls, given: object) -> object:
        """Takes `amends:ID` too, as a command line and a URL give it."""
        return (
            dict(zip(("relation", "document"), given.split(":", 1), strict=False))
            if isinstance(given, str)
            else given
        )


class Metadata(BaseModel, frozen=True, extra="forbid"):
    """Holds what a publisher says about a document, apart from its body."""

    filename: Line | None = None
    title: Line | None = None
    collection: Id | None = None
    source: Id | None = None
    owner: Owner | None = None
    tags: Annotated[tuple[Id, ...], Field(max_length=MAX_TAGS)] = ()
    date: Time | None = None
    url: Line | None = None
    origin: Line | None = None
    relations: Annotated[tuple[Relation, ...], Field(max_length=MAX_RELATIONS)] | None = Field(
        None,
        description="These replace the links that are read from its text. An empty list says that it has none.",
    )

    def metadata(self) -> "Metadata":
        return Metadata.model_construct(**{name: getattr(self, name) for name in Metadata.model_fields})


class DocumentChange(Metadata):
    event_id: Id
    tenant: Tenant = DEFAULT_TENANT
    document: Id
    version: Annotated[int, Field(ge=0, le=HIGHEST_STORED)]
    op: DocumentOp
    text: str | None = None
    content: bytes | None = None
    blob: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")] | None = None
    actor: Line | None = None
    blob_is_text: bool = False
    renamed_from: FormerIds = ()
    erase_before: int | None = None
    reason: Line | None = None

    @model_validator(mode="after")
    def _has_one_body(self) -> Self:
        bodies = sum(body is not None for body in (self.text, self.content, self.blob))
        if self.op == "upsert" and bodies != 1:
            raise ValueError(f"an upsert has exactly one of text, content and blob, and this has {bodies}")
        return self

    @property
    def key(self) -> str:
        return f"{self.tenant}/{self.document}"

    @property
    def address(self) -> Address:
        return self.tenant, self.document

    def body_hash(self) -> str | None:
        body = self.text.encode() if self.text is not None else self.content
        return self.blob if body is None else hashlib.sha256(body).hexdigest()

    def fingerprint(self) -> str:
        """Returns a hash that is equal for two events that would index the same thing."""
        return content_fingerprint(self.body_hash() or "", self.metadata())

    def revision(self) -> Revision:
        event_hash = int.from_bytes(digest(self.event_id, self.op, self.fingerprint())[:8]) >> 2
        rank = event_hash if self.op == "upsert" else event_hash | _REMOVAL
        return Revision(self.tenant, self.document, self.version, rank)


def content_fingerprint(body_hash: str, metadata: Metadata) -> str:
    # Leaving out defaults keeps the hash of an old event the same when a field is added.
    return digest(body_hash, metadata.model_dump_json(exclude_defaults=True)).hex()
