"""Reads an estate's questions, which are labelled with their deciding words, and scores the replies to them."""

import datetime
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Annotated, Self

from more_itertools import map_reduce
from pydantic import BaseModel, StringConstraints, model_validator

from privity.client import Client, Json
from privity.client.types import AskReply, Citation
from privity.evaluation.labels import prefixed, read_lines
from privity.evaluation.scoring import DocumentTexts
from processors.text.language.spans import Span
from schemas.errors import PrivityError
from schemas.names import Id

SINGLE_FACT = (
    "everyday",
    "scenario",
    "keywords",
    "contract",
    "follow-up",
    "yes-no",
    "amount",
    "date",
    "unanswerable",
)
OF_VERSIONS = ("amended", "edition", "draft")
MEASURES = ("shown", "refused", "sure", "right when sure", "invented", "dead as current")
# How much of the citations a reader is taken to read.
CHARACTERS_READ = 1800


class Words(BaseModel):
    document: Id
    quote: str


class EstateQuestion(BaseModel):
    question: str
    kind: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)] = "everyday"
    # Both are null when nothing answers it.
    document: Id | None
    quote: str | None = None
    # A question to ask first, in the same conversation.
    after: str | None = None
    as_of: datetime.date | None = None
    # Words that no longer apply.
    stale: Words | None = None

    @model_validator(mode="after")
    def _has_its_words(self) -> Self:
        if self.document and not (self.quote or "").strip():
            raise ValueError("give the quote that answers it, or null as the document")
        return self

    @property
    def stratum(self) -> tuple[str, bool]:
        return self.kind, bool(self.document)

    @property
    def is_about_versions(self) -> bool:
        return self.kind in OF_VERSIONS or self.stale is not None

    @property
    def is_single_fact(self) -> bool:
        return self.kind in SINGLE_FACT and not self.stale


@dataclass(frozen=True)
class Outcome:
    asked: EstateQuestion
    reply: AskReply
    # It shows the deciding words, and no stale ones as current.
    is_shown: bool
    is_dead_as_current: bool
    seconds: float

    @property
    def status(self) -> str:
        return self.reply["status"]


class _Line(BaseModel, extra="allow"):
    pass


def is_estate(path: Path, encodings: Sequence[str]) -> bool:
    return "document" in read_lines(path, _Line, encodings)[0].model_dump()


def read_estate(path: Path, encodings: Sequence[str] = ("utf_8",)) -> list[EstateQuestion]:
    return read_lines(path, EstateQuestion, encodings)


def places_of(quote: str, text: str) -> Iterator[Span]:
    """Yields each place where the text has the quote's words, with any white space between them."""
    return (match.span() for match in re.finditer(r"\s+".join(map(re.escape, quote.split())), text))


def shows(citations: Sequence[Citation], document: str, places: Sequence[Span]) -> bool:
    """Returns whether one citation holds half of the words, within as much as a reader reads."""
    left = CHARACTERS_READ
    for each in citations:
        first, last = each["start"], min(each["end"], each["start"] + left)
        if each["document"] == document and any(
            2 * (min(last, end) - max(first, start)) >= end - start for start, end in places
        ):
            return True
        left -= last - first
    return False


def evaluate_estate(
    client: Client, questions: Sequence[EstateQuestion], prefix: str, advance: Callable[[int], None]
) -> Json:
    texts, outcomes = DocumentTexts(client), []
    for each in questions:
        outcomes.append(put_to(client, texts, each, prefix))
        advance(1)
    groups = map_reduce(outcomes, lambda each: each.asked.kind)
    return {
        "questions": len(questions),
        "kinds": {kind: measures(groups[kind]) for kind in sorted(groups)},
        "single-fact": measures([each for each in outcomes if each.asked.is_single_fact]),
        "versions": measures([each for each in outcomes if each.asked.is_about_versions]),
        "all": measures(outcomes),
        "p95 seconds": sorted(each.seconds for each in outcomes)[int(0.95 * len(outcomes))],
    }


def put_to(client: Client, texts: DocumentTexts, asked: EstateQuestion, prefix: str) -> Outcome:
    conversation = asked.after and client.ask(asked.after, as_of=asked.as_of)["conversation"]
    began = time.perf_counter()
    reply = client.ask(asked.question, conversation=conversation, as_of=asked.as_of)
    took = time.perf_counter() - began

    def has(document: str, quote: str, citations: Sequence[Citation]) -> bool:
        name = prefixed(prefix, document)
        if not (places := list(places_of(quote, texts.current(name)))):
            raise PrivityError(f"The quote “{quote[:60]}” is not in {name}. Correct that label.")
        return shows(citations, name, places)

    # Dead words mislead wherever in the answer they stand.
    current = [each for each in reply["citations"] if each["validity"] == "current"]
    is_dead = asked.stale is not None and any(
        has(asked.stale.document, asked.stale.quote, [each]) for each in current
    )
    is_shown = bool(asked.document and asked.quote and has(asked.document, asked.quote, reply["citations"]))
    return Outcome(asked, reply, is_shown and not is_dead, is_dead, took)


def rows(report: Json) -> Iterator[tuple[str, ...]]:
    totals = {name: report[name] for name in ("single-fact", "versions", "all") if report[name]["questions"]}
    for kind, found in (report["kinds"] | totals).items():
        yield (
            kind,
            str(found["questions"]),
            *(f"{found[name]:.2f}" if name in found else "" for name in MEASURES),
        )


def measures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    answerable = [each for each in outcomes if each.asked.document]
    values = (
        [each.is_shown for each in answerable],
        [each.status == "not_found" for each in answerable],
        [each.status == "answered" for each in answerable],
        [each.is_shown for each in outcomes if each.status == "answered"],
        [each.status == "answered" for each in outcomes if not each.asked.document],
        [each.is_dead_as_current for each in outcomes if each.asked.stale],
    )
    shares = {name: fmean(some) for name, some in zip(MEASURES, values, strict=True) if some}
    return {"questions": len(outcomes)} | shares
