"""Reads a partition's committed records in order, outside any consumer group."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, Self

from confluent_kafka import Consumer, KafkaError, TopicPartition

from schemas.errors import PrivityError, UnavailableError
from topics.cluster import Cluster
from topics.declarations import Topic
from topics.encoding import M, UnreadableMessageError
from topics.record import Record as Record


class MissingRecordsError(PrivityError):
    """Means that the log no longer holds the offset that a reader needs."""


class Reader:
    def __init__(
        self, cluster: Cluster, topic: Topic[Any], partition: int, start: int, committed: bool = True
    ) -> None:
        """Opens the partition. Unless `committed`, it also reads the records of open and aborted transactions."""
        self._name, self._partition = cluster.topic(topic), partition
        self._translator = cluster.translators.get(topic.name)
        # The next offset to read. Transaction markers and aborted records take offsets but are never
        # delivered, so it can be past the last record.
        self.position, self.last_offset = start, -1
        # True at the log's end, and also at the start of a transaction that is still open.
        self.drained = False
        self._client = Consumer(
            cluster.client_config()
            | {
                "group.id": f"{cluster.namespace}.reader",
                "enable.auto.commit": False,
                "enable.partition.eof": True,
                "auto.offset.reset": "error",
                "isolation.level": "read_committed" if committed else "read_uncommitted",
                "fetch.wait.max.ms": 100,
                "fetch.queue.backoff.ms": 10,
                "fetch.error.backoff.ms": 100,
                "queued.max.messages.kbytes": 16384,
            }
        )
        self._client.assign([TopicPartition(self._name, partition, start)])

    def poll(self, timeout: float, most: int = 5000) -> list[Record]:
        first = self._client.poll(timeout)
        records = []
        for message in [first, *self._client.consume(most, 0)] if first is not None else []:
            error, offset = message.error(), message.offset() or 0
            if error is None:
                stamp, key, value = message.timestamp()[1], message.key(), message.value()
                records.append(
                    Record(self._partition, offset, stamp, key, value, message.headers(), self._translator)
                )
                self.position, self.last_offset, self.drained = offset + 1, offset, False
            elif error.code() == KafkaError._PARTITION_EOF:
                self.position, self.drained = max(self.position, offset), True
            elif error.code() in (KafkaError._AUTO_OFFSET_RESET, KafkaError._LOG_TRUNCATION):
                raise MissingRecordsError(
                    f"{self._name} no longer holds offset {self.position} of partition {self._partition}."
                )
            else:
                raise UnavailableError(f"{self._name} cannot be read: {error.str()}")
        return records

    def until(self, end: int, timeout: float = 20) -> Iterator[Record]:
        """Yields the records below `end`. An open transaction ends them early, with `position` below `end`."""
        heard = time.monotonic()
        while self.position < end and not self.drained:
            if records := self.poll(0.5):
                yield from (record for record in records if record.offset < end)
                heard = time.monotonic()
            elif time.monotonic() - heard > timeout:
                raise UnavailableError(f"Kafka sent nothing of {self._name} for {timeout:.0f} s.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._client.close()


def read_range(cluster: Cluster, topic: Topic[Any], partition: int, start: int, end: int) -> Iterator[Record]:
    if start < end:
        with Reader(cluster, topic, partition, start) as reader:
            yield from reader.until(end)


def readable_events(topic: Topic[M], records: Iterable[Record]) -> Iterator[tuple[Record, M]]:
    """Yields the records that decode, with their events. A stage gives the others their dead letters.

    Records that are not `settled` can make it wait, so read those on a thread.
    """
    for record in records:
        with suppress(UnreadableMessageError):
            yield record, topic.codec.decode(record.translated())
