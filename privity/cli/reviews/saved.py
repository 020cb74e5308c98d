"""Defines `privity review`, which asks the same questions of many documents, and `privity reviews` for saved ones."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from infra.settings import load_settings
from privity.cli import options
from privity.cli.options import JsonOption, TenantOption, day_of, filters_of, review_path
from privity.cli.reviews.columns import File, Questions, columns_of
from privity.client import Client, Json, connect, with_retries, without_nones
from privity.terminal.output import counted, progress, show, table, warn
from privity.terminal.replies import wrapped
from schemas.errors import PrivityError

commands = typer.Typer(rich_help_panel="Questions")
reviews = typer.Typer(help="Your saved reviews.", no_args_is_help=True)
commands.add_typer(reviews, name="reviews", rich_help_panel="Questions")

Id = Annotated[str, typer.Argument(metavar="ID")]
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
    body = {
        "questions": columns,
        "playbook": playbook,
        "name": name,
        "scopes": scopes,
        "as_of": day_of(as_of),
    }
    filters = filters_of(documents, matters, collections, tags)
    with connect(settings, tenant, user=user) as client:
        made = client.post("/v1/reviews", without_nones(body | {"filters": filters}))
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
        reply = client.get("/v1/reviews")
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
    check = {"document": document, "column": column - 1, "state": None if undo else "confirmed", "note": note}
    _check(id_, check, tenant, user, as_json)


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
    check = {
        "document": document,
        "column": column - 1,
        "state": "corrected",
        "value": value or None,
        "note": note,
    }
    _check(id_, check, tenant, user, as_json)


@reviews.command()
def delete(
    id_: Id, user: options.As = None, tenant: TenantOption = None, as_json: JsonOption = False
) -> None:
    """Stop and erase one of your reviews."""
    with connect(load_settings(), tenant, user=user) as client:
        client.content("DELETE", review_path(id_))
    show(as_json, {"deleted": id_}, [f"Deleted review {id_}."])


def _check(id_: str, check: Json, tenant: str | None, user: str | None, as_json: bool) -> None:
    with connect(load_settings(), tenant, user=user) as client:
        row = client.post(f"{review_path(id_)}/checks", check)
    state = check["state"] or "unchecked"
    show(as_json, row, [f"Question {check['column'] + 1} of {row['document']} is now {state}."])


def _deliver(client: Client, id_: str, output: Path | None, as_json: bool, in_csv: bool) -> None:
    path, state = review_path(id_), _finished(client, review_path(id_))
    if output:
        content = client.content("GET", f"{path}/export", params={"format": output.suffix[1:].lower()})
        options.write_output(output, content, f" The review is saved: `privity reviews show {id_}`.")
    if in_csv and not as_json:
        sys.stdout.buffer.write(client.content("GET", f"{path}/export", params={"format": "csv"}))
    elif output and not as_json:
        show(False, None, [f"Wrote {counted(state['total'], 'row')} to {output}."])
    else:
        whole = _whole(client, path)
        show(as_json, whole, list(_lines(whole)) or ["It has no row for a document that you can read."])


def _finished(client: Client, path: str) -> Json:
    state, pause = client.get(path, limit=0), _SHORTEST_WAIT
    with progress("Reviewing", state["total"]) as advance:
        advance(state["done"])
        while state["done"] < state["total"]:
            if state["problem"]:
                raise PrivityError(f"The review has stopped. {state['problem']}")
            time.sleep(pause)
            before, state = state["done"], with_retries(client.get, path, limit=0)
            advance(state["done"] - before)
            pause = min(pause * 1.2, _LONGEST_WAIT)
    return state


def _whole(client: Client, path: str) -> Json:
    """A document that changes while the pages are read has its row made again, and then they are read again."""
    while True:
        pages = [client.get(path, limit=500)]
        while pages[-1]["next"]:
            pages.append(client.get(path, limit=500, cursor=pages[-1]["next"]))
        if all(each["done"] == each["total"] for each in pages):
            rows = [row for each in pages for row in each["rows"]]
            return pages[-1] | {"questions": [each["question"] for each in pages[0]["columns"]], "rows": rows}
        _finished(client, path)


def _lines(whole: Json) -> Iterator[str]:
    from query_api.review import layout
    from query_api.review.models import ReviewRow

    for row in map(ReviewRow.model_validate, whole["rows"]):
        yield " ".join(f"{row.title} ({row.document})".split())
        for number, (question, cell) in enumerate(zip(whole["questions"], row.cells, strict=True), 1):
            yield wrapped(f"{number}. {question} {layout.value_of(cell)}", "  ")
            yield wrapped(f"{layout.answer_of(cell)} {layout.source_of(cell, row.document)}", "    ")
            yield from [wrapped(layout.check_of(cell.check), "    ")] if cell.check else ()
        yield ""
