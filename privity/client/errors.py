"""Defines what the client raises when the API refuses a request. Each is a `PrivityError`."""

from collections.abc import Mapping
from typing import Any

import httpx

from schemas.errors import NeedsOperatorError, PrivityError, UnavailableError


class ApiError(PrivityError):
    """Carries a reply's HTTP status, the server's words, and the id under which its log has the request."""

    def __init__(self, detail: str, status: int, request_id: str | None = None) -> None:
        super().__init__(detail, status, request_id)
        self.detail, self.status, self.request_id = detail, status, request_id

    def __str__(self) -> str:
        return self.detail


class UnauthenticatedError(ApiError):
    """Means that the token is missing, expired or not trusted: a 401."""


class ForbiddenError(ApiError):
    """Means that the token lacks a role: a 403."""


class NotFoundError(ApiError):
    """Means that there is no such thing among those that you may read: a 404."""


class ConflictError(ApiError):
    """Means that the request does not fit how things stand now, as with an outdated version: a 409."""


class InvalidError(ApiError):
    """Means that the request is too large or makes no sense: a 400, 413 or 422."""


class BusyError(ApiError, UnavailableError):
    """Means that the API cannot serve the request now, and that repeating it may work: a 429, 502, 503 or 504."""


class StoppedError(ApiError, NeedsOperatorError):
    """Means that the API will answer 503 until an operator has done what the message says."""


_BY_STATUS: dict[int, type[ApiError]] = {
    401: UnauthenticatedError,
    403: ForbiddenError,
    404: NotFoundError,
    409: ConflictError,
    **dict.fromkeys((400, 413, 422), InvalidError),
    **dict.fromkeys((429, 502, 503, 504), BusyError),
}


def error_from(reply: httpx.Response, problem: Mapping[str, Any] | None = None) -> ApiError:
    """Returns the error that a reply reports, or that a problem in its stream does."""
    if problem is None:
        problem = reply.json() if reply.headers.get("content-type") == "application/problem+json" else {}
    status = problem.get("status", reply.status_code)
    is_stopped = problem.get("type") == NeedsOperatorError.problem_type
    kind = StoppedError if is_stopped else _BY_STATUS.get(status, ApiError)
    detail = problem.get("detail", f"{reply.url} answered {status}.")
    return kind(detail, status, reply.headers.get("x-request-id"))
