"""Types the JSON of the routes with the tag `audit`. `make client` writes this from the OpenAPI document."""

from typing import Literal

from typing_extensions import TypedDict


class Event(TypedDict):
    offset: int
    time: str
    status: Literal["applied", "ignored", "unreadable"]
    event_id: str | None
    op: str | None
    target: str
    principals: list[str]
    matter: str | None
    dismissed: int | None
    """The offset that a `dismiss` names."""
    until: str | None
    """When a `grant` or an `add_member` no longer counts."""
    case: str | None
    """Which of several holds it is."""
    former: list[str]
    """The earlier ids that a `rename` names."""
    scim_id: str | None
    actor: str | None
    reason: str | None
    """As given, or why the event is unreadable."""
    cause: str | None
    """Why an event of SCIM's was ignored."""


class Log(TypedDict):
    next: str | None
    """The `cursor` of the next page, or null on the last."""
    events: list[Event]


class Span(TypedDict):
    """Describes a stretch of access. Where an `until` began or ended it, the offset is the next one of the log."""

    since: int
    since_time: str
    until: int | None
    """Null while it still holds."""
    until_time: str | None
    """When it ended or is set to end, or null."""


class Who(TypedDict):
    users: list[str]
    everyone: bool
    """Any user whom the log does not name could read it too."""
    spans: dict[str, list[Span]]
    """By principal: `user:ID`, and `everyone`."""
    offset: int
    """The last event that was considered."""
    known: bool
    """False if no event has ever named the document, which suggests a typo."""


class Why(TypedDict):
    allowed: bool
    verdict: Literal["allowed", "suspended", "renamed", "closed", "denied", "not allowed", "restricted"]
    because: list[Event]
    offset: int
    """The moment that is explained."""


class Access(TypedDict):
    next: str | None
    """The `cursor` of the next page, or null on the last."""
    documents: list[str]
    spans: list[list[Span]]
    """Those of each document, in the same order."""


class Shown(TypedDict):
    tenant: str
    document: str
    version: int
    start: int
    end: int
    revision: str | None
    """The text that the span points into. An empty one has none."""


class Disclosure(TypedDict):
    time: str
    user: str
    route: str
    request_id: str
    permissions_offset: int
    question: str | None
    shown: list[Shown]


class Disclosures(TypedDict):
    next: str | None
    """The `cursor` of the next page, or null on the last."""
    disclosures: list[Disclosure]
    unreadable: list[str]
    """`partition:offset` of records that could not be read."""


class HistoryEvent(TypedDict):
    time: str
    op: Literal["upsert", "delete", "purge", "hold", "release", "rename", "move", "erase", "unreadable"]
    target: str
    version: int | None
    outcome: Literal["allowed", "refused", "rejected", "pending", "ignored"] | None
    """A purge's verdict, where `rejected` is a 409. A repeated permission event is `ignored`."""
    event_id: str | None
    actor: str | None
    reason: str | None
    content_hash: str | None
    """The SHA-256 of an upsert's body."""
    detail: str | None
    """A case, a matter, former ids, or the hold that was in the way."""
    place: str
    """Where it lies, as `topic:partition:offset`."""


class History(TypedDict):
    ids: list[str]
    """Every id that the document has had."""
    events: list[HistoryEvent]
    """By the brokers' clocks, since the logs have no common order."""


class CertifiedVersion(TypedDict):
    document: str
    version: int
    content_hash: str | None
    """The SHA-256 of its body."""
    published: str
    state: Literal["erased", "inline", "unverified", "kept"]
    """`inline` is erased but for its body in Kafka. `unverified` is ordered destroyed, with no check on record since
    it last arrived. No allowed purge reaches one that is `kept`.
    """
    verified: str | None


class Erasure(TypedDict):
    document: str
    through: int
    """Nothing of this version, or of any below it, was left."""
    verified: str
    files: list[str]
    """Those destroyed, as VERSION/NAME. Earlier releases kept no list."""


class Remainder(TypedDict):
    kind: str
    detail: str
    places: list[str]
    """Records in Kafka, each as `topic:partition:offset`."""


class Certificate(TypedDict):
    document: str
    ids: list[str]
    """Every id that the document has had."""
    issued: str
    state: Literal["erased", "partly erased", "pending", "refused", "not purged"]
    """It is `erased` only if every version is."""
    purges: list[HistoryEvent]
    versions: list[CertifiedVersion]
    erasures: list[Erasure]
    checks: list[str]
    """What held at each erasure's time."""
    not_erased: list[Remainder]


class Chain(TypedDict):
    log: Literal["permission-changes", "query-log"]
    partition: int
    start: int
    marks: list[list[int | str]]
    """Offsets, each with the hash of all records below it."""


class Checkpoint(TypedDict):
    format: Literal[1]
    taken: str
    chains: list[Chain]


class Damage(TypedDict):
    log: str
    partition: int
    problem: Literal["rewritten", "truncated", "missing"]
    first: int
    last: int
    """The first bad record lies from `first` to `last`, both included."""


class Verification(TypedDict):
    intact: bool
    damage: list[Damage]
