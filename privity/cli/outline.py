"""Defines `privity outline`, which shows a document's family and its sections."""

from typing import Annotated

import typer

from infra.settings import load_settings
from privity.cli import options
from privity.cli.options import JsonOption, TenantOption, day_of
from privity.client import connect
from privity.terminal.outline import outline_lines
from privity.terminal.output import show

commands = typer.Typer(rich_help_panel="Questions")


@commands.command()
def outline(
    document: Annotated[str, typer.Argument(help="Its id, as a citation gives it.")],
    user: options.As = None,
    as_of: options.AsOf = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a document's card, its amendments and editions, and what has become of each clause."""
    with connect(load_settings(), tenant, user=user) as client:
        reply = client.get("/v1/outline", document=document, as_of=day_of(as_of))
    show(as_json, reply, outline_lines(reply))
