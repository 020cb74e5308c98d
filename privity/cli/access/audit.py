"""Defines the auditor's commands."""

import asyncio
import json
import sys
from contextvars import ContextVar
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import BaseModel, ValidationError

from privity.cli.options import CsvOption, JsonOption, TenantOption, checked, settings_with_logs
from privity.terminal.output import say, show_table, warn
from processors.audit import questions as asked
from schemas.errors import PrivityError, describe_invalid

commands = typer.Typer()
audit = typer.Typer(help="Who could read what, when and why, and who was shown it.", no_args_is_help=True)
commands.add_typer(audit, name="audit", rich_help_panel="Permissions")

_from_kafka = ContextVar("from_kafka", default=False)

At = Annotated[str | None, typer.Option(help="A time or a log offset. The default is now.")]
From = Annotated[str | None, typer.Option("--from", help="The start of a period: a time or a log offset.")]
To = Annotated[str | None, typer.Option("--to", help="Its end, included. A date includes the whole day.")]


@audit.callback()
def source(
    from_kafka: Annotated[
        bool, typer.Option("--from-kafka", help="Fold the log afresh, and trust no API and no local file.")
    ] = False,
) -> None:
    _from_kafka.set(from_kafka)


@audit.command()
def log(
    target: Annotated[str | None, typer.Option(help="Such as `document:ID` or `group:ID`.")] = None,
    actor: Annotated[str | None, typer.Option(help="Who made the change.")] = None,
    principal: Annotated[str | None, typer.Option(help="`user:ID`, `group:ID` or `everyone`.")] = None,
    op: Annotated[str | None, typer.Option(help="Such as `deny`.")] = None,
    start: From = None,
    end: To = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
    as_csv: CsvOption = False,
) -> None:
    """List the permission log, oldest first."""
    question = _question(
        asked.LogQuestion, start, end, target=target, actor=actor, principal=principal, op=op
    )
    show_table(_found("log", question, tenant), as_json, as_csv, "No event matches.")


@audit.command()
def who(
    document: str,
    at: At = None,
    start: From = None,
    end: To = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
    as_csv: CsvOption = False,
) -> None:
    """Show who could read a document at a moment, or at any moment of a period."""
    question = _question(asked.WhoQuestion, start, end, at=at, document=document)
    found = _found("who", question, tenant)
    if not found.known:
        warn(f"No event has ever named {document}. Check its spelling.")
    show_table(found, as_json, as_csv, "Nobody could read it.")


@audit.command()
def explain(
    document: str,
    user: str,
    at: At = None,
    start: From = None,
    end: To = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
    as_csv: CsvOption = False,
) -> None:
    """Show the events by which a user could, or could not, read a document."""
    found = _found(
        "explain", _question(asked.WhyQuestion, start, end, at=at, document=document, user=user), tenant
    )
    if not as_json:
        (warn if as_csv else say)(f"{found.verdict.capitalize()}, as of offset {found.offset}.")
    show_table(found, as_json, as_csv, "No event has ever allowed it.")


@audit.command()
def access(
    user: str,
    at: At = None,
    start: From = None,
    end: To = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
    as_csv: CsvOption = False,
) -> None:
    """Show what a user could read."""
    question = _question(asked.AccessQuestion, start, end, at=at, user=user)
    show_table(_found("access", question, tenant), as_json, as_csv, "They could read nothing.")


@audit.command()
def disclosures(
    document: Annotated[str | None, typer.Argument(help="Only what was shown of this document.")] = None,
    user: Annotated[str | None, typer.Option(help="Only what this user was shown.")] = None,
    questions: Annotated[bool, typer.Option("--questions", help="Add what was asked.")] = False,
    start: From = None,
    end: To = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
    as_csv: CsvOption = False,
) -> None:
    """Show who was actually shown what, oldest first."""
    question = _question(
        asked.DisclosuresQuestion, start, end, document=document, user=user, questions=questions
    )
    show_table(_found("disclosures", question, tenant), as_json, as_csv, "Nothing was shown.")


@audit.command()
def history(
    document: str, tenant: TenantOption = None, as_json: JsonOption = False, as_csv: CsvOption = False
) -> None:
    """List every publish, delete, purge and hold of a document, under each id that it has had."""
    found = _found("history", _about(document), tenant)
    show_table(found, as_json, as_csv, f"Nothing was ever done to {document}. Check its spelling.")


@audit.command()
def certificate(
    document: str, tenant: TenantOption = None, as_json: JsonOption = False, as_csv: CsvOption = False
) -> None:
    """State what the purges of a document erased, and what they could not. Exits 1 unless they are finished."""
    found = _found("certificate", _about(document), tenant)
    show_table(found, as_json, as_csv, "")
    if not found.versions:
        warn(f"{document} has never been published. Check its spelling.")
    raise typer.Exit(0 if found.versions and found.state in ("erased", "partly erased") else 1)


@audit.command()
def checkpoint(tenant: TenantOption = None, as_json: JsonOption = False, as_csv: CsvOption = False) -> None:
    """Print hashes of both logs as JSON. Keep them outside the system, for `verify`."""
    show_table(_found("checkpoint", None, tenant), not as_csv, as_csv, "")


@audit.command()
def verify(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, allow_dash=True, help="A checkpoint.")],
    tenant: TenantOption = None,
    as_json: JsonOption = False,
    as_csv: CsvOption = False,
) -> None:
    """Check that the logs still begin with what a checkpoint covered. Exits 1 if not."""
    from processors.audit.checkpoints import Checkpoint

    try:
        kept = Checkpoint.model_validate(
            json.loads(sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes())
        )
    except ValueError as error:
        cause = describe_invalid(error) if isinstance(error, ValidationError) else error
        raise PrivityError(f"{file} is not what `privity audit checkpoint` prints: {cause}") from None
    found = _found("verify", kept, tenant)
    show_table(found, as_json, as_csv, f"Both logs are unchanged since {kept.taken:%Y-%m-%d %H:%M:%S} UTC.")
    raise typer.Exit(0 if found.intact else 1)


def _question(kind: type[BaseModel], start: str | None, end: str | None, **fields: Any) -> BaseModel:
    if fields.get("document"):
        fields["document"] = fields["document"].removeprefix("document:")
    return checked(kind, **fields, **{"from": start, "to": end})


def _about(document: str) -> BaseModel:
    from processors.audit.history import DocumentQuestion

    return checked(DocumentQuestion, document=document.removeprefix("document:"))


def _found(tool: str, question: BaseModel | None, tenant: str | None) -> Any:
    from privity.operations import audit

    return asyncio.run(
        audit.audit(settings_with_logs("command", "critical"), tenant, tool, question, _from_kafka.get())
    )
