"""Defines the routes for SCIM's tokens, and the one that takes all of /scim/v2."""

from fastapi import APIRouter, Request, Response
from pydantic import ValidationError
from scim2_models import Error, SCIMException

from query_api.http.parameters import ScimAdmin
from query_api.http.scim.exchange import Exchange
from query_api.http.scim.replies import SCIM, scim_error
from query_api.scim.log import ScimLog
from query_api.scim.tokens import (
    IssuedScimToken,
    ScimToken,
    ScimTokenList,
    ScimTokenRequest,
    ScimTokens,
    TokenName,
)

_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]


def scim_routes(log: ScimLog) -> APIRouter:
    router, tokens = APIRouter(tags=["scim"]), ScimTokens(log)

    @router.post("/v1/scim/tokens", status_code=201)
    async def issue_scim_token(asker: ScimAdmin, body: ScimTokenRequest) -> IssuedScimToken:
        """Makes a token that is good for `/scim/v2` alone, in this tenant."""
        return await tokens.issue(asker, body)

    @router.get("/v1/scim/tokens")
    async def scim_tokens(asker: ScimAdmin) -> ScimTokenList:
        """Lists the SCIM tokens that have not been revoked, without their secrets."""
        return await tokens.all(asker)

    @router.delete("/v1/scim/tokens/{name}")
    async def revoke_scim_token(asker: ScimAdmin, name: TokenName) -> ScimToken:
        """Revokes a SCIM token, on every replica, from the next request."""
        return await tokens.revoke(asker, name)

    # SCIM describes itself at /Schemas, and its endpoints' names ignore letter case and a last slash.
    @router.api_route(SCIM, methods=_METHODS, include_in_schema=False)
    @router.api_route(SCIM + "/{path:path}", methods=_METHODS, include_in_schema=False)
    async def scim(asker: ScimAdmin, request: Request) -> Response:
        path = request.path_params.get("path", "")
        try:
            return await Exchange(log, asker, request).reply(*path.strip("/").split("/", 1))
        except ValidationError as invalid:
            return scim_error(Error.from_validation_errors(invalid)[0])
        except SCIMException as refusal:
            return scim_error(refusal.to_error())

    return router
