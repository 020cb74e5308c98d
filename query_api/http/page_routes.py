"""The web page, and the two steps of its sign-in that need the server."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from query_api.errors import NotFoundError, UnauthenticatedError
from schemas.errors import UnavailableError

_FILES = Path(__file__).parents[1] / "page"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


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
        """Done here, so that the page sends no request to another host."""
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


def page_routes(oidc: OidcClient | None) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    files = {path.name: path.read_bytes() for path in _FILES.iterdir() if path.suffix in _TYPES}

    @router.get("/")
    async def page() -> Response:
        return await file("index.html")

    @router.get("/page/{name}")
    async def file(name: str) -> Response:
        if name not in files:
            raise NotFoundError("The page has no such file.")
        return Response(files[name], headers=_HEADERS, media_type=_TYPES[Path(name).suffix])

    @router.get("/sign-in")
    async def start() -> dict[str, str]:
        return await oidc.start() if oidc else {}

    @router.post("/sign-in")
    async def finish(grant: Grant, response: Response) -> dict[str, str]:
        if oidc is None:
            raise NotFoundError("This server has no identity provider.")
        response.headers["Cache-Control"] = "no-store"
        return {"token": await oidc.exchange(grant)}

    return router
