"""Clients for Kafka and the stores: your own clusters where set, and otherwise the local stack's."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from typing import Literal

from pydantic import SecretStr

from infra.local.stack import LocalStack
from infra.settings import Settings, variable
from infra.stores.blobs import Blobs
from infra.stores.elastic import Elastic
from infra.stores.milvus import Milvus
from infra.stores.stores import Stores
from schemas.errors import PrivityError
from topics.admin import Admin
from topics.cluster import Cluster, Security
from topics.producer import Producer

# A stage would rather wait for a busy store than repeat a large write.
PATIENT = 60.0


class Connections:
    """Each client is made on first use."""

    def __init__(self, settings: Settings, timeout: float) -> None:
        self.settings, self._timeout = settings, timeout

    @cached_property
    def cluster(self) -> Cluster:
        settings = self.settings
        security = Security(
            settings.kafka_protocol,
            settings.kafka_mechanism,
            settings.kafka_username,
            revealed(settings.kafka_password),
            str(settings.kafka_ca_file) if settings.kafka_ca_file else None,
        )
        return Cluster(address(settings, "kafka"), settings.namespace, security)

    @cached_property
    def admin(self) -> Admin:
        return Admin(self.cluster, min(self._timeout, 10))

    @cached_property
    def producer(self) -> Producer:
        return Producer(self.cluster, min(self._timeout, 10))

    @cached_property
    def stores(self) -> Stores:
        settings = self.settings
        elastic = Elastic(
            address(settings, "elasticsearch"),
            self._timeout,
            revealed(settings.elasticsearch_key),
            settings.elasticsearch_ca_file,
        )
        milvus = Milvus(
            address(settings, "milvus"),
            self._timeout,
            revealed(settings.milvus_token),
            settings.milvus_ca_file,
        )
        blobs = Blobs(settings.blobs or str(settings.home / "blobs"), settings.namespace)
        return Stores(settings.namespace, elastic, milvus, blobs)

    async def close(self) -> None:
        if "producer" in vars(self):
            self.producer.close()
        if "stores" in vars(self):
            await self.stores.close()


@asynccontextmanager
async def connected(settings: Settings, seconds: float = PATIENT) -> AsyncIterator[Connections]:
    """`seconds` is how long each call to a server may take."""
    connections = Connections(settings, seconds)
    try:
        yield connections
    finally:
        await connections.close()


def address(settings: Settings, server: Literal["kafka", "elasticsearch", "milvus"]) -> str:
    found = getattr(settings, server) or getattr(
        LocalStack(settings.home, settings.cache).addresses(), server, None
    )
    if not found:
        raise PrivityError(
            f"There is no local stack in {settings.home}. Run `privity up`, or set {variable(server)}."
        )
    return str(found)


def revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
