"""Defines the commands that remove documents."""

import time
from typing import Annotated

import typer

from infra.settings import load_settings
from privity.cli.options import JsonOption, TenantOption, checked
from privity.client import Client, connect
from privity.terminal.output import show, warn
from schemas.errors import PrivityError
from schemas.names import canonical_id

commands = typer.Typer(rich_help_panel="Records")

# A purge waits for Elasticsearch to let go of deleted entries, which it does every 30 s, and to rewrite its files.
_SECONDS = {"delete": 30, "purge": 180}

Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Document ids, as `publish` gave them.")]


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
