"""Serves the web page, and the two steps of its sign-in that need the server."""

from pathlib import Path

from fastapi import APIRouter, Response

from query_api.auth.sign_in import Grant, OidcClient
from query_api.errors import NotFoundError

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
