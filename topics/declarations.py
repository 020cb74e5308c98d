"""Declares every topic and consumer group, once."""

from dataclasses import dataclass
from typing import Any, Generic

from schemas.events.documents import DocumentChange
from schemas.events.internal import AccessRecheck, DeadLetter, PreparedDocument, QueryRecord
from schemas.events.permissions import PermissionChange
from schemas.events.purges import PurgeRecord
from schemas.events.writer_schemas import WriterSchema
from schemas.stages import StageName
from topics.encoding import Codec, M

MAX_MESSAGE_BYTES = 8 * 2**20


@dataclass(frozen=True)
class Topic(Generic[M]):
    name: str
    codec: Codec[M]
    # One partition gives one order and one offset.
    ordered: bool = False

    @property
    def config(self) -> dict[str, str]:
        return {
            # Never compacted: a document's versions may arrive out of order.
            "cleanup.policy": "delete",
            # Also between stages, where a message is a short reference: a long outage then loses nothing.
            "retention.ms": "-1",
            "retention.bytes": "-1",
            "max.message.bytes": str(MAX_MESSAGE_BYTES),
            # Auditors need a time that the producer did not choose.
            "message.timestamp.type": "LogAppendTime",
            "unclean.leader.election.enable": "false",
        }


_PREPARED = Codec("prepared_document", PreparedDocument)

DOCUMENT_CHANGES = Topic("document-changes", Codec("document_change", DocumentChange))
PERMISSION_CHANGES = Topic("permission-changes", Codec("permission_change", PermissionChange), ordered=True)
CHUNKED_DOCUMENTS = Topic("chunked-documents", _PREPARED)
EMBEDDED_DOCUMENTS = Topic("embedded-documents", _PREPARED)
ACCESS_RECHECKS = Topic("access-rechecks", Codec("access_recheck", AccessRecheck))
QUERY_LOG = Topic("query-log", Codec("query_record", QueryRecord))
PURGE_RECORDS = Topic("purge-records", Codec("purge_record", PurgeRecord), ordered=True)
DEAD_LETTERS = Topic("dead-letters", Codec("dead_letter", DeadLetter), ordered=True)
WRITER_SCHEMAS = Topic("writer-schemas", Codec("writer_schema", WriterSchema), ordered=True)

# The topics that a firm's own systems write to.
SOURCES: tuple[Topic[Any], ...] = (DOCUMENT_CHANGES, PERMISSION_CHANGES)

# Upstream before downstream.
TOPICS: tuple[Topic[Any], ...] = (
    DOCUMENT_CHANGES,
    PERMISSION_CHANGES,
    CHUNKED_DOCUMENTS,
    EMBEDDED_DOCUMENTS,
    ACCESS_RECHECKS,
    QUERY_LOG,
    PURGE_RECORDS,
    DEAD_LETTERS,
    WRITER_SCHEMAS,
)


@dataclass(frozen=True)
class Lane(Generic[M]):
    """Describes a consumer group of a stage. Work in one lane never queues behind work in another."""

    name: str
    stage: StageName
    topic: Topic[M]
    batch: int


CHUNKING = Lane("chunker", "chunker", DOCUMENT_CHANGES, 64)
EMBEDDING = Lane("embedder", "embedder", CHUNKED_DOCUMENTS, 64)
ACCESS = Lane("access", "access", PERMISSION_CHANGES, 1000)
WRITING = Lane("indexer", "indexer", EMBEDDED_DOCUMENTS, 200)
DELETING = Lane("indexer-deletes", "indexer", DOCUMENT_CHANGES, 200)
KEYWORD_RECHECKS = Lane("indexer-lexical-rechecks", "indexer", ACCESS_RECHECKS, 500)
VECTOR_RECHECKS = Lane("indexer-vector-rechecks", "indexer", ACCESS_RECHECKS, 500)

LANES: tuple[Lane[Any], ...] = (
    CHUNKING,
    EMBEDDING,
    ACCESS,
    WRITING,
    DELETING,
    KEYWORD_RECHECKS,
    VECTOR_RECHECKS,
)
