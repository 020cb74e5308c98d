"""A schema registry that says what a test tells it to, and confluent-kafka's own serializer on top of it."""

import base64
import itertools
import json
import random
import threading
import uuid
from importlib.resources import files
from urllib.parse import unquote, urlsplit

from confluent_kafka.schema_registry import SchemaRegistryClient, header_schema_id_serializer
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

LOGIN = ("firm", "s3cret")
# A firm's own: another name and order, fewer fields, a string for the op and a timestamp for until.
WALL = {
    "type": "record",
    "name": "Wall",
    "namespace": "com.firm",
    "fields": [
        {"name": "target", "type": "string"},
        {"name": "op", "type": "string"},
        {
            "name": "until",
            "type": ["null", {"type": "long", "logicalType": "timestamp-millis"}],
            "default": None,
        },
        {"name": "principals", "type": {"type": "array", "items": "string"}, "default": []},
        {"name": "matter", "type": ["null", "string"], "default": None},
        {"name": "tenant", "type": "string"},
        {"name": "event_id", "type": "string"},
    ],
}


def our_schema(name):
    return json.loads(files("schemas").joinpath(f"{name}.avsc").read_text())


class SchemaRegistry:
    """With a `fault`, which is a status and a body, it answers that. While `answering` is clear, it hangs."""

    def __init__(self, login=LOGIN):
        self.credentials = login and f"Basic {base64.b64encode(':'.join(login).encode()).decode()}"
        self.by_id, self.by_subject, self.fault, self.answering = {}, {}, None, threading.Event()
        # Tests that share a stack share its kept ids.
        self.ids = itertools.count(random.randrange(2**30))
        self.answering.set()

    @property
    def variables(self):
        names = (
            "PRIVITY_SCHEMA_REGISTRY",
            "PRIVITY_SCHEMA_REGISTRY_USERNAME",
            "PRIVITY_SCHEMA_REGISTRY_PASSWORD",
        )
        return dict(zip(names, (self.url, *LOGIN), strict=True))

    def register(self, subject, schema):
        found = schema | {"id": next(self.ids), "guid": str(uuid.uuid4()), "subject": subject, "version": 1}
        self.by_id[str(found["id"])] = self.by_id[found["guid"]] = self.by_subject[subject] = found
        return found

    def serializer(self, schema, in_header=False):
        """Returns a function that gives an event's value and headers."""
        client = SchemaRegistryClient({"url": self.url, "basic.auth.user.info": ":".join(LOGIN)})
        options = {"schema.id.serializer": header_schema_id_serializer} if in_header else {}
        serialize = AvroSerializer(
            client, json.dumps(schema) if isinstance(schema, dict) else schema, conf=options
        )

        def framed(fields):
            context = SerializationContext("walls", MessageField.VALUE, [])
            return serialize(fields, context), context.headers

        return framed

    def serve(self, http, body):
        self.answering.wait()
        kind, *path = map(unquote, urlsplit(http.path).path.strip("/").split("/"))
        if self.fault:
            return http.reply(*reversed(self.fault))
        if http.headers["Authorization"] != self.credentials:
            return http.reply({"error_code": 401}, 401)
        if body:
            return http.reply(self.register(path[0], json.loads(body)))
        found = self.by_id.get(path[1]) if kind == "schemas" else self.by_subject.get(path[0])
        return http.reply(found) if found else http.reply({"error_code": 40403, "message": "Not found"}, 404)
