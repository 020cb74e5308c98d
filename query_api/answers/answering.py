"""Chooses the passages that answer a question, and has them quoted or written up."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass

import structlog

from processors.text.lexicon import words_of
from query_api.answers.drafting import Draft
from query_api.answers.evidence import answering
from query_api.answers.quoting import Quoter
from query_api.answers.writing import Writer
from query_api.queries import Sentence
from query_api.search.candidates import Candidate
from query_api.search.context import Search
from query_api.search.retrieval import spelt_out
from query_api.understanding.focus import Focus
from query_api.understanding.words import words
from schemas.errors import UnavailableError
from schemas.index import Wording
from schemas.passages import Citation

_MOST_DOCUMENTS = 6
_PASSAGES_SUPPLIED = 6

log = structlog.get_logger()


@dataclass(frozen=True)
class Grounds:
    """The passages to answer from, in groups that each get a quotation, and what the asker should know."""

    groups: list[list[Candidate]]
    notes: list[str]


def grounds(focus: Focus, candidates: Sequence[Candidate], across: bool, filtered: bool) -> Grounds:
    notes = [f"No document that you can read matches “{place.said}”." for place in focus.missing]
    if focus.found:
        groups = []
        for place in focus.found:
            inside = [each for each in candidates if each.key.document_key in place.keys]
            groups += _by_document(answering(focus.topic, inside, inside=True))
            if len(focus.found) > 1 and not answering(focus.topic, inside, inside=True):
                notes.append(f"Nothing in “{place.said}” answers this.")
        searched = len({key for place in focus.found for key in place.keys})
        if 0 < len(groups[:_MOST_DOCUMENTS]) < searched > len(focus.found):
            notes.append(
                f"{searched} documents match the name, and this answer covers {len(groups[:_MOST_DOCUMENTS])}."
            )
        return Grounds(groups[:_MOST_DOCUMENTS], notes)
    relevant = answering(focus.topic, candidates, inside=filtered)
    for place in focus.missing:
        # It may be no document's name after all, but a thing that rules speak of, such as "the Client Agreement".
        said = {word.key for word in words(place.said) if word.has_content}
        relevant = [each for each in relevant if said <= set(words_of(each.in_context))]
    if not relevant:
        return Grounds([], notes)
    groups = _by_document(relevant)
    if across:
        groups = groups[:_MOST_DOCUMENTS]
        return Grounds(
            groups,
            [
                f"This covers the {len(groups)} closest documents, and others may answer too. A review asks each one."
            ],
        )
    others = len(groups) > 1 or relevant[0].copies
    return Grounds(
        [relevant], ["Other documents speak of this too. Name one to ask only that one."] if others else []
    )


def _by_document(candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    groups: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        groups.setdefault(candidate.key.document_key, []).append(candidate)
    return list(groups.values())


@dataclass(frozen=True)
class Answerer:
    quoter: Quoter
    writer: Writer | None

    async def sentences(
        self,
        search: Search,
        wording: Wording,
        groups: Sequence[Sequence[Candidate]],
        draft: Draft,
        may_write: bool,
    ) -> AsyncGenerator[Sentence]:
        if self.writer and may_write and groups:
            async with aclosing(self._written(self.writer, search, wording.words, groups, draft)) as written:
                async for sentence in written:
                    yield sentence
            if "llm" not in search.degraded:
                return
        several = len({each.key.document_key for group in groups for each in group[:3]}) > 1
        for group in groups:
            most = {} if len(groups) == 1 else {"most": 1}
            for quotation in await self.quoter.quotations(search, spelt_out(wording), group, **most):
                yield draft.quote(quotation, with_title=several and len(groups) > 1)

    async def _written(
        self,
        writer: Writer,
        search: Search,
        question: str,
        groups: Sequence[Sequence[Candidate]],
        draft: Draft,
    ) -> AsyncGenerator[Sentence]:
        supplied: list[Citation] = []
        for group in groups:
            for passage in group[: max(_PASSAGES_SUPPLIED // len(groups), 1)]:
                supplied += await self.quoter.in_full(search, passage)
        try:
            supplied = list({(each.chunk_id, each.start): each for each in supplied}.values())
            async with aclosing(
                writer.sentences(question, supplied, search.corpus.embedder.knows)
            ) as written:
                async for text in written:
                    yield draft.write(text, supplied)
        except UnavailableError as error:
            log.warning("degraded", missing="llm", cause=str(error))
            search.degraded.add("llm")
        if not draft.sentences:
            search.degraded.add("llm")
