"""Words every error as RFC 9457 problem details."""

import json
import math
from http import HTTPStatus

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from query_api.errors import OverloadError, RefusalError, UnauthenticatedError
from schemas.errors import InvalidRequestError, NeedsOperatorError, UnavailableError

HANDLED = (InvalidRequestError, UnavailableError, RequestValidationError, HTTPException)


def problem(error: Exception) -> Response:
    status, detail, headers = 500, "Something unexpected failed. The server's log has the cause.", {}
    if isinstance(error, InvalidRequestError):
        status, detail = error.status if isinstance(error, RefusalError) else 422, str(error)
    elif isinstance(error, UnavailableError):
        status, detail, headers = 503, str(error), {"Retry-After": "1"}
    elif isinstance(error, RequestValidationError):
        status, detail = 422, _invalid(error)
    elif isinstance(error, HTTPException):
        if isinstance(error.__cause__, RefusalError):  # FastAPI wraps what is raised while it reads a body.
            return problem(error.__cause__)
        status, detail, headers = error.status_code, error.detail, dict(error.headers or {})
    if isinstance(error, OverloadError):
        headers = {"Retry-After": str(math.ceil(error.retry_seconds))}
    elif isinstance(error, UnauthenticatedError):
        headers = {"WWW-Authenticate": "Bearer"}
    kind = error.problem_type if isinstance(error, NeedsOperatorError) else "about:blank"
    body = {"type": kind, "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return Response(json.dumps(body), status, headers, "application/problem+json")


def _invalid(error: RequestValidationError) -> str:
    problems = []
    for each in error.errors()[:5]:
        path = each["loc"][1:] or each["loc"]
        place = "body" if each["type"] == "json_invalid" else ".".join(map(str, path))
        if path[0] == "events" and len(path) > 1 and isinstance(event := error.body["events"][path[1]], dict):
            place += f" ({str(event.get('document') or event.get('event_id') or 'unnamed')[:200]})"
        problems.append(f"{place}: {each['msg'].removeprefix('Value error, ')}")
    return "; ".join(problems)
