"""Defines `privity review`, which asks the same questions of many documents."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from infra.settings import load_settings
from privity.cli import options
from privity.cli.options import JsonOption, TenantOption, day_of, filters_of
from privity.client import Client, Json, connect, without_nones
from privity.terminal.output import counted, progress, show, warn
from privity.terminal.replies import wrapped
from processors.audit.csv_export import as_csv
from schemas.errors import PrivityError

if TYPE_CHECKING:
    from query_api.review.table import Review

commands = typer.Typer(rich_help_panel="Questions")


@commands.command()
def review(
    questions: Annotated[list[str] | None, typer.Argument(metavar="QUESTION...")] = None,
    file: Annotated[
        Path | None, typer.Option("--questions", exists=True, dir_okay=False, help="One a line.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", dir_okay=False, help="An .xlsx or .csv file.")
    ] = None,
    user: options.As = None,
    documents: options.Documents = None,
    matters: options.Matters = None,
    collections: options.Collections = None,
    tags: options.Tags = None,
    scopes: options.Scopes = None,
    as_of: options.AsOf = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
    in_csv: options.CsvOption = False,
) -> None:
    """Ask each question of each document that you may read, and give a table of cited answers."""
    from processors.parsing.plain import read_text_file
    from query_api.review.table import Review, as_workbook

    settings = load_settings()
    listed = read_text_file(file, settings.encodings).splitlines() if file else []
    if not (asked := [line.strip() for line in (*(questions or ()), *listed) if line.strip()]):
        raise typer.BadParameter("Give at least one question.")
    if output and (output.suffix.lower() not in (".xlsx", ".csv") or not output.parent.is_dir()):
        raise typer.BadParameter("--output is an .xlsx or .csv file, in a folder that exists.")
    filters = filters_of(documents, matters, collections, tags)
    with connect(settings, tenant, user=user) as client:
        body = without_nones(
            {"questions": asked, "filters": filters, "scopes": scopes, "as_of": day_of(as_of)}
        )
        finished = Review.model_validate({"questions": asked, "rows": list(_rows(client, body))})
    if output:
        is_csv = output.suffix.lower() == ".csv"
        try:
            output.write_bytes(
                as_csv(finished.columns(), finished.table()) if is_csv else as_workbook(finished)
            )
        except OSError as error:
            # The answers took long to get, so they are printed instead.
            warn(f"{output} cannot be written: {error.strerror}.")
            show(as_json, finished.model_dump(mode="json"), _lines(finished))
            raise typer.Exit(1) from None
    if in_csv and not as_json:
        sys.stdout.buffer.write(as_csv(finished.columns(), finished.table()))
    else:
        lines = [f"Wrote {counted(len(finished.rows), 'row')} to {output}."] if output else _lines(finished)
        show(as_json, finished.model_dump(mode="json"), lines)
    if not finished.rows:
        warn("No document that you can read matches. Check the filters, and who is asking (--as).")


def _rows(client: Client, body: Json) -> Iterator[Json]:
    with ExitStack() as bar:
        advance, state = None, {}
        for name, data in client.events("/v1/review", body):
            if name == "row":
                yield json.loads(data)
            elif advance is None:
                state = json.loads(data)
                advance = bar.enter_context(progress("Reviewing", state["total"]))
            else:
                state = json.loads(data)
                advance(1)
    if not state or state["done"] < state["total"]:
        raise PrivityError("The review was cut off before its end. Run it again.")


def _lines(finished: "Review") -> Iterator[str]:
    for document, title, *cells in finished.table():
        yield " ".join(f"{title} ({document})".split())
        for question, answer, source in zip(finished.questions, cells[::2], cells[1::2], strict=True):
            yield from (wrapped(question, "  "), wrapped(f"{answer} {source}", "    "))
        yield ""
