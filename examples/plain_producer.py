"""Publishes a document and its permission straight to Kafka, with nothing of Privity but its two schemas.

    python examples/plain_producer.py KAFKA [NAMESPACE [TENANT]]
    privity ask --as ana "How long are visitor logs kept?"

KAFKA is a file of librdkafka's settings, such as the `kafka_settings` of `privity status --json`. For a broker
that needs none, it may also be HOST:PORT.
"""

import io
import json
import sys
import time
import uuid
from pathlib import Path

import fastavro
from confluent_kafka import Producer
from fastavro.schema import fingerprint, to_parsing_canonical_form

SCHEMAS = Path(__file__).resolve().parents[1] / "schemas"
POLICY = """Visitor Policy

1. Every visitor signs in at reception and wears a badge.

2. Visitor logs are kept for ninety days, and then destroyed.
"""


def encode(schema_file: str, event: dict[str, object]) -> bytes:
    """Avro's single-object encoding: the bytes C3 01, the schema's fingerprint, and the record."""
    schema = fastavro.parse_schema(json.loads((SCHEMAS / schema_file).read_text()))
    out = io.BytesIO()
    out.write(b"\xc3\x01" + bytes.fromhex(fingerprint(to_parsing_canonical_form(schema), "CRC-64-AVRO")))
    fastavro.schemaless_writer(out, schema, event)
    return out.getvalue()


def settings(kafka: str) -> dict[str, str]:
    if not Path(kafka).is_file():
        return {"bootstrap.servers": kafka}
    lines = Path(kafka).read_text().splitlines()
    return dict(line.split("=", 1) for line in lines if "=" in line and not line.startswith("#"))


def main(kafka: str, namespace: str = "privity", tenant: str = "default") -> None:
    producer = Producer(settings(kafka) | {"enable.idempotence": True, "message.timeout.ms": 15_000})
    failures = []

    def send(topic: str, schema_file: str, key: str, **event: object) -> None:
        value = encode(
            schema_file, {"event_id": str(uuid.uuid4()), "tenant": tenant, "actor": "records", **event}
        )
        producer.produce(
            f"{namespace}.{topic}",
            value,
            f"{tenant}/{key}",
            on_delivery=lambda error, _: failures.append(error),
        )

    document = "policies/visitors.txt"
    target = f"document:{document}"
    send(
        "permission-changes",
        "permission_change.avsc",
        target,
        op="grant",
        target=target,
        principals=["user:ana"],
    )
    # The highest version wins, in whatever order the events arrive.
    version = time.time_ns() // 1000
    send(
        "document-changes",
        "document_change.avsc",
        document,
        op="upsert",
        document=document,
        version=version,
        text=POLICY,
    )
    producer.flush()
    if any(failures):
        sys.exit(f"Kafka did not accept the events: {next(filter(None, failures))}")
    print(f"Published {document}, for user:ana.")


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
