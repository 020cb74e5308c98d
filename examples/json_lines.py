"""Writes each line of its input to a topic, as `kcat -P` does. It knows nothing of Privity.

    python examples/json_lines.py KAFKA_SETTINGS TOPIC < events.jsonl

KAFKA_SETTINGS is a file of librdkafka's settings, such as the `kafka_settings` of `privity status --json`.
"""

import sys

from confluent_kafka import Producer
from plain_producer import settings


def main(kafka: str, topic: str) -> None:
    producer = Producer(settings(kafka) | {"enable.idempotence": True, "message.timeout.ms": 15_000})
    failures = []
    for line in filter(bytes.strip, sys.stdin.buffer):
        producer.produce(topic, line, on_delivery=lambda error, _: failures.append(error))
        if len(producer) >= 1000:
            producer.flush()
    producer.flush()
    if any(failures):
        sys.exit(f"Kafka did not accept the events: {next(filter(None, failures))}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
