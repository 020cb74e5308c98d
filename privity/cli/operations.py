"""Defines the commands that replay, rebuild and check."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from privity.cli.operation_runner import run_operation
from privity.cli.options import JsonOption, TenantOption, checked
from privity.terminal.output import counted, progress, say, show, table, warn
from schemas.stages import StageName
from schemas.times import parse_moment

if TYPE_CHECKING:
    from privity.wiring.connections import Connections

commands = typer.Typer(rich_help_panel="Operations")

Wait = Annotated[bool, typer.Option("--wait", help="Also wait until nothing is pending.")]


@commands.command()
def replay(
    stage: StageName,
    start: Annotated[
        str, typer.Option("--from", help="`beginning`, a time, or an offset for every partition.")
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be replayed.")] = False,
    wait: Wait = False,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run a stage again over past events, for all tenants, while the stack serves."""
    from privity.operations import replay
    from topics.backlog import wait_until_drained

    since = 0 if start == "beginning" else checked(parse_moment, start)

    async def run(connections: "Connections") -> list[replay.ReplayRange]:
        todo = await replay.replay_ranges(connections.admin, stage, since)
        if not dry_run:
            with progress("Replaying", sum(len(each.offsets) for each in todo)) as advance:
                await replay.replay(connections, stage, todo, advance)
            if wait:
                await wait_until_drained(connections.admin)
        return todo

    columns = ("lane", "topic", "partition", "first", "last")
    todo = run_operation(run)
    rows = [(s.lane.name, s.lane.topic.name, s.partition, s.offsets[0], s.offsets[-1]) for s in todo]
    events = sum(len(each.offsets) for each in todo)
    report = {
        "events": events,
        "dry_run": dry_run,
        "ranges": [dict(zip(columns, row, strict=True)) for row in rows],
    }
    show(
        as_json,
        report,
        [*table(columns, rows), f"{'Would replay' if dry_run else 'Replayed'} {counted(events, 'event')}."],
    )


@commands.command()
def doctor(
    repair: Annotated[
        bool, typer.Option("--repair", help="Mend topic settings and drift, and accept the blob store.")
    ] = False,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check the processes, the topics, the model, and the stores against the manifests. Exits 1 on a fault."""
    from privity.operations.doctor import run_checks

    checks = run_operation(lambda connections: run_checks(connections, repair), timeout=30, logs="critical")
    healthy = not any(problem.state == "failed" for check in checks for problem in check.problems)
    rows: list[tuple[str, str, str]] = []
    for check in checks:
        rows += [(check.name, each.state, each.detail) for each in check.problems] or [(check.name, "ok", "")]
    show(
        as_json,
        {"healthy": healthy, "checks": [each.model_dump() for each in checks]},
        table(("check", "state", "detail"), rows),
    )
    raise typer.Exit(0 if healthy else 1)


@commands.command()
def rebuild(
    wait: Wait = False,
    rollback: Annotated[
        bool, typer.Option("--rollback", help="Catch the previous indexes up, and switch back.")
    ] = False,
    drop_previous: Annotated[
        bool, typer.Option("--drop-previous", help="Only drop the previous indexes.")
    ] = False,
    adopt: Annotated[
        bool,
        typer.Option(
            "--adopt-permission-log",
            help="Accept a permission topic that was restored or made again, and list what it lost.",
        ),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="With --adopt-permission-log, only list what the topic lost.")
    ] = False,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make the indexes again from the logs, for all tenants, while queries go on."""
    from privity.operations import adopt_permission_log
    from privity.operations.rebuild import switchover
    from topics.backlog import wait_until_drained

    if drop_previous and (rollback or adopt):
        raise typer.BadParameter("--drop-previous goes alone.")
    if dry_run and not adopt:
        raise typer.BadParameter("--dry-run goes with --adopt-permission-log.")

    lost: list[dict[str, Any]] = []

    def tell(events: list[adopt_permission_log.LostEvent]) -> None:
        lost.extend(each.model_dump(mode="json") for each in events)
        for line in _lost_lines(lost):
            (warn if as_json else say)(line)

    async def run(connections: "Connections") -> str:
        if drop_previous:
            await switchover.drop_standby(connections.stores)
            return (await connections.stores.catalog()).live.name
        if adopt:
            await adopt_permission_log.adopt(connections, tell)
        live = await switchover.rebuild(connections, warn, rollback)
        if wait:
            await wait_until_drained(connections.admin)
        return live.name

    async def look(connections: "Connections") -> None:
        tell(await adopt_permission_log.lost_events(connections, await connections.stores.find_catalog()))

    if dry_run:
        run_operation(look)
        show(as_json, {"lost": lost}, ["Nothing was changed."])
        return
    name = run_operation(run)
    show(as_json, {"generation": name} | ({"lost": lost} if adopt else {}), [f"The live indexes are {name}."])


def _lost_lines(lost: list[dict[str, Any]]) -> list[str]:
    if not lost:
        return ["No view or snapshot here knows of a lost event that took access away."]
    columns = ("time", "tenant", "op", "target", "detail", "actor", "reason", "sent again")
    rows = [each | {"sent again": "yes" * each["sent_again"]} for each in lost]
    heading = (
        f"The log has lost {counted(len(lost), 'event')} that may have taken access away. Send them again:"
    )
    return [heading, *table(columns, ([row[name] for name in columns] for row in rows))]


@commands.command("check-gpu")
def check_gpu(tenant: TenantOption = None, as_json: JsonOption = False) -> None:
    """Run the models on the GPU and on the CPU, compare their results, and time them. Exits 1 if they differ."""
    from infra.settings import load_settings
    from privity.operations.gpu import compare_devices

    found = compare_devices(load_settings())
    show(as_json, found.model_dump(), [f"{name.replace('_', ' ')}: {value}" for name, value in found])
    raise typer.Exit(0 if found.agrees else 1)
