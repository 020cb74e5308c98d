"""Resolves jars from Maven Central, with the user's Maven where there is one, since it knows their mirror."""

import hashlib
import os
import shutil
import ssl
import warnings
from collections.abc import Sequence
from pathlib import Path

from infra.local.servers.downloads import BuildFolder, Downloads
from infra.local.servers.java import java_home
from schemas.errors import PrivityError

_COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
_POM = """<project><modelVersion>4.0.0</modelVersion><packaging>pom</packaging>
<groupId>privity</groupId><artifactId>jars</artifactId><version>1</version>
<dependencies>{}</dependencies></project>"""
_DEPENDENCY = """<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>
<type>{}</type></dependency>"""


def resolve(downloads: Downloads, scratch: BuildFolder, artifacts: Sequence[str]) -> Path:
    """Returns a folder with the `group:artifact:version:type` files and all that they need."""
    return _copy(downloads, scratch, artifacts, "--strict-checksums")


def fetch(downloads: Downloads, scratch: BuildFolder, artifact: str, sha256: str) -> Path:
    """Returns one file, checked against our own hash, since not every mirror has a checksum for it."""
    # Maven's own plugins come first, with their checksums.
    resolve(downloads, scratch, [])
    (path,) = _copy(downloads, scratch, [artifact], "--lax-checksums").iterdir()
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != sha256:
            raise PrivityError(
                f"Cannot install {scratch.title}: the download is not the expected file. Check your mirror."
            )
    return path


def _copy(downloads: Downloads, scratch: BuildFolder, artifacts: Sequence[str], checksums: str) -> Path:
    dependencies = "".join(_DEPENDENCY.format(*artifact.split(":")) for artifact in artifacts)
    (scratch.folder / "pom.xml").write_text(_POM.format(dependencies))
    env = dict(os.environ)
    mvn: str | Path | None = shutil.which("mvn")
    if not (mvn and (env.get("JAVA_HOME") or shutil.which("java"))):
        env |= {"JAVA_HOME": str(java_home(downloads)), "LC_ALL": "C.UTF-8"}
        env["MAVEN_OPTS"] = f"{_trust_as_python_does(scratch.folder)} {env.get('MAVEN_OPTS', '')}"
    if not mvn:
        prefix = downloads.ensure("maven-3.9", "Maven", 9, lambda scratch: scratch.from_conda("maven 3.9.*"))
        mvn = prefix / "bin" / "mvn"
    # A repository of its own: Maven remembers failed downloads, and refuses to retry them for a day.
    options = ["--batch-mode", "--quiet", checksums, "-Dmaven.repo.local=repository"]
    scratch.run([mvn, *options, _COPY, "-DincludeScope=runtime", "-DoutputDirectory=jars"], env)
    return scratch.folder / "jars"


def _trust_as_python_does(folder: Path) -> str:
    """Returns JVM options to trust Python's authorities, since firms often inspect TLS with one of their own."""
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, pkcs12

    trusted = ssl.create_default_context().get_ca_certs(binary_form=True)
    if not trusted:
        return ""
    # Some old roots break rules that the library warns about.
    with warnings.catch_warnings(action="ignore"):
        entries = [
            pkcs12.PKCS12Certificate(x509.load_der_x509_certificate(der), f"authority-{number}".encode())
            for number, der in enumerate(trusted)
        ]
        store = pkcs12.serialize_java_truststore(entries, BestAvailableEncryption(b"public"))
    (folder / "trust.p12").write_bytes(store)
    return "-Djavax.net.ssl.trustStore=trust.p12 -Djavax.net.ssl.trustStorePassword=public"
