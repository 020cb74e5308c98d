"""Defines the options that several commands take, and loads their settings."""

from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict, TypeVar, cast

import typer
from pydantic import ValidationError

from infra.settings import Settings, load_settings
from privity.client.types import Filters
from schemas.errors import PrivityError, describe_invalid
from schemas.model.access import Scope
from schemas.names import canonical_tenant

T = TypeVar("T")


def checked(check: Callable[..., T], *arguments: Any, **fields: Any) -> T:
    """Returns what `check` does, and reports a value that fails it as wrong usage."""
    try:
        return check(*arguments, **fields)
    except ValueError as error:
        raise typer.BadParameter(
            describe_invalid(error) if isinstance(error, ValidationError) else str(error)
        ) from None


def _tenant(name: str | None) -> str | None:
    return None if name is None else checked(canonical_tenant, name)


TenantOption = Annotated[
    str | None,
    typer.Option("--tenant", help="The tenant; `default` unless the token says.", callback=_tenant),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
CsvOption = Annotated[bool, typer.Option("--csv", help="Print CSV that is safe in a spreadsheet.")]
As = Annotated[str | None, typer.Option("--as", metavar="USER", help="Who asks. On the local stack only.")]
Documents = Annotated[list[str] | None, typer.Option("--document", help="Only in this document.")]
Matters = Annotated[list[str] | None, typer.Option("--matter", help="Only in this matter.")]
Collections = Annotated[list[str] | None, typer.Option("--collection", help="Only in this collection.")]
Tags = Annotated[list[str] | None, typer.Option("--tag", help="Only with this tag.")]
Scopes = Annotated[
    list[str] | None, typer.Option("--scope", help="`mine`, `direct`, `groups`, `everyone` or `public`.")
]
AsOf = Annotated[
    datetime | None,
    typer.Option(
        "--as-of", formats=["%Y-%m-%d"], help="The day on which to judge what is in force; today by default."
    ),
]


def _spreadsheet(path: Path | None) -> Path | None:
    if path and (path.suffix.lower() not in (".xlsx", ".csv") or not path.parent.is_dir()):
        raise typer.BadParameter("It is an .xlsx or .csv file, in a folder that exists.")
    return path


Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", dir_okay=False, callback=_spreadsheet, help="An .xlsx or .csv file."),
]


def format_of(output: Path) -> Literal["xlsx", "csv"]:
    return "csv" if output.suffix.lower() == ".csv" else "xlsx"


def write_output(path: Path, content: bytes, advice: str = "") -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise PrivityError(f"{path} cannot be written: {error.strerror}.{advice}") from None


def review_id(id_: str | None) -> str | None:
    if id_ is not None and not (id_.isascii() and id_.isalnum()):
        raise typer.BadParameter("That is no review's id. `privity reviews list` gives yours.")
    return id_


def day_of(as_of: AsOf) -> date | None:
    return as_of.date() if as_of else None


class Selection(TypedDict):
    """Holds the arguments by which the client's methods choose documents."""

    filters: Filters
    scopes: list[Scope] | None
    as_of: date | None


def selection_of(
    documents: Documents, matters: Matters, collections: Collections, tags: Tags, scopes: Scopes, as_of: AsOf
) -> Selection:
    filters = Filters(documents=documents, matters=matters, collections=collections, tags=tags)
    # The API refuses any other scope.
    return Selection(filters=filters, scopes=cast(list[Scope] | None, scopes), as_of=day_of(as_of))


def settings_with_logs(part: str, level: str | None = None) -> Settings:
    """Loads the settings, and starts logging at this level or else at theirs."""
    from infra.logs import configure_logs

    settings = load_settings()
    configure_logs(level or settings.log_level, part)
    return settings
