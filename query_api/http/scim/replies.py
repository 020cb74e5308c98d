"""Words replies and errors as SCIM's clients expect them."""

import json

from fastapi import Response
from scim2_models import Error

from query_api.http.problems import problem
from query_api.scim.schema import Json

SCIM = "/scim/v2"

_MEDIA_TYPE = "application/scim+json"


def is_scim(path: str) -> bool:
    return path == SCIM or path.startswith(f"{SCIM}/")


def error_reply(path: str, error: Exception) -> Response:
    """Words an error as the clients of that path expect it."""
    usual = problem(error)
    if not is_scim(path):
        return usual
    reply = scim_error(Error(status=usual.status_code, detail=json.loads(bytes(usual.body))["detail"]))
    reply.headers.update({name: value for name, value in usual.headers.items() if name not in reply.headers})
    return reply


def scim_error(error: Error) -> Response:
    return scim_reply(error.model_dump(), error.status or 400)


def scim_reply(body: Json, status: int = 200) -> Response:
    return Response(json.dumps(body), status, media_type=_MEDIA_TYPE)
