"""Defines the commands that run one part in the foreground."""

import asyncio
from typing import Annotated

import typer

from infra.loopback import LOOPBACK
from privity.cli.options import As, JsonOption, TenantOption, settings_with_logs
from schemas.stages import StageName

commands = typer.Typer(rich_help_panel="Processes")

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=1, max=65535)]


@commands.command()
def worker(
    stage: StageName,
    host: Host = LOOPBACK,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Serves /healthz and /metrics here.")
    ] = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run one stage of the pipeline, for all tenants."""
    from privity.processes.worker import run_stage

    asyncio.run(run_stage(settings_with_logs(stage), stage, host, port))


@commands.command()
def serve(
    host: Host = LOOPBACK, port: Port = 8420, tenant: TenantOption = None, as_json: JsonOption = False
) -> None:
    """Run one replica of the query API, for all tenants."""
    import uvloop

    from privity.processes import server

    uvloop.run(server.serve(settings_with_logs("api"), host, port))


@commands.command()
def models(
    host: Host = LOOPBACK, port: Port = 8421, tenant: TenantOption = None, as_json: JsonOption = False
) -> None:
    """Run the query embedder and the reranker as a service, for replicas with `PRIVITY_MODELS_URL`."""
    import uvloop

    from privity.processes import server

    uvloop.run(server.serve_models(settings_with_logs("models"), host, port))


@commands.command()
def mcp(user: As = None, tenant: TenantOption = None, as_json: JsonOption = False) -> None:
    """Serve an agent's tools over standard input and output, as the token's user."""
    import httpx

    from privity.client import connect
    from query_api.mcp.tools import mcp_server

    with connect(settings_with_logs("mcp", "warning"), tenant, user=user) as client:
        http = client.http
        api = httpx.AsyncClient(
            base_url=http.base_url, auth=http.auth, timeout=http.timeout, trust_env=http.trust_env
        )
    mcp_server(api).run("stdio")
