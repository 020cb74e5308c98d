"""Defines the commands that publish and remove documents."""

import time
from pathlib import Path
from typing import Annotated

import typer

from infra.settings import load_settings
from privity.cli.options import JsonOption, TenantOption, checked
from privity.client import Client, connect
from privity.terminal.output import show, warn
from privity.wiring.parsing import parse_limits
from schemas.errors import PrivityError
from schemas.events.documents import Metadata
from schemas.names import canonical_id, canonical_principal

commands = typer.Typer(rich_help_panel="Documents")

# A purge waits for Elasticsearch to let go of deleted entries, which it does every 30 s, and to rewrite its files.
_SECONDS = {"delete": 30, "purge": 180}

Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Document ids, as `publish` gave them.")]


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


@commands.command()
def delete(ids: Ids, tenant: TenantOption = None, as_json: JsonOption = False) -> None:
    """Remove documents from search. Their permissions stay."""
    _remove("delete", ids, tenant, as_json)


@commands.command()
def purge(ids: Ids, tenant: TenantOption = None, as_json: JsonOption = False) -> None:
    """Remove documents, and erase the content of every version."""
    _remove("purge", ids, tenant, as_json)


def _remove(op: str, ids: list[str], tenant: str | None, as_json: bool) -> None:
    documents = [checked(canonical_id, id_.removeprefix("document:")) for id_ in dict.fromkeys(ids)]
    with connect(load_settings(), tenant, ["publisher"]) as client:
        # Sent for unknown ids too, whose upsert may still be on its way.
        reply = client.post("/v1/documents", {"events": [{"document": name, "op": op} for name in documents]})
        deadline = time.monotonic() + _SECONDS[op]
        for event in reply["events"]:
            while event["state"] == "pending":
                if event["cause"]:
                    raise PrivityError(
                        f"{event['document']} is out of search, but not erased. {event['cause']} "
                        "Privity keeps trying, and `privity status` shows when it is done."
                    )
                if time.monotonic() > deadline:
                    raise PrivityError(f"The {op} is accepted, but not yet in effect. See `privity status`.")
                known = client.get("/v1/ingest", document=event["document"])["events"]
                event.update(next((each for each in known if each["event_id"] == event["event_id"]), {}))
                time.sleep(0.1 if event["state"] == "pending" else 0)
        unknown = [name for name in documents if not _was_published(client, name)]
    for name in unknown:
        warn(f"{name} has never been published. Check its spelling.")
    named, former = reply["events"][: len(documents)], reply["events"][len(documents) :]
    renamed = [each for each in named if each["renamed_to"]]
    for each in renamed:
        present = " and ".join(each["renamed_to"])
        warn(f"{each['document']} was renamed, and goes on as {present}. {op.capitalize()} that too.")
    lines = [f"{each['document']}: {each['state']}" for each in named if each["document"] not in unknown]
    lines += (f"{each['document']}: purged as it was before its file was renamed" for each in former)
    show(as_json, reply, lines)
    # A script that carries out an order to destroy must not take a typo, or a former name, for success.
    raise typer.Exit(1 if (unknown or renamed) and op == "purge" else 0)


def _was_published(client: Client, document: str) -> bool:
    """Returns whether it has an upsert. The removals of a mistyped id do not count, or a second try would pass."""
    return any(event["op"] == "upsert" for event in client.get("/v1/ingest", document=document)["events"])
