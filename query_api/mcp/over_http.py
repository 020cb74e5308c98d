"""Serves the tools at /mcp, beside the API that they call."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx
from fastapi import FastAPI
from mcp.server.transport_security import TransportSecuritySettings

from query_api.mcp.tools import mcp_server


@asynccontextmanager
async def mcp_route(app: FastAPI) -> AsyncIterator[None]:
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://privity") as api:
        server = mcp_server(api)
        # Stateless, so that any replica can take any call. Every call needs a bearer token, which a page that
        # rebinds its name to this host does not have, so the host's name need not be known here.
        any_host = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        served = server.streamable_http_app(
            stateless_http=True, json_response=True, transport_security=any_host
        )
        app.router.routes.extend(served.routes)
        async with server.session_manager.run():
            yield
