"""Reads from the document log the records of a few ids, and the renames that link ids."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from typing import Self

from infra.background import paced
from schemas.events.documents import DocumentChange
from schemas.names import DEFAULT_TENANT
from topics.cluster import Cluster
from topics.declarations import DOCUMENT_CHANGES
from topics.encoding import MARKER
from topics.reader import Reader, Record, readable_events
from topics.sources.framing import has_string, key_text, named_outside
from topics.sources.translator import stated_fields

# These have one form in bytes, however a producer composes its text. NFC also makes ; K and ` of other characters.
_ONE_SPELLING = re.compile(r"[ -:<-JL-_a-~]+")


@dataclass(frozen=True)
class Mention:
    """Describes one record of a document."""

    document: str
    time: int
    partition: int
    offset: int
    # Its body's hash stands in `blob`, wherever the body lies. None for an unreadable record that names it.
    event: DocumentChange | None = None
    # A body lies in the record. Any unreadable value may hold one.
    is_inline: bool = False

    @classmethod
    def of(cls, record: Record, event: DocumentChange) -> Self:
        bare = event.model_copy(update={"text": None, "content": None, "blob": event.body_hash()})
        is_inline = (event.text, event.content) != (None, None)
        return cls(event.document, record.time, record.partition, record.offset, bare, is_inline)

    @classmethod
    def of_unreadable(cls, record: Record, tenant: str, ids: Set[str]) -> list[Self]:
        """Returns one if the record may be of any of the ids, and otherwise none."""
        named = [name for name in sorted(ids) if _may_be_of(record, tenant, name)]
        place = (record.time, record.partition, record.offset)
        return [cls(name, *place, is_inline=bool(record.value)) for name in named[:1]]


@dataclass
class Mentions:
    # Oldest first.
    found: list[Mention] = field(default_factory=list)
    # The ids that upserts link to those that were sought.
    linked: set[str] = field(default_factory=set)
    # What could not be read, each as `topic:partition:first-last`.
    gaps: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, cluster: Cluster, unread: Mapping[int, range], tenant: str, ids: Set[str]) -> Self:
        """Reads every partition whole, since a producer may use any key and any partitioner."""
        mentions, links = cls(), LinkedIds()
        keys = {f"{tenant}/{name}".encode() for name in ids}
        for partition, offsets in unread.items():
            with Reader(cluster, DOCUMENT_CHANGES, partition, offsets.start) as reader:
                for record in may_name(ids, keys, reader.until(offsets.stop)):
                    event = next((each for _, each in readable_events(DOCUMENT_CHANGES, [record])), None)
                    if event is None:
                        mentions.found += Mention.of_unreadable(record, tenant, ids)
                    elif event.tenant == tenant:
                        links.follow([event])
                        mentions.found += [Mention.of(record, event)] if event.document in ids else []
            missed = (range(offsets.start), range(reader.position, offsets.stop))
            mentions.gaps += (f"{DOCUMENT_CHANGES.name}:{partition}:{e[0]}-{e[-1]}" for e in missed if e)
        mentions.found.sort(key=lambda each: each.time)
        mentions.linked = links.of(ids)
        return mentions


class LinkedIds:
    """Collects the ids that count as one document, in either direction and through any number of renames."""

    def __init__(self) -> None:
        self._neighbours = defaultdict[str, set[str]](set)

    def link(self, name: str, others: Iterable[str]) -> None:
        for other in others:
            self._neighbours[name].add(other)
            self._neighbours[other].add(name)

    def follow(self, events: Iterable[DocumentChange]) -> None:
        for event in events:
            self.link(event.document, event.renamed_from if event.op == "upsert" else ())

    def of(self, names: Iterable[str]) -> set[str]:
        """Returns the names, with all that are linked to them."""
        found, new = set[str](), set(names)
        while new:
            found |= new
            new = {other for name in new for other in self._neighbours.get(name, ())} - found
        return found


def _may_be_of(record: Record, tenant: str, document: str) -> bool:
    """Goes by the key, then by the fields, and by the bare bytes where the fields cannot be read."""
    if key_text(record.key) == f"{tenant}/{document}".encode():
        return True
    value = record.value or b""
    stated = [(name, unicodedata.normalize("NFC", text)) for name, text in stated_fields(record)]
    documents = [text for name, text in stated if name == "document"]
    if not (document in documents if documents else has_string(value, document.encode())):
        return False
    tenants = [text for name, text in stated if name == "tenant"]
    tenants += (name.decode(errors="replace") for name, _ in named_outside(record, document))
    if tenants:
        return tenant in tenants
    # Only our own framing always names its tenant.
    return has_string(value, tenant.encode()) or (tenant == DEFAULT_TENANT and not value.startswith(MARKER))


def may_name(names: Set[str], keys: Collection[bytes | None], records: Iterable[Record]) -> Iterator[Record]:
    """Leaves out records that cannot hold any of the names, since decoding takes most of a scan's time."""
    parts = {max(_ONE_SPELLING.findall(name), key=len, default="").encode() for name in names}
    for record in paced(records):
        value = record.value or b""
        # Our own framing holds text as plain bytes, where another may escape it.
        if not value.startswith(MARKER) or record.key in keys or any(part in value for part in parts):
            yield record
