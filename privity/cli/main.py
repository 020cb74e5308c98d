"""Assembles the `privity` command. Each command imports what it needs when it runs, so that all start quickly."""

import contextlib
import io
import os
import sys
import traceback

import typer

from privity.cli import (
    dead_letters,
    documents,
    evaluation,
    operations,
    processes,
    questions,
    reading,
    register,
    stack,
)
from privity.cli.access import audit, permissions, records, scim
from privity.cli.reviews import playbooks, saved
from privity.terminal.output import warn
from schemas.errors import PrivityError

app = typer.Typer(
    name="privity",
    help="Cited answers over a firm's documents, where a revoked permission holds from the next request.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
for group in (
    stack,
    documents,
    records,
    permissions,
    scim,
    audit,
    questions,
    reading,
    register,
    saved,
    playbooks,
    evaluation,
    operations,
    dead_letters,
    processes,
):
    for command in group.commands.registered_commands:
        command.rich_help_panel = group.commands.info.rich_help_panel
    app.add_typer(group.commands)


def main() -> None:
    # A terminal that is not UTF-8 gets a stand-in for a character, and not a traceback.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    status: object = 0
    try:
        app()
    except SystemExit as ending:
        status = ending.code or 0
    except PrivityError as error:
        warn(str(error))
        status = 1
    except Exception:
        traceback.print_exc()
        status = 1
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(BrokenPipeError):
            stream.flush()
    # The threads of gRPC and librdkafka can crash in an interpreter that is shutting down, so it never does.
    os._exit(status if isinstance(status, int) else 1)
