"""Defines the commands for the tokens with which identity providers use SCIM."""

from typing import Annotated

import typer

from infra.settings import load_settings
from privity.cli.options import JsonOption, TenantOption
from privity.client import Client, connect
from privity.terminal.output import show, table, warn

commands = typer.Typer(rich_help_panel="Permissions")
scim = typer.Typer(help="Let an identity provider push users and groups.", no_args_is_help=True)
commands.add_typer(scim, name="scim", rich_help_panel="Permissions")

Name = Annotated[str, typer.Argument(help="The token's name, such as `entra`.")]


@scim.command()
def token(
    name: Name,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="When it stops working.")] = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print a new token that is good for SCIM alone, and lasts until it is revoked."""
    with _as_administrator(tenant) as client:
        issued = client.issue_scim_token(name, until=until)
        warn(f"Give your provider this token and {client.url.rstrip('/')}/scim/v2. It is not shown again.")
    show(as_json, issued, [issued["token"]])


@scim.command()
def tokens(tenant: TenantOption = None, as_json: JsonOption = False) -> None:
    """List the SCIM tokens that have not been revoked."""
    with _as_administrator(tenant) as client:
        reply = client.scim_tokens()
    rows = [(each["name"], each["issued"], each["issued_by"], each["until"]) for each in reply["tokens"]]
    show(as_json, reply, table(("name", "issued", "by", "until"), rows) or ["There is no SCIM token."])


@scim.command()
def revoke(name: Name, tenant: TenantOption = None, as_json: JsonOption = False) -> None:
    """Revoke a SCIM token. The users and groups that it made stay."""
    with _as_administrator(tenant) as client:
        revoked = client.revoke_scim_token(name)
    show(as_json, revoked, [f"The SCIM token {revoked['name']} is refused from now on."])


def _as_administrator(tenant: str | None) -> Client:
    return connect(load_settings(), tenant, ["access-admin"])
