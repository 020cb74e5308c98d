"""Sets up Elasticsearch as a single node, from the minimal build that Elastic publishes on Maven Central."""

import base64
import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Callable
from pathlib import Path

from infra.local.home import Home
from infra.local.servers import java, maven
from infra.local.servers.credentials import USER, Credentials, write_secret
from infra.local.servers.downloads import BuildFolder, Downloads
from infra.local.supervision.plan import Part
from infra.local.supervision.unprivileged import hand_over
from infra.loopback import LOOPBACK

VERSION = "9.2.0"
_ARTIFACT = f"org.elasticsearch.distribution.integ-test-zip:elasticsearch:{VERSION}:zip"
_SHA256 = "bf44938a0490ba2a303d39c9cb64b38963dd08c812ce93e10816e878585bcb6b"
_HASH_ROUNDS = 10_000

_FLAGS = (
    "-Xms384m",
    "-Xmx1g",
    "-Xmn128m",
    "-XX:MaxDirectMemorySize=512m",
    "-XX:-AlwaysPreTouch",
    "--add-modules=jdk.incubator.vector",
    # This build cannot create the security index, and would warn of that at every change of state.
    "-Des.queryable_built_in_roles_enabled=false",
    "-Dorg.apache.lucene.store.defaultReadAdvice=normal",
    "-Dorg.apache.lucene.store.MMapDirectory.sharedArenaMaxPermits=1",
)
# The launcher is a second JVM, which stays for as long as the server does.
_LAUNCHER_FLAGS = ("-Xms4m", "-Xmx64m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")

_SETTINGS = {
    "cluster.name": "privity",
    "node.name": "local",
    "discovery.type": "single-node",
    "network.host": LOOPBACK,
    "action.auto_create_index": False,
    "cluster.routing.allocation.disk.threshold_enabled": False,
    # The serial collector lets garbage fill the heap, which this breaker would mistake for pressure.
    "indices.breaker.total.use_real_memory": False,
    "xpack.security.enabled": True,
    "xpack.security.autoconfiguration.enabled": False,
    "xpack.security.authc.realms.file.local.order": 0,
    "xpack.security.authc.realms.native.unused.order": 1,
    "xpack.security.authc.realms.native.unused.enabled": False,
    "xpack.security.authc.reserved_realm.enabled": False,
    # The transport port takes no password. It trusts whoever holds a key for its certificate.
    "xpack.security.transport.ssl.certificate_authorities": "certificate.pem",
    **{
        f"xpack.security.{port}.ssl.{name}": value
        for port in ("http", "transport")
        for name, value in {"enabled": True, "certificate": "certificate.pem", "key": "key.pem"}.items()
    },
}

LOGGING = """\
appender.console.type = Console
appender.console.name = console
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = [%d{ISO8601}][%p][%c{1.}] [%node_name] %m%n
rootLogger.level = info
rootLogger.appenderRef.console.ref = console
"""


def install(downloads: Downloads) -> Path:
    def build(scratch: BuildFolder) -> Path:
        shutil.unpack_archive(maven.fetch(downloads, scratch, _ARTIFACT, _SHA256), scratch.folder)
        distribution = scratch.folder / f"elasticsearch-{VERSION}"
        (distribution / "plugins").mkdir(exist_ok=True)
        return distribution

    java.java_home(downloads)
    return downloads.ensure(f"elasticsearch-{VERSION}", f"Elasticsearch {VERSION}", 100, build)


def prepare(home: Home, downloads: Downloads, port: Callable[[str], int]) -> Part:
    distribution = install(downloads)
    folder = home.server("elasticsearch")
    credentials = Credentials(home)
    config, password = folder / "config", credentials.password("elasticsearch")
    for made_anew in (folder / "tmp", config):
        shutil.rmtree(made_anew, ignore_errors=True)
        made_anew.mkdir(parents=True)
    ports = [port("lexical"), port("lexical-transport")]
    places = {"path.data": [str(folder / "data")], "path.logs": str(folder / "tmp")}
    settings = _SETTINGS | places | {"http.port": ports[0], "transport.port": ports[1]}
    files = {
        "elasticsearch.yml": json.dumps(settings, indent=1, ensure_ascii=False),
        "log4j2.properties": LOGGING,
        "jvm.options": "\n".join([*java.FLAGS, *_FLAGS, "-Djava.io.tmpdir=${ES_TMPDIR}"]),
        "users": f"{USER}:{_hashed(password)}\n",
        "users_roles": f"superuser:{USER}\n",
        "certificate.pem": credentials.certificate.read_text(),
        "key.pem": credentials.key.read_text(),
    }
    for name, text in files.items():
        write_secret(config / name, text)
    jvm = java.java_home(downloads) / "bin" / "java"
    if root := os.geteuid() == 0:
        hand_over(folder, [jvm, jvm.parents[1] / "lib" / "jspawnhelper"])
    libraries = distribution / "lib"
    # What bin/elasticsearch runs, which needs no shell this way.
    argv = [
        str(jvm),
        *_LAUNCHER_FLAGS,
        f"-Djava.io.tmpdir={folder / 'tmp'}",
        "-Dcli.name=server",
        f"-Dcli.script={distribution / 'bin' / 'elasticsearch'}",
        "-Dcli.libs=lib/tools/server-cli",
        f"-Des.path.home={distribution}",
        f"-Des.path.conf={config}",
        "-Des.distribution.type=zip",
        *("-cp", f"{libraries / '*'}:{libraries / 'cli-launcher' / '*'}"),
        "org.elasticsearch.launcher.CliToolLauncher",
    ]
    return Part(
        "lexical",
        argv,
        java.ENV | {"ES_TMPDIR": str(folder / "tmp")},
        "elasticsearch",
        f"https://{USER}:{password}@{LOOPBACK}:{ports[0]}/_cluster/health",
        ports,
        server=True,
        # The launcher looks for its modules here.
        folder=str(distribution),
        unprivileged=root,
        certificate=str(credentials.certificate),
    )


def _hashed(password: str) -> str:
    """Returns the password as `elasticsearch-users` would store it, which saves starting that JVM."""
    salt = secrets.token_bytes(32)
    key = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, _HASH_ROUNDS, 32)
    return f"{{PBKDF2}}{_HASH_ROUNDS}${base64.b64encode(salt).decode()}${base64.b64encode(key).decode()}"
