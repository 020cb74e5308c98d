"""Calls the HTTP API, for the commands and for a firm's own programs. Start with `Client`.

`make client` writes `routes/` and `types/` from the OpenAPI document, and `transport.py` sends the requests.
"""

from privity.client.connecting import connect, sign_in_link
from privity.client.errors import (
    ApiError,
    BusyError,
    ConflictError,
    ForbiddenError,
    InvalidError,
    NotFoundError,
    StoppedError,
    UnauthenticatedError,
    error_from,
)
from privity.client.repeating import pages, with_retries
from privity.client.routes import Client
from privity.client.transport import File, Json, without_nones
from schemas.errors import PrivityError, UnavailableError

__all__ = [
    "ApiError",
    "BusyError",
    "Client",
    "ConflictError",
    "File",
    "ForbiddenError",
    "InvalidError",
    "Json",
    "NotFoundError",
    "PrivityError",
    "StoppedError",
    "UnauthenticatedError",
    "UnavailableError",
    "connect",
    "error_from",
    "pages",
    "sign_in_link",
    "with_retries",
    "without_nones",
]
