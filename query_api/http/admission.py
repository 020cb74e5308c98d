"""Authenticates, rate-limits and bounds a request before any of its body is read."""

import time
import uuid
from dataclasses import dataclass

import structlog
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from infra import background
from query_api.auth.rate_limit import RateLimit
from query_api.auth.scim_tokens import is_scim_token
from query_api.auth.tokens import TokenVerifier
from query_api.errors import TooLargeError, UnauthenticatedError
from query_api.http.problems import problem
from query_api.http.scim.replies import SCIM, error_reply, is_scim
from query_api.metrics import REQUESTS
from schemas.errors import PrivityError
from schemas.model.access import Asker

_ANONYMOUS_BYTES = 16_384
_QUERY_BYTES = 4 * 2**20
_REVIEW_BYTES = 16 * 2**20
_SCIM_BYTES = 16 * 2**20
_BULK_BYTES = 64 * 2**20

log = structlog.get_logger()


@dataclass(frozen=True)
class Admission:
    app: ASGIApp
    verifier: TokenVerifier
    # Asked only under /scim/v2, so that a SCIM token is no token anywhere else.
    scim_verifier: TokenVerifier
    rate_limit: RateLimit
    max_file_bytes: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not (
            scope["path"].startswith(("/v1/", "/mcp")) or is_scim(scope["path"])
        ):
            if scope["type"] == "http" and scope["method"] == "POST":
                # Nobody is known yet, so the body must be small and say so.
                length = Headers(scope=scope).get("content-length")
                if length is None or int(length) > _ANONYMOUS_BYTES:
                    await problem(TooLargeError("The request's body is too large."))(scope, receive, send)
                    return
            await self.app(scope, receive, send)
            return
        trace, started, status = uuid.uuid4().hex, time.perf_counter(), None

        async def stamped(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                # A copy in a browser or a proxy would outlive a revocation.
                MutableHeaders(scope=message).update(
                    {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "X-Request-Id": trace}
                )
            await send(message)

        with structlog.contextvars.bound_contextvars(trace=trace):
            try:
                body = await self._admitted(scope, receive)
                # By area too, or an employee's exports could hold up their own tenant's revocations.
                with background.on_behalf_of((scope["asker"].tenant, *scope["path"].split("/")[:3])):
                    await self.app(scope, body, stamped)
            except Exception as error:
                if not isinstance(error, PrivityError):
                    log.exception("request failed")
                if status is None:
                    await error_reply(scope["path"], error)(scope, receive, stamped)
            # The route's pattern, since a path or a query string can name a document.
            route, elapsed = getattr(scope.get("route"), "path", None), time.perf_counter() - started
            REQUESTS.labels(route or "unknown", status).observe(elapsed)
            log.info(
                "request", method=scope["method"], route=route, status=status, ms=round(elapsed * 1000, 1)
            )

    async def _admitted(self, scope: Scope, receive: Receive) -> Receive:
        headers = Headers(scope=scope)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise UnauthenticatedError("Send a token, as the header `Authorization: Bearer TOKEN`.")
        if is_scim_token(token.strip()) and not is_scim(scope["path"]):
            raise UnauthenticatedError(f"A SCIM token is good only under {SCIM}.")
        verifier = self.scim_verifier if is_scim(scope["path"]) else self.verifier
        asker = scope["asker"] = await verifier.asker(token.strip())
        self.rate_limit.spend(asker)
        most, received = self._most_bytes(asker, scope), 0
        too_large = TooLargeError(f"The request's body is over the limit of {most:,} bytes.")
        if int(headers.get("content-length", 0)) > most:
            raise too_large

        async def bounded() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise too_large
            return message

        return bounded

    def _most_bytes(self, asker: Asker, scope: Scope) -> int:
        if "publisher" in asker.roles and scope["path"].startswith("/v1/documents"):
            # JSON carries a file in base64.
            return self.max_file_bytes if scope["method"] == "PUT" else self.max_file_bytes * 3 // 2
        if "access-admin" in asker.roles and scope["path"] == "/v1/permissions":
            return _BULK_BYTES
        if "access-admin" in asker.roles and is_scim(scope["path"]):
            return _SCIM_BYTES
        return _REVIEW_BYTES if scope["path"] == "/v1/review/workbook" else _QUERY_BYTES
