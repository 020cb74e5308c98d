"""Installs Kafka Connect, Debezium and PostgreSQL for `examples/connect`. The stack itself runs none of them."""

from pathlib import Path

from infra.local.servers import java, maven
from infra.local.servers.downloads import Downloads
from infra.local.servers.kafka import LOGGER

_CONNECT, _DEBEZIUM, _POSTGRES = "4.4.0", "3.7.1.Final", "17"
_JARS = (
    f"org.apache.kafka:connect-runtime:{_CONNECT}:jar",
    f"io.debezium:debezium-connector-postgres:{_DEBEZIUM}:jar",
    LOGGER,
)
_FLAGS = (
    "-Xmx256m",
    "-XX:TieredStopAtLevel=1",
    "-Duser.timezone=GMT",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
)


def standalone_command(downloads: Downloads) -> list[str]:
    """Returns what `connect-standalone.sh` runs. It takes the worker's settings, and then each connector's."""
    jvm = java.java_home(downloads) / "bin" / "java"
    jars = downloads.ensure(
        f"kafka-connect-{_CONNECT}-debezium-{_DEBEZIUM}",
        f"Kafka Connect {_CONNECT} with Debezium",
        40,
        lambda scratch: maven.resolve(downloads, scratch, _JARS),
    )
    main = "org.apache.kafka.connect.cli.ConnectStandalone"
    return [str(jvm), *java.FLAGS, *_FLAGS, "-cp", str(jars / "*"), main]


def postgres_programs(downloads: Downloads) -> Path:
    prefix = downloads.ensure(
        f"postgresql-{_POSTGRES}",
        f"PostgreSQL {_POSTGRES}",
        40,
        lambda scratch: scratch.from_conda(f"postgresql {_POSTGRES}.*", "*"),
    )
    return prefix / "bin"
