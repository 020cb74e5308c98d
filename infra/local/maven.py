"""Resolves jars from Maven Central, with the user's Maven where there is one, since it knows their mirror."""

import os
import shutil
import ssl
import warnings
from collections.abc import Sequence
from pathlib import Path

from infra.local.downloads import Downloads, Workshop
from infra.local.java import java_home

_COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
_POM = """<project><modelVersion>4.0.0</modelVersion><packaging>pom</packaging>
<groupId>privity</groupId><artifactId>jars</artifactId><version>1</version>
<dependencies>{}</dependencies></project>"""
_DEPENDENCY = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"


def resolve(downloads: Downloads, workshop: Workshop, artifacts: Sequence[str]) -> Path:
    """A folder with the `group:artifact:version` jars and all that they need."""
    dependencies = "".join(_DEPENDENCY.format(*artifact.split(":")) for artifact in artifacts)
    (workshop.folder / "pom.xml").write_text(_POM.format(dependencies))
    env = dict(os.environ)
    mvn: str | Path | None = shutil.which("mvn")
    if not (mvn and (env.get("JAVA_HOME") or shutil.which("java"))):
        env |= {"JAVA_HOME": str(java_home(downloads)), "LC_ALL": "C.UTF-8"}
        env["MAVEN_OPTS"] = f"{_trust_as_python_does(workshop.folder)} {env.get('MAVEN_OPTS', '')}"
    if not mvn:
        prefix = downloads.ensure("maven-3.9", "Maven", 9, lambda shop: shop.from_conda("maven 3.9.*"))
        mvn = prefix / "bin" / "mvn"
    # A repository of its own: Maven remembers failed downloads, and refuses to retry them for a day.
    options = ["--batch-mode", "--quiet", "--strict-checksums", "-Dmaven.repo.local=repository"]
    workshop.run([mvn, *options, _COPY, "-DincludeScope=runtime", "-DoutputDirectory=jars"], env)
    return workshop.folder / "jars"


def _trust_as_python_does(folder: Path) -> str:
    """Our JDK knows only public authorities, and firms often inspect TLS with one of their own."""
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
