"""Says what became of each file of a publication."""

from typing import Literal

from pydantic import BaseModel, Field

from privity.client.types import Ingest
from processors.parsing.errors import EMPTY

State = Literal["pending", "indexed", "unchanged", "superseded", "waiting", "skipped", "failed"]


class FileOutcome(BaseModel):
    path: str
    document: str | None = None
    version: int | None = None
    state: State
    cause: str | None = None
    # That words in it are covered, or that most were left out. They are known once it is indexed.
    notices: list[str] = Field(default_factory=list)
    # The ids that the file had before it was renamed, which are now deleted.
    renamed_from: list[str] = Field(default_factory=list)
    # Nobody can read it, since it may be a guarded document under a new name.
    closed: bool = False
    # A picture in a folder may well be a logo or a photograph, which nobody meant to publish.
    is_optional: bool = Field(False, exclude=True)
    # This pass sent it, and not an earlier one.
    is_sent: bool = Field(False, exclude=True)

    def fail(self, cause: str) -> None:
        self.state = "skipped" if self.is_optional else "failed"
        self.cause = "It is a picture with no words." if self.is_optional and EMPTY in cause else cause

    def settle(self, events: list[Ingest]) -> None:
        """Takes its state from what the API says of its document's events."""
        mine = next(
            (each for each in events if (each["version"], each["op"]) == (self.version, "upsert")), None
        )
        if mine is None:
            # Only a document's latest events are kept.
            self.state = "superseded" if events and events[-1]["version"] > (self.version or 0) else "pending"
        elif mine["state"] == "dead":
            self.fail(mine["cause"] or "")
        elif mine["state"] != "pending":
            self.state = "indexed" if mine["state"] == "indexed" else "superseded"
            self.notices = list(mine["notices"])


class Report(BaseModel):
    files: list[FileOutcome] = []
    notes: list[str] = []
    # How many of the ids had never been published.
    new: int = 0
    # The documents whose files are gone, and why others whose files are gone were not deleted.
    deleted: list[str] = []
    not_deleted: list[str] = []

    def having(self, *states: State) -> list[FileOutcome]:
        return [outcome for outcome in self.files if outcome.state in states]
