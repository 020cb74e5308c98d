"""Installs the one JDK that runs Kafka, Elasticsearch and, where needed, Maven."""

from pathlib import Path

from infra.local.servers.downloads import Downloads
from schemas.errors import PrivityError

# Java decodes file names by the locale. Fewer malloc arenas keep the resident size down.
ENV = {"LC_ALL": "C.UTF-8", "MALLOC_ARENA_MAX": "2"}

FLAGS = (
    # With heaps this small its pauses are short, and it has no threads that compete for two cores.
    "-XX:+UseSerialGC",
    "-XX:+UseCompactObjectHeaders",
    # The supervisor restarts a dead server, but cannot see a half-dead one.
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:-UsePerfData",
    # Eight times the default, which keeps the optimising compiler off code that only runs at start-up.
    "-XX:Tier4InvocationThreshold=40000",
    "-XX:Tier4MinInvocationThreshold=4800",
    "-XX:Tier4CompileThreshold=120000",
    "-XX:Tier4BackEdgeThreshold=320000",
    "-Djava.awt.headless=true",
    "-Djava.net.preferIPv4Stack=true",
    "-Djava.io.tmpdir=tmp",
    "--enable-native-access=ALL-UNNAMED",
    "--sun-misc-unsafe-memory-access=allow",
)


def java_home(downloads: Downloads) -> Path:
    if ":" in str(downloads.cache):
        raise PrivityError(
            f"Java cannot run from {downloads.cache}. Set PRIVITY_CACHE to a path with no colon."
        )
    prefix = downloads.ensure(
        "openjdk-25",
        "Java 25",
        130,
        # Its other dependencies are for drawing on a screen.
        lambda scratch: scratch.from_conda("openjdk 25.*", "libzlib", "libstdcxx", "libgcc"),
    )
    return prefix / "lib" / "jvm"
