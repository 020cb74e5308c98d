"""Defines `privity dlq`, the commands for dead letters."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from privity.cli.operation_runner import run_operation
from privity.cli.options import JsonOption, TenantOption
from privity.terminal.output import counted, show, table, warn
from schemas.errors import PrivityError, UnavailableError

if TYPE_CHECKING:
    from privity.wiring.connections import Connections

commands = typer.Typer()
dlq = typer.Typer(help="The events that a stage could not process, over all tenants.", no_args_is_help=True)
commands.add_typer(dlq, name="dlq", rich_help_panel="Operations")

Ids = Annotated[list[str] | None, typer.Argument(metavar="ID...", help="As `dlq list` gives them.")]
All = Annotated[bool, typer.Option("--all", help="Every dead letter.")]


@dlq.command("list")
def list_dead_letters(tenant: TenantOption = None, as_json: JsonOption = False) -> None:
    """List each event that is still dead, with its cause."""
    from privity.operations import dead_letters

    found = run_operation(lambda connections: dead_letters.select(connections, None, tenant))
    lines = table(("id", "key", "cause"), [(each.id, each.key, each.cause) for each in found])
    show(
        as_json,
        [{"id": each.id} | each.model_dump() for each in found],
        lines or ["There are no dead letters."],
    )


@dlq.command("show")
def show_dead_letter(
    id_: Annotated[str, typer.Argument(metavar="ID")],
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show one dead letter and its event, without the document's body."""
    from privity.operations import dead_letters

    async def run(connections: "Connections") -> dict[str, Any]:
        (letter,) = await dead_letters.select(connections, [id_], tenant)
        return (
            {"id": letter.id}
            | letter.model_dump()
            | {"event": await dead_letters.event_of(connections, letter)}
        )

    found = run_operation(run)
    show(as_json, found, table(("field", "value"), found.items()))


@dlq.command()
def retry(
    ids: Ids = None, every: All = False, tenant: TenantOption = None, as_json: JsonOption = False
) -> None:
    """Send events through their stage again, once the cause is mended."""
    _settle("retried", ids, every, tenant, as_json)


@dlq.command()
def dismiss(
    ids: Ids = None, every: All = False, tenant: TenantOption = None, as_json: JsonOption = False
) -> None:
    """Give events up. For a permission event, this reopens what it closed."""
    _settle("dismissed", ids, every, tenant, as_json)


def _settle(
    state: Literal["retried", "dismissed"],
    ids: list[str] | None,
    every: bool,
    tenant: str | None,
    as_json: bool,
) -> None:
    from privity.operations import dead_letters

    if bool(ids) == every:
        raise typer.BadParameter("Give ids, or --all.")

    async def run(connections: "Connections") -> tuple[list[str], list[str]]:
        done, refusals = [], []
        chosen = await dead_letters.select(connections, ids or None, tenant)
        if state == "dismissed":
            await dead_letters.reopen(connections, chosen)
        for letter in chosen:
            try:
                await (dead_letters.retry if state == "retried" else dead_letters.dismiss)(
                    connections, letter
                )
            except UnavailableError:
                raise
            except PrivityError as error:
                refusals.append(str(error))
            else:
                done.append(letter.id)
                if letter.topic == "permission-changes":
                    warn(
                        f"{letter.id} ({letter.key or 'no key'}) closes nothing now. "
                        "If it took access away, send that again."
                    )
        return done, refusals

    done, refusals = run_operation(run)
    for refusal in refusals:
        warn(refusal)
    show(
        as_json,
        {state: done, "refused": refusals},
        [f"{state.capitalize()} {counted(len(done), 'dead letter')}."],
    )
    raise typer.Exit(1 if refusals else 0)
