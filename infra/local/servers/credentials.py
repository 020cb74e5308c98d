"""Generates the password and certificate that keep the machine's other users out of a home's servers."""

import ipaddress
import secrets
import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from infra.disk import move_into_place
from infra.local.home import Home
from infra.loopback import LOOPBACK

USER = "privity"


@dataclass(frozen=True)
class Credentials:
    """Names one home's files. The certificate lets a client tell our server from a stranger on its port."""

    home: Home

    @property
    def folder(self) -> Path:
        return self.home.path / "credentials"

    @property
    def certificate(self) -> Path:
        return self.folder / "certificate.pem"

    @property
    def key(self) -> Path:
        return self.folder / "key.pem"

    @property
    def kafka_settings(self) -> Path:
        return self.folder / "kafka.properties"

    def password(self, server: str) -> str:
        return (self.folder / f"{server}.password").read_text()

    def create(self) -> None:
        """Makes them unless they exist. The caller holds the home's lock."""
        if self.folder.exists():
            return
        draft = Path(tempfile.mkdtemp(dir=self.home.run))
        certificate, key = _self_signed()
        write_secret(draft / self.certificate.name, certificate)
        write_secret(draft / self.key.name, key)
        for server in ("kafka", "elasticsearch"):
            write_secret(draft / f"{server}.password", secrets.token_hex(24))
        move_into_place(draft, self.folder)


def write_secret(path: Path, text: str) -> None:
    """Writes a file that only its owner can read."""
    path.touch(mode=0o600)
    path.chmod(0o600)
    path.write_text(text)


def _self_signed() -> tuple[str, str]:
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Privity local stack")])
    hosts = [x509.IPAddress(ipaddress.ip_address(LOOPBACK)), x509.DNSName("localhost")]
    # It never leaves the home, and neither an expiry nor a wrong clock should stop the stack.
    valid_from, valid_until = datetime(2000, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), x509.random_serial_number(), valid_from, valid_until
        )
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .sign(key, hashes.SHA256())
    )
    return (
        certificate.public_bytes(Encoding.PEM).decode(),
        key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode(),
    )
