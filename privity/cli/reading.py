"""Defines the commands that open one document: its outline, a part of its text, and where that stands."""

from typing import Annotated

import typer

from infra.settings import load_settings
from privity.cli import options
from privity.cli.options import JsonOption, TenantOption, day_of
from privity.client import connect
from privity.terminal.outline import outline_lines
from privity.terminal.output import show
from privity.terminal.replies import box_lines, excerpt_lines

commands = typer.Typer(rich_help_panel="Questions")

Document = Annotated[str, typer.Argument(help="Its id, as a citation gives it.")]
Clause = Annotated[str | None, typer.Option(help="Such as 8.1(a) or Article 33.")]
Start = Annotated[int | None, typer.Option(min=0, help="The first character, as a citation gives it.")]
End = Annotated[int | None, typer.Option(min=0, help="The character after the last.")]
Version = Annotated[int | None, typer.Option(help="Fail unless this is the current one.")]
Revision = Annotated[str | None, typer.Option(help="The citation's or the disclosure's.")]


@commands.command()
def outline(
    document: Document,
    revision: Revision = None,
    user: options.As = None,
    as_of: options.AsOf = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a document's card, its amendments and editions, and what has become of each clause."""
    with connect(load_settings(), tenant, user=user) as client:
        reply = client.outline(document, revision=revision, as_of=day_of(as_of))
    show(as_json, reply, outline_lines(reply))


@commands.command()
def read(
    document: Document,
    clause: Clause = None,
    start: Start = None,
    end: End = None,
    version: Version = None,
    revision: Revision = None,
    user: options.As = None,
    as_of: options.AsOf = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a clause or a range. A span of an earlier revision leads to the same words, or fails."""
    with connect(load_settings(), tenant, user=user) as client:
        reply = client.text(
            document,
            clause=clause,
            start=start,
            end=end,
            version=version,
            revision=revision,
            as_of=day_of(as_of),
        )
    show(as_json, reply, excerpt_lines(reply))


@commands.command()
def places(
    document: Document,
    clause: Clause = None,
    start: Start = None,
    end: End = None,
    version: Version = None,
    revision: Revision = None,
    user: options.As = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show where the words of a clause or a range stand on the file's pages."""
    with connect(load_settings(), tenant, user=user) as client:
        reply = client.places(
            document, clause=clause, start=start, end=end, version=version, revision=revision
        )
    show(as_json, reply, box_lines(reply))
