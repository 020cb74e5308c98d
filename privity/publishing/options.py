"""Holds what the publisher asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from processors.parsing.limits import Limits
from schemas.events.documents import Metadata


@dataclass(frozen=True)
class SyncOptions:
    # The folder in which the files' hashes are kept from one pass to the next.
    memory: Path
    # This many documents may be deleted even if it looks as though their share has failed.
    confirmed_deletes: int = 0
    # A file counts as written, or as gone, once it has stayed so for this long.
    settle_seconds: float = 2


@dataclass(frozen=True)
class PublishOptions:
    allow: Sequence[str] = ()
    matter: str | None = None
    metadata: Metadata = field(default_factory=Metadata)
    replace: bool = False
    # For reading a new file here, to tell whether it is an edited copy of one that has vanished.
    limits: Limits = field(default_factory=Limits)
    keeps_relations: bool = True
    subfolder_matters: bool = False
    sync: SyncOptions | None = None

    @property
    def guards_copies(self) -> bool:
        """A drag between two drives is a copy, and a delete some time later."""
        return self.subfolder_matters or self.sync is not None
