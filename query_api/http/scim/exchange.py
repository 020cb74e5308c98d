"""Takes one request under /scim/v2 to the endpoint that it names."""

from collections.abc import Callable
from dataclasses import dataclass

from fastapi import Request, Response
from pydantic_core import from_json
from scim2_models import (
    InvalidFilterException,
    InvalidSyntaxException,
    NotFoundException,
    NotImplementedException,
)
from starlette.exceptions import HTTPException

from infra import background
from processors.access.provisioned import Provisioned
from query_api.http.scim.replies import SCIM, scim_reply
from query_api.scim import schema
from query_api.scim.log import ScimLog
from query_api.scim.provisioning import Provisioning
from query_api.scim.reading import Reading, response_parameters
from query_api.scim.schema import GROUP, USER, Json, Kind
from schemas.model.access import Asker

_KINDS = {"users": USER, "groups": GROUP}
_CATALOGS = {"resourcetypes": schema.resource_types, "schemas": schema.schemas}


@dataclass(frozen=True)
class Exchange:
    log: ScimLog
    asker: Asker
    request: Request

    async def reply(self, endpoint: str, rest: str = "") -> Response:
        endpoint, query = endpoint.lower(), dict(self.request.query_params)
        kinds = [_KINDS[endpoint]] if endpoint in _KINDS else [USER, GROUP]
        if (endpoint, rest) == (".search", "") or (endpoint in _KINDS and rest == ".search"):
            self._only("POST")
            return await self._search(kinds, await self._body())
        if endpoint in _KINDS and rest:
            return await self._resource(kinds[0], rest, query)
        if endpoint in _KINDS and self._only("GET", "POST") == "POST":
            asked = response_parameters(query)
            scim_id = await Provisioning(self.log).create(self.asker, kinds[0], await self._body())
            reply = await self._read(lambda reading: reading.one(kinds[0], scim_id, asked), 201)
            reply.headers["Location"] = kinds[0].location(self._base, scim_id)
            return reply
        if endpoint in ("", *_KINDS):
            self._only("GET")
            return await self._search(kinds, query)
        return scim_reply(self._discovery(endpoint, rest))

    async def _resource(self, kind: Kind, scim_id: str, query: Json) -> Response:
        method, provisioning = self._only("GET", "PUT", "PATCH", "DELETE"), Provisioning(self.log)
        if method == "DELETE":
            await provisioning.delete(self.asker, kind, scim_id)
            return Response(status_code=204)
        asked = response_parameters(query)
        if method == "GET":
            await self.log.read(self.asker)
        else:
            await provisioning.change(self.asker, kind, scim_id, await self._body(), method == "PATCH")
        # Providers change a large group one member at a time, and do not read the reply.
        if method == "PATCH" and kind is GROUP and not (asked.attributes or asked.excluded_attributes):
            return Response(status_code=204)
        return await self._read(lambda reading: reading.one(kind, scim_id, asked))

    async def _search(self, kinds: list[Kind], given: Json) -> Response:
        await self.log.read(self.asker)
        # Or a few filters that read every user would hold up a deactivation.
        with background.on_behalf_of((self.asker.tenant, "SCIM searches")):
            try:
                return await self._read(lambda reading: reading.search(kinds, given))
            except UnicodeEncodeError:
                raise InvalidFilterException(detail="The filter holds half of a surrogate pair.") from None

    def _discovery(self, endpoint: str, rest: str) -> Json:
        if endpoint in ("bulk", "me"):
            raise NotImplementedException(detail="Privity has neither /Bulk nor /Me.")
        if endpoint in ("serviceproviderconfig", "serviceproviderconfigs") and not rest:
            self._only("GET")
            return schema.configuration(self._base)
        if endpoint in _CATALOGS:
            self._only("GET")
            catalog = _CATALOGS[endpoint](self._base)
            if not rest:
                return schema.listed(catalog, len(catalog))
            for each in catalog:
                if each["id"].lower() == rest.lower():
                    return each
        raise NotFoundException(detail="There is no such SCIM endpoint, resource type or schema.")

    async def _read(self, read: Callable[[Reading], Json], status: int = 200) -> Response:
        reading = Reading(Provisioned(self.log.barrier.view, self.asker.tenant), self._base)
        return await background.run(lambda: scim_reply(read(reading), status))

    async def _body(self) -> Json:
        sent = await self.request.body()
        try:
            body = await background.run(
                lambda: from_json(sent.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
            )
        except ValueError as error:
            raise InvalidSyntaxException(detail=f"The body is not JSON: {error}.") from None
        if not isinstance(body, dict):
            raise InvalidSyntaxException(detail="The body must be a JSON object.")
        return body

    def _only(self, *methods: str) -> str:
        if self.request.method not in methods:
            raise HTTPException(405, headers={"Allow": ", ".join(methods)})
        return self.request.method

    @property
    def _base(self) -> str:
        return str(self.request.base_url).rstrip("/") + SCIM
