"""Records in a firm's framings, as a process that has read their schemas meets them. It needs no Kafka."""

from schemas.events.writer_schemas import WriterSchema
from topics.cluster import Cluster
from topics.declarations import PERMISSION_CHANGES
from topics.record import Record
from topics.sources.kept_schemas import KeptSchemas
from topics.sources.translator import SourceTranslator


def translator(*entries, topic=PERMISSION_CHANGES):
    schemas = KeptSchemas(Cluster("", "unused"))
    for entry in (*entries, WriterSchema(id="", refusal="Too early.")):
        schemas._add(entry)
    return SourceTranslator(topic, schemas)


def record_of(value, key=None, headers=None, entries=(), topic=PERMISSION_CHANGES, offset=0, time=0):
    return Record(0, offset, time, key, value, headers, translator(*entries, topic=topic))


def read(value, topic=PERMISSION_CHANGES, **options):
    return topic.codec.decode(record_of(value, topic=topic, **options).translated())
