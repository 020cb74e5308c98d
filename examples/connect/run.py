"""Tries `walls.properties` on this machine, with a scratch PostgreSQL and a real Kafka Connect.

    python examples/connect/run.py KAFKA_SETTINGS [NAMESPACE [TENANT]]

KAFKA_SETTINGS is the `kafka_settings` of `privity status --json`. It gives you psql on the table `walls`, or runs the
SQL on its input. It ends when the permission log has every row.
"""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition

from infra.local.servers import connect, java
from infra.local.servers.downloads import Downloads
from infra.local.supervision.unprivileged import become_nobody, hand_over
from infra.settings import load_settings

HERE = Path(__file__).resolve().parent
WORKER = """\
config.providers=env
config.providers.env.class=org.apache.kafka.common.config.provider.EnvVarConfigProvider
key.converter=org.apache.kafka.connect.json.JsonConverter
value.converter=org.apache.kafka.connect.json.JsonConverter
offset.storage.file.filename=offsets
plugin.discovery=service_load
# With no certificate nobody can call its REST API, which would lend them the broker's password.
listeners=https://127.0.0.1:0
listeners.https.ssl.client.auth=required
# Connect turns this off, and without it a retry could land after a later change.
producer.enable.idempotence=true
"""


@contextmanager
def running(command: list, log: Path, stop: signal.Signals, **options) -> Iterator[subprocess.Popen]:
    with log.open("ab") as out:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=out, stderr=out, start_new_session=True, **options
        )
    try:
        yield process
    finally:
        process.send_signal(stop)
        process.wait()


@contextmanager
def database(downloads: Downloads, folder: Path) -> Iterator[tuple[list, dict[str, str]]]:
    """Yields the psql command and the variables for a new database with the table `walls`."""
    programs, data, password = connect.postgres_programs(downloads), folder / "postgres", secrets.token_hex()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    data.mkdir(0o700)
    (folder / "password").write_text(password)
    # PostgreSQL refuses to run as root.
    user = {"preexec_fn": become_nobody} if os.geteuid() == 0 else {}
    if user:
        hand_over(data, [programs / "initdb", programs / "postgres"])
    create = [programs / "initdb", data, "-Uwalls", "-Ascram-sha-256", "-EUTF8", "--no-locale", "--no-sync"]
    subprocess.run([*create, "--pwfile", folder / "password"], check=True, stdout=subprocess.DEVNULL, **user)
    env = os.environ | {"PGHOST": "127.0.0.1", "PGPORT": port, "PGDATABASE": "postgres"}
    env |= {"PGUSER": "walls", "PGPASSWORD": password}
    serve = [programs / "postgres", "-D", data, "-h127.0.0.1", "-p", port, "-k", "", "--wal_level=logical"]
    with running(serve, folder / "postgres.log", signal.SIGQUIT, **user) as server:
        while subprocess.run([programs / "pg_isready", "-q"], env=env).returncode:
            if server.poll() is not None:
                sys.exit((folder / "postgres.log").read_text())
            time.sleep(0.1)
        psql = [programs / "psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"]
        subprocess.run([*psql, "-f", HERE / "walls.sql"], env=env, check=True)
        yield psql, env


@contextmanager
def kafka_connect(downloads: Downloads, folder: Path, kafka: dict, env: dict[str, str]) -> Iterator[None]:
    """Runs the connector. `kafka` has librdkafka's settings, which Java spells a little differently."""
    client = {name: kafka[name] for name in ("security.protocol", "sasl.mechanism") if name in kafka}
    if "sasl.username" in kafka:
        login = f'username="{kafka["sasl.username"]}" password="{kafka["sasl.password"]}"'
        client["sasl.jaas.config"] = (
            f"org.apache.kafka.common.security.plain.PlainLoginModule required {login};"
        )
    if "ssl.ca.location" in kafka:
        client |= {"ssl.truststore.type": "PEM", "ssl.truststore.location": kafka["ssl.ca.location"]}
    lines = [f"{prefix}{name}={value}" for prefix in ("", "producer.") for name, value in client.items()]
    (folder / "worker.properties").write_text(
        "\n".join([WORKER, f"bootstrap.servers={kafka['bootstrap.servers']}", *lines])
    )
    (folder / "tmp").mkdir(exist_ok=True)
    command = [*connect.standalone_command(downloads), "worker.properties", HERE / "walls.properties"]
    with running(command, folder / "connect.log", signal.SIGKILL, cwd=folder, env=env | java.ENV):
        yield


def is_delivered(
    kafka: dict, topic: str, tenant: str, rows: dict[str, list[str]], seconds: float = 120
) -> bool:
    """Waits until the connector's last event for each matter says what its row does."""
    consumer = Consumer(kafka | {"group.id": "walls-example", "enable.auto.commit": False})
    consumer.assign([TopicPartition(topic, 0, OFFSET_BEGINNING)])
    sent, deadline = {}, time.monotonic() + seconds
    while not rows.items() <= sent.items() and time.monotonic() < deadline:
        message = consumer.poll(0.2)
        if message and not message.error() and b'"actor":"walls-table"}}' in (message.value() or b""):
            event = json.loads(message.value())["payload"]
            sent |= {event["target"]: event["principals"]} if event["tenant"] == tenant else {}
    consumer.close()
    return rows.items() <= sent.items()


def main(kafka_settings: str, namespace: str = "privity", tenant: str = "default") -> None:
    kafka = dict(line.split("=", 1) for line in Path(kafka_settings).read_text().splitlines() if "=" in line)
    downloads, topic = Downloads(load_settings().cache, print), f"{namespace}.permission-changes"
    with (
        tempfile.TemporaryDirectory() as scratch,
        database(downloads, folder := Path(scratch)) as (psql, env),
        kafka_connect(downloads, folder, kafka, env | {"WALLS_TOPIC": topic, "WALLS_TENANT": tenant}),
    ):
        failed = subprocess.run(psql, env=env).returncode
        query = "SELECT coalesce(json_object_agg(target, principals), '{}') FROM walls"
        rows = json.loads(subprocess.check_output([*psql, "-tc", query], env=env))
        if not is_delivered(kafka, topic, tenant, rows):
            sys.exit(
                f"Kafka Connect did not deliver the rows.\n{(folder / 'connect.log').read_text()[-4000:]}"
            )
    print(f"The permission log has the walls of {', '.join(rows) or 'no matter'}.")
    sys.exit(failed)


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    main(*sys.argv[1:])
