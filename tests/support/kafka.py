"""Writes to the topics as an outside system would, around the API."""

import base64
import json
import uuid

from confluent_kafka import Producer
from confluent_kafka.admin import AdminClient

from schemas.events.permissions import PermissionChange
from tests.support.deployment import until
from topics.declarations import PERMISSION_CHANGES


def as_json(fields):
    return json.dumps(fields, default=lambda content: base64.b64encode(content).decode()).encode()


def delete_topic(deployment, topic):
    """Returns once the broker no longer lists it."""
    admin, name = AdminClient(deployment.kafka_config()), f"{deployment.settings.namespace}.{topic.name}"
    admin.delete_topics([name])[name].result()
    until(lambda: name not in admin.list_topics(timeout=30).topics)


class Outsider:
    def __init__(self, deployment, transactional=False):
        self._namespace = deployment.settings.namespace
        transactions = {"transactional.id": uuid.uuid4().hex} if transactional else {}
        self.producer = Producer(deployment.kafka_config() | {"enable.idempotence": True} | transactions)
        if transactional:
            self.producer.init_transactions(60)

    def write(self, topic, key, value, **options):
        """The offset, once Kafka has the message."""
        delivered = []
        self.producer.produce(
            f"{self._namespace}.{topic.name}",
            value,
            key,
            on_delivery=lambda error, message: delivered.append((error, message.offset())),
            **options,
        )
        self.producer.flush(60)
        ((error, offset),) = delivered
        assert error is None
        return offset

    def send(self, topic, event, **options):
        return self.write(topic, event.key, topic.codec.encode(event), **options)

    def change(self, tenant, op, target, *principals):
        event = PermissionChange(
            event_id=uuid.uuid4().hex, tenant=tenant, op=op, target=target, principals=principals
        )
        return self.send(PERMISSION_CHANGES, event)
