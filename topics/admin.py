"""Creates the topics, and asks Kafka about them and about the stages' progress."""

import asyncio
import contextlib
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, TypeVar

from confluent_kafka import (
    ConsumerGroupTopicPartitions,
    IsolationLevel,
    KafkaError,
    KafkaException,
    TopicCollection,
    TopicPartition,
)
from confluent_kafka.admin import (  # type: ignore[attr-defined]
    AdminClient,
    AlterConfigOpType,
    ConfigEntry,
    ConfigResource,
    NewTopic,
    OffsetSpec,
    ResourceType,
)

from schemas.errors import UnavailableError
from topics.cluster import Cluster
from topics.declarations import TOPICS, Lane, Topic

K = TypeVar("K")

_CREATE_SECONDS = 30
_LEADER_TRIES = 10


@dataclass(frozen=True, slots=True)
class TopicShape:
    topic_id: str
    partitions: int
    copies: int


@dataclass(frozen=True, slots=True)
class TimedOffset:
    offset: int
    time: int


class Admin:
    def __init__(self, cluster: Cluster, timeout: float = 5) -> None:
        self.cluster, self._timeout = cluster, timeout
        self._client = AdminClient(cluster.client_config())
        # By topic and partition, an offset that is known to hold an event and no transaction's marker.
        self.known_events: dict[tuple[str, int], int] = {}

    async def create_topics(
        self, partitions: int, replication: int, topics: Sequence[Topic[Any]] = TOPICS
    ) -> None:
        """Creates those that are missing, and leaves the others as they are."""
        safety = {"min.insync.replicas": str(min(2, replication))}
        wanted = [
            NewTopic(
                self.cluster.topic(topic),
                1 if topic.ordered else partitions,
                replication,
                config=topic.config | safety,
            )
            for topic in topics
        ]
        created = self._client.create_topics(wanted, request_timeout=_CREATE_SECONDS)
        await self._results(created, tolerated=KafkaError.TOPIC_ALREADY_EXISTS)
        # A new topic has a leader a moment later.
        for _ in range(_LEADER_TRIES):
            with contextlib.suppress(UnavailableError):
                await asyncio.gather(*map(self.ends, topics))
                return
            await asyncio.sleep(0.1)

    async def exists(self, topic: Topic[Any]) -> bool:
        return not isinstance(await self._describe(topic, KafkaError.UNKNOWN_TOPIC_OR_PART), KafkaException)

    async def shape(self, topic: Topic[Any]) -> TopicShape:
        found = await self._describe(topic)
        return TopicShape(
            str(found.topic_id), len(found.partitions), min(len(each.replicas) for each in found.partitions)
        )

    async def config(self, topic: Topic[Any]) -> dict[str, str]:
        resource = ConfigResource(ResourceType.TOPIC, self.cluster.topic(topic))
        (found,) = (
            await self._results(self._client.describe_configs([resource], request_timeout=self._timeout))
        ).values()
        return {name: entry.value for name, entry in found.items()}

    async def configure(self, topic: Topic[Any]) -> None:
        """Sets what the topic's declaration says."""
        entries = [
            ConfigEntry(name, value, incremental_operation=AlterConfigOpType.SET)
            for name, value in topic.config.items()
        ]
        resource = ConfigResource(ResourceType.TOPIC, self.cluster.topic(topic), incremental_configs=entries)
        await self._results(self._client.incremental_alter_configs([resource], request_timeout=self._timeout))

    async def starts(self, topic: Topic[Any], partitions: Iterable[int] | None = None) -> dict[int, int]:
        return await self._offsets(topic, partitions, OffsetSpec.earliest())  # type: ignore[no-untyped-call]

    async def ends(self, topic: Topic[Any], partitions: Iterable[int] | None = None) -> dict[int, int]:
        """Returns each partition's high watermark."""
        return await self._offsets(topic, partitions, OffsetSpec.latest())  # type: ignore[no-untyped-call]

    async def offsets_at(self, topic: Topic[Any], time: int) -> dict[int, int]:
        """Returns the first offset at or after `time`, in the partitions that have one."""
        found = await self._offsets(topic, None, OffsetSpec.for_timestamp(time))
        return {partition: offset for partition, offset in found.items() if offset >= 0}

    async def first_since(self, topic: Topic[Any], partition: int, time: int) -> TimedOffset | None:
        """Returns the first record at or after `time`, if there is one."""
        found = (await self._listed(topic, [partition], OffsetSpec.for_timestamp(time)))[partition]
        return TimedOffset(found.offset, found.timestamp) if found.offset >= 0 else None

    async def assigned(self, lane: Lane[Any]) -> set[int]:
        """Returns the partitions that some worker of the lane holds."""
        group = self.cluster.group(lane)
        asked = self._client.describe_consumer_groups([group], request_timeout=self._timeout)
        found = (await self._results(asked, tolerated=KafkaError.GROUP_ID_NOT_FOUND))[group]
        members = () if isinstance(found, KafkaException) else found.members
        return {place.partition for member in members for place in member.assignment.topic_partitions}

    async def committed(self, lane: Lane[Any]) -> dict[int, int]:
        """Returns the next offset that the lane will process, in the partitions where it has begun."""
        group = self.cluster.group(lane)
        asked = self._client.list_consumer_group_offsets(
            [ConsumerGroupTopicPartitions(group)], request_timeout=self._timeout
        )
        found = (await self._results(asked))[group].topic_partitions
        return {place.partition: place.offset for place in found if place.offset >= 0}

    async def _describe(self, topic: Topic[Any], tolerated: int | None = None) -> Any:
        name = self.cluster.topic(topic)
        asked = self._client.describe_topics(TopicCollection([name]), request_timeout=self._timeout)
        return (await self._results(asked, tolerated))[name]

    async def _offsets(
        self, topic: Topic[Any], partitions: Iterable[int] | None, spec: Any
    ) -> dict[int, int]:
        return {at: found.offset for at, found in (await self._listed(topic, partitions, spec)).items()}

    async def _listed(self, topic: Topic[Any], partitions: Iterable[int] | None, spec: Any) -> dict[int, Any]:
        if partitions is None:
            partitions = range((await self.shape(topic)).partitions)
        asked = self._client.list_offsets(
            {TopicPartition(self.cluster.topic(topic), partition): spec for partition in partitions},
            # Under read_committed, an open transaction would hide a revocation acknowledged after it began.
            isolation_level=IsolationLevel.READ_UNCOMMITTED,
            request_timeout=self._timeout,
        )
        return {place.partition: found for place, found in (await self._results(asked)).items()}

    async def _results(self, asked: Mapping[K, Future[Any]], tolerated: int | None = None) -> dict[K, Any]:
        client = self._client
        results = await asyncio.gather(*map(asyncio.wrap_future, asked.values()), return_exceptions=True)
        # An admin client's log lines queue up until it is polled.
        client.poll(0)
        for result in results:
            if isinstance(result, KafkaException):
                if result.args[0].code() == KafkaError._TIMED_OUT and client is self._client:
                    self._reconnect()
                if result.args[0].code() != tolerated:
                    raise UnavailableError(f"Kafka at {self.cluster.servers}: {result.args[0].str()}")
            elif isinstance(result, BaseException):
                raise result
        return dict(zip(asked, results, strict=True))

    def _reconnect(self) -> None:
        # After a broker's restart, librdkafka can go on waiting for the group coordinator that it knew before.
        old, self._client = [self._client], AdminClient(self.cluster.client_config())
        # Its other requests must end first, and closing it blocks.
        closing = threading.Timer(2 * _CREATE_SECONDS, old.clear)
        closing.daemon = True
        closing.start()
