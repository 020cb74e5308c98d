"""Sets up Apache Kafka as one process that is both broker and KRaft controller."""

import base64
import shutil
import subprocess
import uuid
from collections.abc import Callable
from pathlib import Path

from infra.disk import move_into_place
from infra.local import logs
from infra.local.home import Home
from infra.local.servers import java, maven
from infra.local.servers.credentials import USER, Credentials, write_secret
from infra.local.servers.downloads import Downloads
from infra.local.supervision.plan import Part
from infra.local.supervision.stopping import marker_variables
from infra.loopback import LOOPBACK
from schemas.errors import PrivityError

VERSION = "4.0.1"
LOGGER = "org.slf4j:slf4j-simple:1.7.36:jar"
_JARS = (f"org.apache.kafka:kafka_2.13:{VERSION}:jar", LOGGER)

_FLAGS = (
    "-Xms96m",
    "-Xmx512m",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
)

_SETTINGS = """\
process.roles=broker,controller
node.id=1
listeners=BROKER://{broker},CONTROLLER://{controller}
advertised.listeners=BROKER://{broker}
inter.broker.listener.name=BROKER
listener.security.protocol.map=BROKER:SASL_SSL,CONTROLLER:SASL_PLAINTEXT
sasl.enabled.mechanisms=PLAIN
sasl.mechanism.inter.broker.protocol=PLAIN
sasl.mechanism.controller.protocol=PLAIN
listener.name.broker.plain.sasl.jaas.config={login}
listener.name.controller.plain.sasl.jaas.config={login}
ssl.keystore.type=PEM
ssl.keystore.location=keystore.pem
ssl.truststore.type=PEM
ssl.truststore.location=keystore.pem
controller.listener.names=CONTROLLER
controller.quorum.voters=1@{controller}
log.dirs={data}
auto.create.topics.enable=false
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=1000
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
transaction.state.log.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
# With no replica, only the disk keeps an acknowledged revocation through a power cut.
log.flush.interval.messages=1
# A laptop's stack may be down for months, and must go on where it stopped.
offsets.retention.minutes=5256000
# The default takes 128 MB of the heap.
log.cleaner.dedupe.buffer.size=8388608
num.network.threads=2
num.io.threads=4
background.threads=2
# A restarted broker waits until the session of its former self has expired.
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=4000
"""
_LOGIN = (
    "org.apache.kafka.common.security.plain.PlainLoginModule required "
    'username="{user}" password="{password}" user_{user}="{password}";'
)
_CLIENT_SETTINGS = """\
bootstrap.servers={broker}
security.protocol=SASL_SSL
sasl.mechanism=PLAIN
sasl.username={user}
sasl.password={password}
ssl.ca.location={certificate}
"""


def install(downloads: Downloads) -> Path:
    java.java_home(downloads)
    return downloads.ensure(
        f"kafka-{VERSION}",
        f"Apache Kafka {VERSION}",
        60,
        lambda scratch: maven.resolve(downloads, scratch, _JARS),
    )


def prepare(home: Home, downloads: Downloads, port: Callable[[str], int]) -> Part:
    folder = home.server("kafka")
    # Compression libraries unpack themselves there on every start, and a crash leaves them behind.
    shutil.rmtree(folder / "tmp", ignore_errors=True)
    (folder / "tmp").mkdir(parents=True)
    ports = [port("kafka"), port("kafka-controller")]
    broker, controller = (f"{LOOPBACK}:{number}" for number in ports)
    jvm = [str(java.java_home(downloads) / "bin" / "java"), *java.FLAGS, *_FLAGS]
    jvm += ["-cp", str(install(downloads) / "*")]
    credentials = Credentials(home)
    login = {"user": USER, "password": credentials.password("kafka")}
    write_secret(folder / "keystore.pem", credentials.key.read_text() + credentials.certificate.read_text())
    write_secret(
        credentials.kafka_settings,
        _CLIENT_SETTINGS.format(broker=broker, certificate=credentials.certificate, **login),
    )

    # The paths are relative, since log.dirs would split the home's at a comma.
    def configure(data: str) -> None:
        settings = _SETTINGS.format(
            broker=broker, controller=controller, data=data, login=_LOGIN.format(**login)
        )
        write_secret(folder / "server.properties", settings)

    if not (folder / "data").exists():
        shutil.rmtree(folder / "data.partial", ignore_errors=True)
        configure("data.partial")
        _format(jvm, home)
        move_into_place(folder / "data.partial", folder / "data")
    configure("data")
    argv = [*jvm, "kafka.Kafka", "server.properties"]
    return Part(
        "kafka",
        argv,
        java.ENV,
        "kafka",
        f"tcp://{broker}",
        ports,
        server=True,
        folder=str(folder),
        certificate=str(credentials.certificate),
    )


def _format(jvm: list[str], home: Home) -> None:
    folder, log = home.server("kafka"), home.log("kafka")
    # Marked, so that the next `up` ends it if this one is killed.
    env = java.ENV | marker_variables(home, "kafka")
    cluster = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
    argv = [*jvm, "kafka.tools.StorageTool", "format", f"--cluster-id={cluster}", "-c", "server.properties"]
    logs.note_start(log)
    with log.open("ab") as output:
        if subprocess.run(argv, env=env, cwd=folder, stdout=output, stderr=output).returncode != 0:
            raise PrivityError(logs.explain("kafka could not format its storage.", log))
