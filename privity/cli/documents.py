"""Defines the command that publishes files."""

import os
from typing import Annotated

import typer

from infra.settings import load_settings
from privity.cli.options import JsonOption, TenantOption, checked
from privity.client import connect
from privity.terminal.output import show, warn
from privity.wiring.parsing import parse_limits
from schemas.events.documents import Metadata
from schemas.names import canonical_id, canonical_principal

commands = typer.Typer(rich_help_panel="Documents")


@commands.command()
def publish(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="A file, a folder or `s3://bucket/prefix`.")
    ],
    allow: Annotated[list[str] | None, typer.Option(help="`user:ID`, `group:ID` or `everyone`.")] = None,
    matter: Annotated[str | None, typer.Option(help="Puts the documents in this matter.")] = None,
    subfolder_matters: Annotated[
        bool,
        typer.Option(
            "--subfolder-matters", help="Puts each subfolder's documents in the matter of its name."
        ),
    ] = False,
    collection: Annotated[str | None, typer.Option(help="For the filter `collections`.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="For the filter `tags`.")] = None,
    source: Annotated[str | None, typer.Option(help="For the filter `sources`.")] = None,
    owner: Annotated[str | None, typer.Option(help="For the scope `mine`. It grants nothing.")] = None,
    relation: Annotated[
        list[str] | None,
        typer.Option(
            help="Such as `amends:ID`, or `none`. It replaces the links read from the text, until `auto`."
        ),
    ] = None,
    prefix: Annotated[str | None, typer.Option(help="Replaces the folder's name in the ids.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite ids published from elsewhere.")
    ] = False,
    wait: Annotated[bool, typer.Option("--wait", help="Return when all are searchable.")] = False,
    sync: Annotated[
        bool, typer.Option("--sync", help="Also delete the documents whose files are gone.")
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Sync, and go on doing so as files change.")] = False,
    interval: Annotated[
        float,
        typer.Option(min=1, metavar="SECONDS", help="With `--watch`, the least time between full passes."),
    ] = 30,
    confirm_deletes: Annotated[
        int, typer.Option(min=0, metavar="COUNT", help="Delete up to this many that a sync held back.")
    ] = 0,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Publish files and folders. Unchanged files are skipped."""
    from privity.publishing.options import PublishOptions, SyncOptions
    from privity.terminal.publishing import publish_paths, report_problems, summary, watch_paths

    sync |= watch
    _check(paths, sync, confirm_deletes)
    settings, relations = (
        load_settings(),
        {"": None, "auto": None, "none": []}.get(" ".join(relation or ()), relation),
    )
    options = PublishOptions(
        [checked(canonical_principal, principal) for principal in allow or ()],
        None if matter is None else checked(canonical_id, matter.removeprefix("matter:")),
        checked(
            Metadata,
            collection=collection,
            tags=tuple(tag or ()),
            source=source,
            owner=owner,
            relations=relations,
        ),
        replace,
        parse_limits(settings),
        keeps_relations=not relation,
        subfolder_matters=subfolder_matters,
        sync=SyncOptions(settings.home / "folders", confirm_deletes) if sync else None,
    )
    with connect(settings, tenant, ("publisher", "access-admin")) as client:
        if watch:
            watch_paths(client, paths, prefix, options, interval, as_json)
            return
        report = publish_paths(client, paths, prefix, options, wait)
    for line in report_problems(report):
        warn(line)
    show(as_json, report.model_dump(), [summary(report)])
    has_nothing = not sync and len(report.having("skipped")) == len(report.files)
    is_behind = report.not_deleted or report.having("failed") or (wait and report.having("waiting"))
    raise typer.Exit(1 if is_behind or has_nothing else 0)


def _check(paths: list[str], sync: bool, confirm_deletes: int) -> None:
    from privity.publishing.storage import is_url

    if confirm_deletes and not sync:
        raise typer.BadParameter("--confirm-deletes goes with --sync or --watch.")
    for path in (each for each in paths if not is_url(each)):
        if not path:
            raise typer.BadParameter("A path is empty. For this folder, write a dot.")
        if sync and os.path.isfile(path):  # noqa: PTH113 - `Path` raises for a share that has failed.
            raise typer.BadParameter(f"{path} is a file, and --sync and --watch take folders.")
        # For a sync, a missing folder is a share that is away.
        if not sync and not os.path.exists(path):  # noqa: PTH110
            raise typer.BadParameter(f"Path {path!r} does not exist.")
