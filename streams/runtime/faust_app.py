"""Defines a Faust app that delivers one lane's records, and commits only what it is told to."""

import ssl
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

import aiokafka
import faust
import mode
from aiokafka.errors import KafkaError
from faust.transport.drivers import aiokafka as driver
from faust.types import TP

from topics.cluster import Cluster, Security
from topics.declarations import Lane
from topics.reader import Record


class _CommittedOnly(driver.AIOKafkaConsumerThread):
    def _create_worker_consumer(self, transport: driver.Transport) -> aiokafka.AIOKafkaConsumer:
        consumer = super()._create_worker_consumer(transport)
        # Faust has no setting for this, and would deliver the records of aborted transactions.
        consumer._isolation_level = "read_committed"
        return consumer

    async def _commit(self, offsets: Mapping[TP, int]) -> bool:
        # Faust leaves out the partitions that have passed to another worker, and crashes when that is all of them.
        return not self.assignment().isdisjoint(offsets) and await super()._commit(offsets)


class _NothingRead(dict[TP, int | None]):
    def __getitem__(self, _: TP) -> None:
        return None


class _Consumer(driver.Consumer):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Faust drops records below the offsets here, so a log that became shorter would lose its new events.
        self._read_offset = _NothingRead()

    def _new_consumer_thread(self) -> driver.AIOKafkaConsumerThread:
        return _CommittedOnly(self, loop=self.loop, beacon=self.beacon)


class LaneApp(faust.App):
    """Turns Faust's own acknowledgements off, since they also cover records whose handler failed."""

    def __init__(
        self, cluster: Cluster, lane: Lane[Any], receive: Callable[[Record], Awaitable[None]]
    ) -> None:
        super().__init__(
            cluster.group(lane),
            broker=[f"kafka://{server.strip()}" for server in cluster.servers.split(",")],
            broker_credentials=_credentials(cluster.security),
            # A killed worker's partitions pass to another after this long.
            broker_session_timeout=10,
            broker_heartbeat_interval=1,
            broker_rebalance_timeout=20,
            broker_request_timeout=30,
            # A long parse, or a store that is down, stops the fetching but must not cost the partitions.
            broker_max_poll_interval=7 * 24 * 3600,
            broker_commit_livelock_soft_timeout=7 * 24 * 3600,
            consumer_auto_offset_reset="earliest",
            # A group that forms while a broker restarts may be given no partitions, until its metadata is renewed.
            consumer_metadata_max_age_ms=5000,
            key_serializer="raw",
            value_serializer="raw",
            stream_buffer_maxsize=512,
            stream_wait_empty=False,
            stream_recovery_delay=0,
            table_standby_replicas=0,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
        )
        self._topic, translator = cluster.topic(lane.topic), cluster.translators.get(lane.topic.name)

        async def deliver(stream: Any) -> None:
            async for event in stream.noack().events():
                m = event.message
                stamp, headers = round(m.timestamp * 1000), list(m.headers or ())
                await receive(Record(m.partition, m.offset, stamp, m.key, m.value, headers, translator))

        channel = self.topic(self._topic, acks=False, allow_empty=True)
        self.agent(channel, name=lane.name, supervisor_strategy=mode.CrashingSupervisor)(deliver)

    def _new_transport(self) -> Any:
        transport = super()._new_transport()
        transport.Consumer = _Consumer  # type: ignore[misc]
        return transport

    def _create_directories(self) -> None:
        """Makes none. They are for tables, which no lane has, and would litter the working folder."""

    def partitions(self) -> set[int]:
        """Returns those that this worker holds now."""
        return {place.partition for place in self.consumer.assignment()}

    async def acknowledge(self, next_offsets: Mapping[int, int]) -> None:
        """Does nothing for a partition that has passed to another worker, which will repeat the work."""
        await self.consumer._commit(self._placed(next_offsets))  # type: ignore[attr-defined]

    async def deliver_from(self, offsets: Mapping[int, int]) -> None:
        """Has these partitions delivered again. A rebalance may cut that short, and then does the same itself."""
        with suppress(KafkaError, TimeoutError):
            await self.consumer.seek_wait(self._placed(offsets))

    def _placed(self, offsets: Mapping[int, int]) -> dict[TP, int]:
        return {TP(self._topic, partition): offset for partition, offset in offsets.items()}


def _credentials(security: Security) -> faust.auth.Credentials | None:
    context = (
        ssl.create_default_context(cafile=security.ca_file) if security.protocol.endswith("SSL") else None
    )
    if security.protocol.startswith("SASL"):
        return faust.SASLCredentials(
            username=security.username,
            password=security.password,
            ssl_context=context,
            mechanism=security.mechanism,
        )
    return faust.SSLCredentials(context) if context else None
