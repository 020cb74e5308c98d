"""Defines the command that publishes files."""

from pathlib import Path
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
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", exists=True, readable=False)],
    allow: Annotated[list[str] | None, typer.Option(help="`user:ID`, `group:ID` or `everyone`.")] = None,
    matter: Annotated[str | None, typer.Option(help="Puts the documents in this matter.")] = None,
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
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Publish files and folders. Unchanged files are skipped."""
    from privity.publishing.publication import PublishOptions
    from privity.terminal.publishing import publish_paths, report_problems, summary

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
    )
    with connect(settings, tenant, ("publisher", "access-admin")) as client:
        report = publish_paths(client, paths, prefix, options, wait)
    if not allow and matter is None and report.new and report.having("pending", "indexed"):
        report.notes.append(
            "Nobody can read the new documents yet, unless granted before. Use --allow, --matter or `privity grant`."
        )
    for line in report_problems(report):
        warn(line)
    show(as_json, report.model_dump(), [summary(report)])
    raise typer.Exit(
        1 if report.having("failed") or len(report.having("skipped")) == len(report.files) else 0
    )
