"""Defines `privity review`, which asks the same questions of many documents, and `privity reviews` for saved ones."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from infra.settings import load_settings
from privity.cli import options
from privity.cli.options import JsonOption, TenantOption, selection_of
from privity.cli.reviews.columns import File, Questions, columns_of
from privity.client import Client, connect, pages, with_retries
from privity.client.types import ReviewPage, ReviewRow
from privity.terminal.output import counted, progress, show, table, warn
from privity.terminal.replies import wrapped
from schemas.errors import PrivityError

commands = typer.Typer(rich_help_panel="Questions")
reviews = typer.Typer(help="Your saved reviews.", no_args_is_help=True)
commands.add_typer(reviews, name="reviews", rich_help_panel="Questions")

Id = Annotated[str, typer.Argument(metavar="ID", callback=options.review_id)]
Column = Annotated[int, typer.Argument(min=1, help="The question's number, from 1.")]
Note = Annotated[str | None, typer.Option(help="Why, for whoever reads the review.")]

_SHORTEST_WAIT, _LONGEST_WAIT = 0.1, 2


@commands.command()
def review(
    questions: Questions = None,
    file: File = None,
    playbook: Annotated[str | None, typer.Option(help="Ask this playbook's questions first.")] = None,
    name: Annotated[str | None, typer.Option(help="What to save it as.")] = None,
    wait: Annotated[bool, typer.Option(help="Wait for the table. The server goes on either way.")] = True,
    output: options.Output = None,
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
    """Ask each question of each document that you may read, and save and give a table of cited answers."""
    settings = load_settings()
    if not (columns := columns_of(questions, file, settings)) and not playbook:
        raise typer.BadParameter("Give at least one question, or --playbook.")
    selection = selection_of(documents, matters, collections, tags, scopes, as_of)
    with connect(settings, tenant, user=user) as client:
        made = client.create_review(questions=columns, playbook=playbook, name=name, **selection)
        if not made["total"]:
            warn("No document that you can read matches. Check the filters, and who is asking (--as).")
        if wait:
            warn(f"Saved as review {made['id']}.")
            _deliver(client, made["id"], output, as_json, in_csv)
        else:
            show(as_json, made, [f"Started review {made['id']} of {counted(made['total'], 'document')}."])


@reviews.command("list")
def list_reviews(user: options.As = None, tenant: TenantOption = None, as_json: JsonOption = False) -> None:
    """List your saved reviews, the latest first."""
    with connect(load_settings(), tenant, user=user) as client:
        reply = client.reviews()
    rows = [
        (each["id"], each["created"][:10], len(each["columns"]), each["name"]) for each in reply["reviews"]
    ]
    show(
        as_json, reply, table(("id", "created", "questions", "name"), rows) or ["You have no saved reviews."]
    )


@reviews.command("show")
def show_review(
    id_: Id,
    output: options.Output = None,
    user: options.As = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
    in_csv: options.CsvOption = False,
) -> None:
    """Give a review's table as you may read it now, once it is finished."""
    with connect(load_settings(), tenant, user=user) as client:
        _deliver(client, id_, output, as_json, in_csv)


@reviews.command()
def confirm(
    id_: Id,
    document: str,
    column: Column,
    note: Note = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take a confirmation or a correction back.")] = False,
    user: options.As = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Mark a cell as right."""
    with connect(load_settings(), tenant, user=user) as client:
        row = client.check_cell(id_, document, column - 1, None if undo else "confirmed", note=note)
    _show_check(row, column, "unchecked" if undo else "confirmed", as_json)


@reviews.command()
def correct(
    id_: Id,
    document: str,
    column: Column,
    value: Annotated[str, typer.Argument(help="The right value, or an empty one if the document has none.")],
    note: Note = None,
    user: options.As = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give a cell its right value."""
    with connect(load_settings(), tenant, user=user) as client:
        row = client.check_cell(id_, document, column - 1, "corrected", value=value or None, note=note)
    _show_check(row, column, "corrected", as_json)


@reviews.command()
def delete(
    id_: Id, user: options.As = None, tenant: TenantOption = None, as_json: JsonOption = False
) -> None:
    """Stop and erase one of your reviews."""
    with connect(load_settings(), tenant, user=user) as client:
        client.delete_review(id_)
    show(as_json, {"deleted": id_}, [f"Deleted review {id_}."])


def _show_check(row: ReviewRow, column: int, state: str, as_json: bool) -> None:
    show(as_json, row, [f"Question {column} of {row['document']} is now {state}."])


def _deliver(client: Client, id_: str, output: Path | None, as_json: bool, in_csv: bool) -> None:
    state = _finished(client, id_)
    if output:
        content = client.export_review(id_, format=options.format_of(output)).content
        options.write_output(output, content, f" The review is saved: `privity reviews show {id_}`.")
    if in_csv and not as_json:
        sys.stdout.buffer.write(client.export_review(id_, format="csv").content)
    elif output and not as_json:
        show(False, None, [f"Wrote {counted(state['total'], 'row')} to {output}."])
    else:
        whole = _whole(client, id_)
        questions = [each["question"] for each in whole["columns"]]
        lines = list(_lines(questions, whole["rows"]))
        show(
            as_json,
            {**whole, "questions": questions},
            lines or ["It has no row for a document that you can read."],
        )


def _finished(client: Client, id_: str) -> ReviewPage:
    state, pause = client.review(id_, limit=0), _SHORTEST_WAIT
    with progress("Reviewing", state["total"]) as advance:
        advance(state["done"])
        while state["done"] < state["total"]:
            if state["problem"]:
                raise PrivityError(f"The review has stopped. {state['problem']}")
            time.sleep(pause)
            before, state = state["done"], with_retries(client.review, id_, limit=0)
            advance(state["done"] - before)
            pause = min(pause * 1.2, _LONGEST_WAIT)
    return state


def _whole(client: Client, id_: str) -> ReviewPage:
    """A document that changes while the pages are read has its row made again, and then they are read again."""
    while True:
        read = list(pages(client.review, id_, limit=500))
        if all(each["done"] == each["total"] for each in read):
            return read[-1] | {"rows": [row for each in read for row in each["rows"]]}
        _finished(client, id_)


def _lines(questions: list[str], rows: list[ReviewRow]) -> Iterator[str]:
    from query_api.review import layout, models

    for row in map(models.ReviewRow.model_validate, rows):
        yield " ".join(f"{row.title} ({row.document})".split())
        for number, (question, cell) in enumerate(zip(questions, row.cells, strict=True), 1):
            yield wrapped(f"{number}. {question} {layout.value_of(cell)}", "  ")
            yield wrapped(f"{layout.answer_of(cell)} {layout.source_of(cell, row.document)}", "    ")
            yield from [wrapped(layout.check_of(cell.check), "    ")] if cell.check else ()
        yield ""
