"""Defines the commands that start, stop and look at the stack."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from infra.local.stack import LocalStack
from infra.settings import load_settings
from privity.cli.operation_runner import run_operation
from privity.cli.options import JsonOption, TenantOption, settings_with_logs
from privity.terminal.output import show, warn

commands = typer.Typer(rich_help_panel="The stack")


@commands.command()
def demo(
    folder: Annotated[
        Path | None, typer.Argument(exists=True, help="Your own files, in place of ours.")
    ] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Leave the demo's stack running.")] = False,
    question: Annotated[str | None, typer.Option(help="What to ask of your files.")] = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Start a stack of its own, publish, ask, put up a wall, and ask again."""
    from privity.demo.run import run_demo

    run_demo(folder, question, tenant, keep, as_json)


@commands.command()
def up(tenant: TenantOption = None, as_json: JsonOption = False) -> None:
    """Start the local stack in the background, and return when it is ready."""
    from privity.processes import local_stack

    settings = settings_with_logs("command", "error")
    local_stack.up(settings, warn)
    stack = LocalStack(settings.home, settings.cache)
    api = getattr(stack.addresses(), "api", None)
    show(
        as_json,
        {"api": api, "processes": stack.processes()},
        [f"Privity is ready at {api}", "To sign in to the page: privity token USER --link"],
    )


@commands.command()
def down(tenant: TenantOption = None, as_json: JsonOption = False) -> None:
    """Stop the local stack, keeping its data."""
    settings = load_settings()
    stopped = LocalStack(settings.home, settings.cache).down()
    show(as_json, {"stopped": stopped}, ["Stopped. The data is kept." if stopped else "Nothing was running."])


@commands.command()
def status(tenant: TenantOption = None, as_json: JsonOption = False) -> None:
    """Show what runs and what waits, over all tenants. Exits 1 when a part is down."""
    from privity.operations.status import status as look

    found = run_operation(look, timeout=4, logs="critical").model_dump()
    show(as_json, found, _status_lines(found))
    for problem in found["problems"]:
        warn(problem)
    raise typer.Exit(1 if found["problems"] else 0)


def _status_lines(found: dict[str, Any]) -> Iterator[str]:
    for name in (
        "api",
        "kafka",
        "kafka_settings",
        "documents",
        "chunks",
        "chunks_embedded",
        "pending",
        "dead_letters",
    ):
        if found[name] is not None or name != "kafka_settings":
            yield f"{name.replace('_', ' '):16}{'unknown' if found[name] is None else found[name]}"
    yield f"{'processes':16}" + ", ".join(
        f"{name} {pid or 'down'}" for name, pid in found["processes"].items()
    )
