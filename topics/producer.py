"""Writes events, and returns only when Kafka has them."""

import asyncio
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any, Protocol, cast

from confluent_kafka import KafkaError, KafkaException, Message
from confluent_kafka import Producer as KafkaProducer

from schemas.errors import UnavailableError
from topics.cluster import Cluster
from topics.declarations import MAX_MESSAGE_BYTES, Topic
from topics.encoding import M

# A long write lets the event loop serve others this often.
_MESSAGES_A_TURN = 200


class _Keyed(Protocol):
    key: str | None


class _Deliveries:
    """Collects the reports on one write into one result, so that 10,000 messages do not wake the loop as often."""

    def __init__(self, count: int) -> None:
        self.result: Future[list[int]] = Future()
        self.result.set_running_or_notify_cancel()
        self._offsets, self._missing = [0] * count, count

    def report(self, position: int, error: KafkaError | None, message: Message) -> None:
        if self.result.done():
            return
        if error:
            self.result.set_exception(KafkaException(error))
            return
        self._offsets[position] = message.offset() or 0
        self._missing -= 1
        if not self._missing:
            self.result.set_result(self._offsets)


class Producer:
    def __init__(self, cluster: Cluster, timeout: float = 10) -> None:
        self._cluster, self._timeout = cluster, timeout
        self._client = self._connect()
        self._closed = threading.Event()
        self._reports = threading.Thread(target=self._serve_reports, name="deliveries", daemon=True)
        self._reports.start()

    def _connect(self) -> KafkaProducer:
        return KafkaProducer(
            self._cluster.client_config()
            | {
                "enable.idempotence": True,
                "acks": "all",
                # The partitioner of the Java client and of aiokafka.
                "partitioner": "murmur2_random",
                "linger.ms": 0,
                "message.max.bytes": MAX_MESSAGE_BYTES,
                "message.timeout.ms": int(self._timeout * 1000),
                "allow.auto.create.topics": False,
            }
        )

    async def send(self, topic: Topic[M], events: Sequence[M]) -> list[int]:
        """Returns the events' offsets. After a failure, some of the events may still have been written."""
        return await self.write(
            topic, [(cast(_Keyed, event).key, topic.codec.encode(event)) for event in events]
        )

    async def write(
        self,
        topic: Topic[M],
        messages: Sequence[tuple[str | bytes | None, bytes | None]],
        headers: Any = None,
    ) -> list[int]:
        """Sends each key and value as they are, with these headers."""
        if not messages:
            return []
        name, client, deliveries = self._cluster.topic(topic), self._client, _Deliveries(len(messages))
        try:
            for position, (key, value) in enumerate(messages):
                client.produce(
                    name, value, key, headers=headers, on_delivery=partial(deliveries.report, position)
                )
                if position % _MESSAGES_A_TURN == _MESSAGES_A_TURN - 1:
                    await asyncio.sleep(0)
            # librdkafka looks for expired messages only once a second.
            async with asyncio.timeout(self._timeout):
                return await asyncio.wrap_future(deliveries.result)
        except (KafkaException, BufferError, TimeoutError) as error:
            raise UnavailableError(
                f"Kafka did not accept a write to {name}: {error or 'timed out'}"
            ) from error

    def _serve_reports(self) -> None:
        while not self._closed.is_set():
            try:
                self._client.poll(0.2)
            except (KafkaException, SystemError):
                # An idempotent producer is unusable after a fatal error, such as a recreated topic.
                self._client = self._connect()

    def close(self) -> None:
        self._closed.set()
        self._reports.join()
