"""Defines the commands that remove documents, and those that keep them under a legal hold."""

import time
import uuid
from typing import Annotated, Literal

import typer

from infra.settings import load_settings
from privity.cli.options import CsvOption, JsonOption, TenantOption, checked
from privity.client import Client, connect
from privity.client.types import Ingest, PermissionSubmission
from privity.terminal.output import counted, show, show_table, warn
from processors.audit.legal_holds import LegalHolds
from schemas.errors import PrivityError
from schemas.events.permissions import NEVER_SEEN, HoldOp
from schemas.names import canonical_id, canonical_name

commands = typer.Typer(rich_help_panel="Records")

Removal = Literal["delete", "purge"]

# A purge waits for Elasticsearch to let go of deleted entries, which it does every 30 s, and to rewrite its files.
_SECONDS: dict[Removal, int] = {"delete": 30, "purge": 180}
_MOST_LISTED = 20


def _given(reason: str) -> str:
    if not reason.strip():
        raise typer.BadParameter("It cannot be blank.")
    return reason


def _resource(name: str | None) -> str | None:
    return None if name is None else checked(canonical_name, name, ("document", "matter"))


Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Document ids, as `publish` gave them.")]
Resource = Annotated[str, typer.Argument(help="`document:ID` or `matter:ID`.", callback=_resource)]
Reason = Annotated[str, typer.Option(help="Kept in the log, for auditors.", callback=_given)]
Case = Annotated[str | None, typer.Option(help="Tells several holds on one resource apart.")]


@commands.command()
def delete(ids: Ids, tenant: TenantOption = None, as_json: JsonOption = False) -> None:
    """Remove documents from search. Their permissions stay."""
    documents = _documents(ids)
    with connect(load_settings(), tenant, ["publisher"]) as client:
        _remove(client, "delete", documents, None, as_json)


@commands.command()
def purge(
    ids: Ids,
    reason: Reason,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove documents, and erase the content of every version for good."""
    documents = _documents(ids)
    with connect(load_settings(), tenant, ["records-admin"]) as client:
        if not yes:
            _confirm(client, documents)
        _remove(client, "purge", documents, reason, as_json)


@commands.command()
def hold(
    resource: Resource,
    reason: Reason,
    case: Case = None,
    new: Annotated[
        bool, typer.Option("--new", help="The name is right, though it is not known yet.")
    ] = False,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Put a document or a matter under a legal hold, so that nothing of it is erased."""
    with connect(load_settings(), tenant, ["records-admin"]) as client:
        reply = client.change_permissions([_event("hold", resource, reason, case)])
    for note in (note for note in reply["notes"] if not (new and NEVER_SEEN in note)):
        warn(note)
    show(as_json, reply, [f"Held from offset {reply['offset']} of the permission log."])
    if reply["unknown"] and not new:
        raise PrivityError(
            "It is held as typed, so it may have missed. Run it again with the right name, or --new."
        )


@commands.command()
def release(
    resource: Resource,
    reason: Reason,
    case: Case = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Lift the legal hold that has this case, or the one that has none."""
    event = _event("release", resource, reason, case)
    with connect(load_settings(), tenant, ["records-admin"]) as client:
        in_force = client.holds(resource=resource)["holds"]
        if not any((each["resource"], each["case"]) == (resource, event["case"]) for each in in_force):
            for each in in_force:
                warn(f"It is covered by the hold on {each['resource']} {_of_case(each['case'])}.")
            raise PrivityError(f"There is no hold on {resource} {_of_case(case)}, so nothing was released.")
        reply = client.change_permissions([event])
    for note in reply["notes"]:
        warn(note)
    show(as_json, reply, [f"Released from offset {reply['offset']} of the permission log."])


@commands.command()
def holds(
    resource: Annotated[
        str | None,
        typer.Argument(help="Only those that cover `document:ID` or `matter:ID`.", callback=_resource),
    ] = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
    as_csv: CsvOption = False,
) -> None:
    """List the legal holds in force."""
    with connect(load_settings(), tenant, ["records-admin"]) as client:
        found = LegalHolds.model_validate(client.holds(resource=resource))
    if found.doubt is not None:
        warn(f"The permission event at offset {found.doubt} is unreadable, and may be a hold on it.")
    show_table(found, as_json, as_csv, f"No hold covers {resource}." if resource else "No hold is in force.")


def _event(op: HoldOp, resource: str, reason: str, case: str | None) -> PermissionSubmission:
    case = None if case is None else checked(canonical_id, case)
    return {"event_id": uuid.uuid4().hex, "op": op, "target": resource, "reason": reason, "case": case}


def _of_case(case: str | None) -> str:
    return f"in the case {case}" if case else "without a case"


def _documents(ids: list[str]) -> list[str]:
    return list(dict.fromkeys(checked(canonical_id, id_.removeprefix("document:")) for id_ in ids))


def _confirm(client: Client, documents: list[str]) -> None:
    for name in documents[:_MOST_LISTED]:
        others = [each for each in client.holds(resource=f"document:{name}")["ids"] if each != name]
        warn(f"{name} (also known as {', '.join(others)})" if others else name)
    whose = f"{counted(len(documents), 'document')} in the tenant {client.me()['tenant']}"
    try:
        typer.confirm(
            f"Erase every version of {whose}, under former ids too, for good?", abort=True, err=True
        )
    except typer.Abort:
        raise PrivityError("Nothing was purged. To purge without being asked, add --yes.") from None


def _remove(client: Client, op: Removal, documents: list[str], reason: str | None, as_json: bool) -> None:
    # Sent for unknown ids too, whose upsert may still be on its way.
    reply = client.publish([{"document": name, "op": op, "reason": reason} for name in documents])
    deadline = time.monotonic() + _SECONDS[op]
    reply["events"] = [_outcome(client, event, deadline) for event in reply["events"]]
    unknown = [name for name in documents if not _was_published(client, name)]
    for name in unknown:
        warn(f"{name} has never been published. Check its spelling.")
    named, former = reply["events"][: len(documents)], reply["events"][len(documents) :]
    renamed = [each for each in named if each["renamed_to"]]
    for each in renamed:
        present = " and ".join(each["renamed_to"])
        warn(f"{each['document']} was renamed, and goes on as {present}. {op.capitalize()} that too.")
    # A hold may have come a moment after the request.
    refused = [each for each in reply["events"] if each["state"] == "refused"]
    for each in refused:
        warn(f"{each['document']}: {each['cause']}")
    lines = [f"{each['document']}: {each['state']}" for each in named if each["document"] not in unknown]
    lines += (_of_former_id(each) for each in former if each not in refused)
    show(as_json, reply, lines)
    # A script that carries out an order to destroy must not take a typo, or a former name, for success.
    raise typer.Exit(1 if (unknown or renamed or refused) and op == "purge" else 0)


def _of_former_id(purge: Ingest) -> str:
    if purge["state"] == "superseded":
        return f"{purge['document']}: purged up to version {purge['version']}. Its later versions are kept"
    return f"{purge['document']}: purged as it was before its file was renamed"


def _outcome(client: Client, event: Ingest, deadline: float) -> Ingest:
    while event["state"] == "pending":
        if event["cause"]:
            raise PrivityError(
                f"{event['document']} is out of search, but not erased. {event['cause']} "
                "Privity keeps trying, and `privity audit certificate` shows when it is done."
            )
        if time.monotonic() > deadline:
            raise PrivityError(f"The {event['op']} is accepted, but not yet in effect. See `privity status`.")
        known = client.ingest([event["document"]])["events"]
        event = next((each for each in known if each["event_id"] == event["event_id"]), event)
        time.sleep(0.1 if event["state"] == "pending" else 0)
    return event


def _was_published(client: Client, document: str) -> bool:
    """Returns whether it has an upsert. The removals of a mistyped id do not count, or a second try would pass."""
    return any(event["op"] == "upsert" for event in client.ingest([document])["events"])
