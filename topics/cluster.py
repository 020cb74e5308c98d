"""Says how to reach Kafka, and what things are called there."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from topics.declarations import Lane, Topic
from topics.record import Translator


@dataclass(frozen=True)
class Security:
    protocol: str = "PLAINTEXT"
    mechanism: str = "PLAIN"
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    ca_file: str | None = None


@dataclass(frozen=True)
class Cluster:
    servers: str
    namespace: str
    security: Security = Security()
    # By the name of each source topic, what reads its other framings.
    translators: Mapping[str, Translator] = field(default_factory=dict, compare=False)

    def topic(self, topic: Topic[Any]) -> str:
        return f"{self.namespace}.{topic.name}"

    def group(self, lane: Lane[Any]) -> str:
        return f"{self.namespace}.{lane.name}"

    def client_config(self) -> dict[str, Any]:
        security = self.security
        config: dict[str, Any] = {
            "bootstrap.servers": self.servers,
            "security.protocol": security.protocol,
            "reconnect.backoff.max.ms": 500,
            "socket.nagle.disable": True,
            "enable.metrics.push": False,
            "logger": logging.getLogger("librdkafka"),
        }
        if security.protocol.startswith("SASL"):
            config |= {
                "sasl.mechanism": security.mechanism,
                "sasl.username": security.username,
                "sasl.password": security.password,
            }
        if security.ca_file:
            config["ssl.ca.location"] = security.ca_file
        return config
