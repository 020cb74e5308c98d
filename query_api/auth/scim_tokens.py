"""Makes and checks the long-lived tokens that are good for SCIM alone."""

import base64
import hashlib
import secrets
from dataclasses import dataclass

from processors.access.gate import BarrierLike
from processors.access.provisioned import Provisioned
from query_api.auth.tokens import TokenVerifier
from query_api.errors import UnauthenticatedError
from schemas.model.access import Asker
from schemas.times import now

_PREFIX = "privity-scim."
_UNKNOWN = "The SCIM token is unknown, or has been revoked."


def new_secret(tenant: str) -> str:
    """Returns a token that names its tenant, and ends with a checksum."""
    body = f"{_PREFIX}{base64.urlsafe_b64encode(tenant.encode()).decode().rstrip('=')}.{secrets.token_urlsafe(32)}"
    return f"{body}.{digest_of(body)[:8]}"


def is_scim_token(token: str) -> bool:
    return token.startswith(_PREFIX)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


@dataclass(frozen=True)
class ScimVerifier:
    """Takes a SCIM token, or any that `others` takes. It must be asked only under /scim/v2."""

    barrier: BarrierLike
    others: TokenVerifier

    async def asker(self, token: str) -> Asker:
        if not is_scim_token(token):
            return await self.others.asker(token)
        tenant = _tenant_of(token)
        # Another replica may just have issued or revoked it. All who wait here share one question to Kafka.
        await self.barrier.cross([tenant])
        for known in Provisioned(self.barrier.view, tenant).tokens(digest_of(token)):
            if known.ends <= now():
                raise UnauthenticatedError("The SCIM token has expired.")
            # A user's id has no capitals, so the log cannot take this for one.
            return Asker(tenant, f"SCIM token {known.name}", frozenset({"access-admin"}))
        raise UnauthenticatedError(_UNKNOWN)


def _tenant_of(token: str) -> str:
    body, _, checksum = token.rpartition(".")
    if digest_of(body)[:8] != checksum:
        raise UnauthenticatedError("The SCIM token is cut short or mistyped.")
    try:
        return base64.urlsafe_b64decode(token.split(".")[1] + "==").decode()
    except ValueError:
        raise UnauthenticatedError(_UNKNOWN) from None
