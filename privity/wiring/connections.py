"""Makes the clients for Kafka and the stores: your own clusters where set, and otherwise the local stack's."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cached_property

from pydantic import SecretStr

from infra.blobs.store import BlobStore
from infra.elasticsearch.client import ElasticClient
from infra.local.stack import LocalStack, Server
from infra.milvus.client import MilvusConnection
from infra.settings import Settings, env_var
from infra.stores import Stores
from schemas.errors import PrivityError
from topics.admin import Admin
from topics.cluster import Cluster, Security
from topics.declarations import SOURCES
from topics.producer import Producer
from topics.sources.kept_schemas import KeptSchemas
from topics.sources.registry import Registry
from topics.sources.translator import SourceTranslator

# A stage would rather wait for a busy store than repeat a large write.
DEFAULT_TIMEOUT = 60.0


class Connections:
    """Makes each client on first use."""

    def __init__(self, settings: Settings, timeout: float) -> None:
        self.settings, self._timeout = settings, timeout

    @cached_property
    def cluster(self) -> Cluster:
        translators = {topic.name: SourceTranslator(topic, self.schemas) for topic in SOURCES}
        return replace(self._brokers, translators=translators)

    @cached_property
    def schemas(self) -> KeptSchemas:
        return KeptSchemas(self._brokers)

    async def keep_schemas(self, is_new: bool = False) -> None:
        """Lets this process ask the registry, and keep its answers for all the others."""
        settings, registry = self.settings, None
        if settings.schema_registry:
            user, password = (
                settings.schema_registry_username,
                secret_value(settings.schema_registry_password),
            )
            login = (user, password or "") if user else None
            registry = Registry(settings.schema_registry, login, settings.schema_registry_ca_file)
        await self.schemas.begin(self.admin, self.producer, is_new)
        self.schemas.keep(self.producer, registry)

    @cached_property
    def _brokers(self) -> Cluster:
        settings = settings_for(self.settings, "kafka")
        security = Security(
            settings.kafka_protocol,
            settings.kafka_mechanism,
            settings.kafka_username,
            secret_value(settings.kafka_password),
            str(settings.kafka_ca_file) if settings.kafka_ca_file else None,
        )
        return Cluster(str(settings.kafka), settings.namespace, security)

    @cached_property
    def admin(self) -> Admin:
        return Admin(self.cluster, min(self._timeout, 10))

    @cached_property
    def producer(self) -> Producer:
        return Producer(self.cluster, min(self._timeout, 10))

    @cached_property
    def stores(self) -> Stores:
        blobs = BlobStore(blob_location(self.settings), self.settings.namespace)
        settings = settings_for(settings_for(self.settings, "elasticsearch"), "milvus")
        user, password = settings.elasticsearch_username, secret_value(settings.elasticsearch_password)
        elastic = ElasticClient(
            str(settings.elasticsearch),
            self._timeout,
            secret_value(settings.elasticsearch_key),
            (user, password or "") if user else None,
            settings.elasticsearch_ca_file,
        )
        milvus = MilvusConnection(
            str(settings.milvus), self._timeout, secret_value(settings.milvus_token), settings.milvus_ca_file
        )
        return Stores(settings.namespace, elastic, milvus, blobs)

    async def close(self) -> None:
        if "producer" in vars(self):
            self.producer.close()
        if "stores" in vars(self):
            await self.stores.close()


@asynccontextmanager
async def connected(settings: Settings, seconds: float = DEFAULT_TIMEOUT) -> AsyncIterator[Connections]:
    """Yields the connections, on which each call to a server may take `seconds`."""
    connections = Connections(settings, seconds)
    try:
        yield connections
    finally:
        await connections.close()


def settings_for(settings: Settings, server: Server) -> Settings:
    """Returns settings that name the server: the user's own, or else the local one with its credentials."""
    own, local = getattr(settings, server), LocalStack(settings.home, settings.cache).client_settings(server)
    if own and own != local.get(server):
        return settings
    if not local:
        raise PrivityError(
            f"This release has started no local stack in {settings.home}. "
            f"Run `privity up`, or set {env_var(server)}."
        )
    others = {name: value for name, value in settings if not name.startswith(server)}
    return Settings.model_validate(others | local)


def blob_location(settings: Settings) -> str:
    if settings.kafka and not settings.blobs:
        raise PrivityError(
            f"{env_var('kafka')} is set and {env_var('blobs')} is not, so each machine would keep its own "
            f"documents. Set it to `s3://bucket/prefix` or to a folder that they all share. On one machine, "
            f"that can be {settings.home / 'blobs'}."
        )
    return settings.blobs or str(settings.home / "blobs")


def secret_value(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
