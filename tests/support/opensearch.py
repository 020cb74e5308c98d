"""OpenSearch as a single node, to stand for a cluster of the user's own."""

import json
import os
import shutil
from collections.abc import Callable
from contextlib import contextmanager
from pathlib import Path

from infra.local.home import Home
from infra.local.servers import java
from infra.local.servers.downloads import BuildFolder, Downloads
from infra.local.servers.elasticsearch import LOGGING
from infra.local.stack import LocalStack
from infra.local.supervision import starting
from infra.local.supervision.plan import Part
from infra.local.supervision.unprivileged import hand_over
from infra.loopback import LOOPBACK
from infra.settings import load_settings

VERSION = "3.5.0"
_MODULES = {"analysis-common", "lang-painless", "reindex", "transport-netty4"}

# Java is started directly, since bin/opensearch runs three more JVMs first. The properties are its own.
_FLAGS = (
    "-Xms384m",
    "-Xmx1g",
    "-Xmn128m",
    "-XX:MaxDirectMemorySize=512m",
    # OpenSearch's own sandbox, which confines its modules to its folders.
    "-javaagent:agent/opensearch-agent.jar",
    "--add-modules=jdk.incubator.vector",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "-Dio.netty.noUnsafe=true",
    "-Dio.netty.noKeySetOptimization=true",
    "-Dio.netty.recycler.maxCapacityPerThread=0",
    "-Dio.netty.allocator.numDirectArenas=0",
    "-Djava.locale.providers=SPI,CLDR",
    "-Djna.nosys=true",
    "-Dlog4j.shutdownHookEnabled=false",
    "-Dlog4j2.disable.jmx=true",
    "-Dorg.apache.lucene.store.MMapDirectory.sharedArenaMaxPermits=1",
    "-Dopensearch.distribution.type=tar",
    "-Dopensearch.bundled_jdk=false",
)

_SETTINGS = {
    "cluster.name": "privity",
    "node.name": "local",
    "discovery.type": "single-node",
    "network.host": LOOPBACK,
    "path.data": "data",
    "path.logs": "tmp",
    "action.auto_create_index": False,
    "cluster.routing.allocation.disk.threshold_enabled": False,
    # The serial collector lets garbage fill the heap, which this breaker would mistake for pressure.
    "indices.breaker.total.use_real_memory": False,
}


def install(downloads: Downloads) -> Path:
    java.java_home(downloads)
    return downloads.ensure(f"opensearch-{VERSION}", f"OpenSearch {VERSION}", 180, _build)


def _build(workshop: BuildFolder) -> Path:
    distribution = workshop.from_conda(f"opensearch =={VERSION}") / "libexec" / "opensearch"
    for module in (distribution / "modules").iterdir():
        if module.name not in _MODULES:
            shutil.rmtree(module)
    (distribution / "plugins").mkdir(exist_ok=True)
    return distribution


def prepare(layout: Home, downloads: Downloads, port: Callable[[str], int]) -> Part:
    distribution, folder = install(downloads), layout.server("opensearch")
    for made_anew in (folder / "tmp", folder / "config"):
        shutil.rmtree(made_anew, ignore_errors=True)
        made_anew.mkdir(parents=True)
    ports = [port("lexical"), port("lexical-transport")]
    settings = {**_SETTINGS, "http.port": ports[0], "transport.port": ports[1]}
    (folder / "config" / "opensearch.yml").write_text(json.dumps(settings, indent=1))
    (folder / "config" / "log4j2.properties").write_text(LOGGING)
    # -javaagent would cut the cache's path at an equals sign.
    (folder / "agent").unlink(missing_ok=True)
    (folder / "agent").symlink_to(distribution / "agent")
    jvm = java.java_home(downloads) / "bin" / "java"
    if root := os.geteuid() == 0:
        hand_over(folder, [jvm])
    argv = [
        str(jvm),
        *java.FLAGS,
        *_FLAGS,
        f"-Dopensearch.path.home={distribution}",
        f"-Dopensearch.path.conf={folder / 'config'}",
        *("-cp", str(distribution / "lib" / "*")),
        "org.opensearch.bootstrap.OpenSearch",
    ]
    url = f"http://{LOOPBACK}:{ports[0]}/_cluster/health"
    return Part(
        "lexical",
        argv,
        java.ENV,
        "elasticsearch",
        url,
        ports,
        server=True,
        folder=str(folder),
        unprivileged=root,
    )


@contextmanager
def running(home):
    """Yields the URL of a node that keeps its data in `home`."""
    cache = load_settings().cache
    stack = LocalStack(home, cache)
    url, layout = f"http://{LOOPBACK}:{stack.port('lexical')}", Home(home.resolve())
    try:
        starting.bring_up(
            layout, {"lexical": lambda: prepare(layout, Downloads(cache, print), stack.port)}, print, ()
        )
        yield url
    finally:
        stack.down()
