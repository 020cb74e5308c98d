"""Lays out search results and answers for a terminal."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence

from privity.client.types import AskReply, ChangedClause, Citation, Copy, Excerpt, Places, SearchReply
from schemas.model.citations import quoting
from schemas.model.text import Quoted

_WITHOUT = {
    "vectors": "search by meaning",
    "reranker": "the reranker",
    "llm": "the language model",
    "amendments": "the amendments' texts",
}
BY_WHAT_YOU_READ = "What is in force is judged by the documents that you may read."


def answer_lines(reply: AskReply) -> Iterator[str]:
    label = "Unsure. " if reply["status"] == "unsure" else ""
    for paragraph in f"{label}{reply['answer']}".splitlines():
        yield wrapped(paragraph)
    if reply["citations"]:
        yield ""
    for number, citation in enumerate(reply["citations"], 1):
        yield f"[{number}] {cited(citation)}"
    for each in (reply["documents"] or ())[len(reply["citations"]) :]:
        yield " ".join(["also", cited(each["citation"]), *each["values"].values()])
    if reply["citations"]:
        yield BY_WHAT_YOU_READ


def result_lines(reply: SearchReply) -> Iterator[str]:
    for number, passage in enumerate(reply["results"], 1):
        yield f"{number}. {cited(passage)}"
        yield from (f"   also {cited(copy)}" for copy in passage["copies"])
        yield wrapped(passage["text"], "   ") + "\n"
    if not reply["results"]:
        yield "Nothing found in the documents that you can read."


def degradation_lines(degraded: Sequence[str]) -> Iterator[str]:
    if degraded:
        yield f"Reduced confidence: this went without {' and '.join(_WITHOUT[part] for part in degraded)}."


def cited(citation: Citation | Copy | Excerpt) -> str:
    parts = (
        str(citation.get("title", "")),
        clause_name(citation["clause"]),
        f"page {citation['page']}" if citation["page"] else None,
        quoting(Quoted(**citation["quoted"])) if citation["quoted"] else None,
    )
    status = f"[{standing(citation)}]" * (citation["validity"] != "current")
    return " ".join(f"{', '.join(filter(None, parts))} ({citation['document']}) {status}".split())


def excerpt_lines(reply: Excerpt) -> Iterator[str]:
    yield from (cited(reply), _extent(reply), "", reply["text"])


def box_lines(reply: Places) -> Iterator[str]:
    yield _extent(reply)
    for each in reply["boxes"]:
        yield "page {page}: left {left:.4f}, top {top:.4f}, right {right:.4f}, bottom {bottom:.4f}".format(
            **each
        )
    if not reply["boxes"]:
        yield "These words have no place on a page."


def _extent(reply: Excerpt | Places) -> str:
    more = f" Go on with --start {reply['next']}." * (reply["next"] is not None)
    return f"Characters {reply['start']} to {reply['end']} of revision {reply['revision']}.{more}"


def clause_name(clause: str | None) -> str | None:
    return f"clause {clause}" if clause and not clause[0].isalpha() else clause


def standing(words: ChangedClause) -> str:
    """Returns such as "amended by deed.pdf from 2026-06-01"."""
    changes = (
        each["document"] + f" from {each['effective']}" * bool(each["effective"])
        for each in words["changed_by"]
    )
    return f"{words['validity']}{' by ' * bool(words['changed_by'])}{' and '.join(dict.fromkeys(changes))}"


def wrapped(text: str, indent: str = "") -> str:
    width = min(shutil.get_terminal_size().columns, 110)
    return textwrap.fill(" ".join(text.split()), width, initial_indent=indent, subsequent_indent=indent)
