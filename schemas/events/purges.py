"""Defines what is recorded of a purge: its verdict, and what it erased."""

from typing import Literal, Self

from pydantic import BaseModel

from schemas.events.documents import Revision

PurgeOutcome = Literal["allowed", "refused", "rejected", "erased"]


class PurgeRecord(BaseModel, frozen=True):
    tenant: str
    document: str
    outcome: PurgeOutcome
    version: int
    ranks: tuple[int, ...] = ()
    event_id: str | None = None
    actor: str | None = None
    reason: str | None = None
    cause: str | None = None
    permissions_offset: int | None = None
    files: tuple[str, ...] = ()

    @classmethod
    def of(cls, purge: Revision, outcome: PurgeOutcome, **fields: object) -> Self:
        place = {"tenant": purge.tenant, "document": purge.document, "version": purge.version}
        return cls.model_validate(place | {"outcome": outcome, "ranks": [purge.rank]} | fields)

    @property
    def key(self) -> str:
        return f"{self.tenant}/{self.document}"

    def decides(self, purge: Revision) -> bool:
        """Returns whether it is a verdict on this purge of its document. An erasure is one for all that it ended."""
        reaches = purge.version <= self.version if self.outcome == "erased" else purge.version == self.version
        return self.outcome != "rejected" and reaches and purge.rank in self.ranks
