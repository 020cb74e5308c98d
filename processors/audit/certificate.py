"""Defines the certificate of what the purges of a document erased, and of what they could not reach."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from processors.audit.findings import Finding, Row
from processors.audit.history import HistoryEvent

State = Literal["erased", "partly erased", "pending", "refused", "not purged"]


class CertifiedVersion(BaseModel):
    document: str
    version: int
    content_hash: str | None = Field(description="The SHA-256 of its body.")
    published: datetime
    state: Literal["erased", "inline", "unverified", "kept"] = Field(
        description="`inline` is erased but for its body in Kafka. `unverified` is ordered destroyed, with no "
        "check on record since it last arrived. No allowed purge reaches one that is `kept`."
    )
    verified: datetime | None


class Erasure(BaseModel):
    document: str
    through: int = Field(description="Nothing of this version, or of any below it, was left.")
    verified: datetime
    files: list[str] = Field(description="Those destroyed, as VERSION/NAME. Earlier releases kept no list.")


class Remainder(BaseModel):
    kind: str
    detail: str
    places: list[str] = Field([], description="Records in Kafka, each as `topic:partition:offset`.")


class Certificate(Finding):
    columns = ("part", "state", "document", "version", "time", "detail")
    document: str
    ids: list[str] = Field(description="Every id that the document has had.")
    issued: datetime
    state: State = Field(description="It is `erased` only if every version is.")
    purges: list[HistoryEvent]
    versions: list[CertifiedVersion]
    erasures: list[Erasure]
    checks: list[str] = Field(description="What held at each erasure's time.")
    not_erased: list[Remainder]

    def rows(self) -> Iterator[Row]:
        yield "certificate", self.state, self.document, None, self.issued, None
        for purge in self.purges:
            why = f"By {purge.actor or 'nobody named'}: {purge.reason or 'no reason given'}. {purge.detail or ''}"
            name = purge.target.removeprefix("document:")
            yield "purge", purge.outcome, name, purge.version, purge.time, why.rstrip()
        for each in self.versions:
            yield (
                "version",
                each.state,
                each.document,
                each.version,
                each.published,
                f"SHA-256 {each.content_hash}",
            )
        for one in self.erasures:
            yield (
                "erasure",
                "verified",
                one.document,
                one.through,
                one.verified,
                f"Files destroyed: {len(one.files)}",
            )
        yield from (("check", None, None, None, None, check) for check in self.checks)
        for rest in self.not_erased:
            yield "not erased", rest.kind, None, None, None, " ".join([rest.detail, *rest.places])
