"""Turns a bearer token into an asker: from an OIDC provider, or signed with the local stack's own key."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

import httpx
import jwt

from query_api.errors import UnauthenticatedError
from schemas.errors import UnavailableError
from schemas.model.access import OPERATOR, Asker
from schemas.names import canonical_tenant, canonical_user

_ASYMMETRIC = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
_CLOCK_SKEW_SECONDS = 5
# A key that the provider withdraws stops working after this long.
_KEYS_TRUSTED_SECONDS = 300
# An unknown key id fetches the keys again, but no caller can make that happen more often than this.
_FETCH_GAP_SECONDS = 1


class TokenVerifier(Protocol):
    async def asker(self, token: str) -> Asker: ...


@dataclass(frozen=True)
class ClaimNames:
    """Says which claims name the user, tenant and roles. Without a tenant's claim, all are in `only_tenant`."""

    user: str
    tenant: str | None
    roles: str
    only_tenant: str | None = None

    def asker(self, claims: Mapping[str, Any]) -> Asker:
        user = _claim(claims, self.user)
        tenant = _claim(claims, self.tenant) if self.tenant else self.only_tenant
        roles = _claim(claims, self.roles, [])
        roles = roles.split() if isinstance(roles, str) else roles
        for name, value in ((self.user, user), (self.tenant, tenant)):
            if not isinstance(value, str):
                raise UnauthenticatedError(f"The token needs text in its {name} claim.")
        if not isinstance(roles, list):
            raise UnauthenticatedError(f"The token's {self.roles} claim must be a list.")
        if user != user.strip():
            # No permission can name such a user, so no wall would hold them.
            raise UnauthenticatedError(f"The token's {self.user} claim has white space around it.")
        if self.user == "email" and claims.get("email_verified") in (False, "false"):
            raise UnauthenticatedError("The identity provider has not verified the token's email address.")
        try:
            return Asker(canonical_tenant(str(tenant)), canonical_user(user), frozenset(map(str, roles)))
        except ValueError as error:
            raise UnauthenticatedError(f"The token's user or tenant is invalid: {error}.") from None


@dataclass(frozen=True)
class LocalVerifier:
    key: bytes

    async def asker(self, token: str) -> Asker:
        return ClaimNames("sub", "tenant", "roles").asker(_decoded(token, self.key, ["HS256"]))


class OidcVerifier:
    def __init__(self, issuer: str, audience: str, jwks_url: str | None, names: ClaimNames) -> None:
        self._issuer, self._audience, self._jwks_url, self._names = issuer, audience, jwks_url, names
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._fetched = self._tried = float("-inf")
        self._fetching = asyncio.Lock()

    async def asker(self, token: str) -> Asker:
        try:
            key = await self._key(jwt.get_unverified_header(token).get("kid"))
        except jwt.InvalidTokenError as error:
            raise UnauthenticatedError(f"The token is invalid: {error}.") from None
        claims = _decoded(token, key.key, _ASYMMETRIC, issuer=self._issuer, audience=self._audience)
        asker = self._names.asker(claims)
        return replace(asker, roles=asker.roles - {OPERATOR})

    async def _key(self, key_id: str | None) -> jwt.PyJWK:
        arrived = time.monotonic()
        if key_id not in self._keys or arrived - self._fetched > _KEYS_TRUSTED_SECONDS:
            async with self._fetching:
                if self._tried < arrived:
                    await asyncio.sleep(self._tried + _FETCH_GAP_SECONDS - time.monotonic())
                    await self._fetch()
            if self._fetched < self._tried:
                raise UnavailableError(f"The signing keys of {self._issuer} cannot be fetched.")
        if key_id not in self._keys:
            raise UnauthenticatedError("The token is signed with a key that the issuer does not list.")
        return self._keys[key_id]

    async def _fetch(self) -> None:
        self._tried = time.monotonic()
        try:
            async with httpx.AsyncClient(timeout=3) as client:
                if self._jwks_url is None:
                    found = await client.get(f"{self._issuer.rstrip('/')}/.well-known/openid-configuration")
                    self._jwks_url = str(found.raise_for_status().json()["jwks_uri"])
                keys = jwt.PyJWKSet.from_dict(
                    (await client.get(self._jwks_url)).raise_for_status().json()
                ).keys
        except (httpx.HTTPError, jwt.PyJWTError, ValueError, KeyError) as error:
            raise UnavailableError(
                f"The signing keys of {self._issuer} cannot be fetched: {error!r}"
            ) from error
        self._keys = {key.key_id: key for key in keys if key.public_key_use in (None, "sig")}
        self._fetched = time.monotonic()


def _decoded(token: str, key: Any, algorithms: list[str], **expected: Any) -> dict[str, Any]:
    try:
        return jwt.decode(
            token, key, algorithms, {"require": ["exp"]}, leeway=_CLOCK_SKEW_SECONDS, **expected
        )
    except (jwt.PyJWTError, TypeError) as error:  # TypeError: the algorithm is for another kind of key.
        raise UnauthenticatedError(f"The token is invalid: {error}.") from None


def _claim(claims: Mapping[str, Any], name: str, default: object = None) -> Any:
    # A name is tried whole before it is split at dots, since some providers name claims by URLs.
    if name in claims:
        return claims[name]
    head, _, rest = name.partition(".")
    return _claim(claims[head], rest, default) if isinstance(claims.get(head), dict) else default
