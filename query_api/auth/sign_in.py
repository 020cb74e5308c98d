"""Takes the two steps of the page's OIDC sign-in that need the server."""

from dataclasses import dataclass, field
from typing import Any

import httpx
from pydantic import BaseModel, Field

from query_api.errors import UnauthenticatedError
from schemas.errors import UnavailableError


class Grant(BaseModel):
    code: str = Field(max_length=8192)
    code_verifier: str = Field(max_length=128)
    redirect_uri: str = Field(max_length=2048)


@dataclass(frozen=True)
class OidcClient:
    issuer: str
    audience: str
    client_id: str
    scopes: str
    secret: str | None = field(repr=False)

    async def start(self) -> dict[str, str]:
        endpoint = (await self._discovered())["authorization_endpoint"]
        return {"endpoint": endpoint, "client_id": self.client_id, "scope": self.scopes}

    async def exchange(self, grant: Grant) -> str:
        """Trades the code for a token here, so that the page sends no request to another host."""
        form = grant.model_dump() | {"grant_type": "authorization_code", "client_id": self.client_id}
        form |= {"client_secret": self.secret} if self.secret else {}
        tokens = await self._call("POST", (await self._discovered())["token_endpoint"], data=form)
        if token := tokens.get("id_token" if self.audience == self.client_id else "access_token"):
            return str(token)
        raise UnauthenticatedError(
            f"The identity provider refused the sign-in: {str(tokens.get('error'))[:100]}."
        )

    async def _discovered(self) -> dict[str, Any]:
        found = await self._call("GET", f"{self.issuer.rstrip('/')}/.well-known/openid-configuration")
        if not found.keys() >= {"authorization_endpoint", "token_endpoint"}:
            raise UnavailableError(f"{self.issuer} does not publish its sign-in endpoints.")
        return found

    async def _call(self, method: str, url: str, **options: Any) -> dict[str, Any]:
        try:
            async with httpx.AsyncClient(timeout=10) as http:
                return dict((await http.request(method, url, **options)).json())
        except (httpx.HTTPError, ValueError, TypeError) as error:
            raise UnavailableError(
                f"The identity provider does not answer ({type(error).__name__})."
            ) from None
