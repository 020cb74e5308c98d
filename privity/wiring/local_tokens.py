"""Signs the local stack's own tokens, with a key that is made on first use."""

import contextlib
import os
import secrets
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import jwt

TOKEN_SECONDS = 12 * 3600


def local_key(home: Path) -> bytes:
    path = home / "token.key"
    if not path.exists():
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Linked into place, so that of two processes that start together only one key survives.
        with tempfile.NamedTemporaryFile(dir=home) as file, contextlib.suppress(FileExistsError):
            file.write(secrets.token_hex(32).encode())
            file.flush()
            os.fsync(file.fileno())
            path.hardlink_to(file.name)
    return path.read_bytes()


def local_token(home: Path, user: str, tenant: str, roles: Iterable[str] = ()) -> str:
    claims = {"sub": user, "tenant": tenant, "roles": sorted(roles), "exp": int(time.time()) + TOKEN_SECONDS}
    return jwt.encode(claims, local_key(home), "HS256")
