"""Describes the sets of indexes, and which of them is live."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, Field

from schemas.events.documents import Revision
from schemas.events.internal import PreparedDocument
from schemas.names import hash63


class Generation(BaseModel, frozen=True):
    """Names one set of indexes, and how it is made."""

    name: str
    serial: int
    format: int
    # The format of the parsed text in the blob store, which outlasts a change to the indexes alone.
    text_format: int = 1
    model: str
    model_identity: str
    dimensions: int

    @property
    def model_tag(self) -> str:
        return f"{hash63(self.model_identity):016x}"

    @property
    def recipe(self) -> str:
        return f"{self.text_format}-{self.model_tag}"

    def revisions_of(self, messages: Iterable[PreparedDocument]) -> list[Revision]:
        """Drops the messages made for other indexes, since the rebuild that replaced those covers their events."""
        return [message.revision() for message in messages if message.recipe == self.recipe]


class Catalog(BaseModel, frozen=True):
    """Names the live indexes. A namespace has one."""

    live: Generation
    # A rebuild's target until the switch, and then the generation that it replaced.
    standby: Generation | None = None
    # What a rebuild that has not finished must do next.
    rebuilding: Literal["filling", "switched"] | None = None
    # The receipts were lost, and no rebuild has read the whole document log since.
    lacks_receipts: bool = False
    # The topic id of the permission log that views may fold, and when one was last adopted, in seconds since 1970.
    permission_log: str
    adopted: float = 0
    # Kept here because all of a deployment's processes can read it, and no publisher can.
    signing_key: str = Field("", repr=False)

    @property
    def generations(self) -> list[Generation]:
        return [self.live] if self.standby is None else [self.live, self.standby]
