"""Has a language model read the best passages and write the answer, if there is one, and otherwise quotes."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass

import structlog

from query_api.permitted_index import PermittedIndex
from query_api.query.answer.cited_text import CitedText
from query_api.query.answer.evidence import Evidence
from query_api.query.answer.fact_check import Source
from query_api.query.answer.labels import labels_of, standing_in_words
from query_api.query.answer.language_model import AnswerWriter, Asked, Remark
from query_api.query.answer.quotations import quotations_of, whole_passage
from query_api.query.lists.listing import Listing, values_in_words
from query_api.query.models import Sentence
from query_api.query.rank.findings import Statement
from schemas.errors import UnavailableError
from schemas.model.citations import Citation, quoting

UNSURE = "These are the closest words, and they may not decide your question."
UNSEARCHED = "No passage has these words, and the search by meaning is down or overloaded. Ask again shortly."
PARTLY = "This may answer only a part of your question, or from another document than you mean."
OUTDATED = "This answer draws on words that have been changed. Read the quotations below it."
LOST = (
    "Part of this answer failed the check against its sources and is left out. Read the quotations below it."
)
LIST_IN_DOUBT = "This list may not be just what you asked for."
_CHARACTERS_SUPPLIED, _MOST_NAMED = 10_000, 20

log = structlog.get_logger()


@dataclass(frozen=True)
class Answer:
    """Holds an answer in the making: `text` grows as `sentences` is read."""

    evidence: Evidence
    text: CitedText
    sentences: AsyncGenerator[Sentence]
    by_language_model: bool = False
    cached: bool = False


@dataclass(frozen=True)
class Answerer:
    writer: AnswerWriter | None

    def reads(self, use_llm: bool) -> bool:
        return self.writer is not None and use_llm

    def answer(self, question: str, evidence: Evidence, index: PermittedIndex, use_llm: bool) -> Answer:
        text = CitedText()
        if evidence.listing:
            return Answer(evidence, text, _listed(evidence.listing, index, text))
        if self.writer and use_llm and evidence.passages:
            asked = Asked(question, evidence.documents.follows)
            return Answer(evidence, text, _written(self.writer, asked, evidence, index, text), True)
        return Answer(evidence, text, _quoted(evidence, index, text))


async def _quoted(evidence: Evidence, index: PermittedIndex, text: CitedText) -> AsyncGenerator[Sentence]:
    if evidence.status == "unsure":
        yield text.doubt(evidence.doubt or UNSURE if evidence.statements else UNSEARCHED)
    quoted = await _quote(evidence.statements, index, text)
    if evidence.finding and (cited := _covering(text.citations, evidence.finding[1])):
        yield text.lead_with(evidence.finding[0], cited)
    for sentence in quoted:
        yield sentence


def _covering(citations: Sequence[Citation], statement: Statement) -> Citation | None:
    address, (start, end) = statement.passage.document.revision.address, statement.place
    return next(
        (each for each in citations if each.address == address and each.start < end and start < each.end),
        None,
    )


async def _listed(listing: Listing, index: PermittedIndex, text: CitedText) -> AsyncGenerator[Sentence]:
    count, first = len(listing.documents), listing.documents[:_MOST_NAMED]
    if (count and not listing.is_sure) or index.degraded:
        yield text.doubt(LIST_IN_DOUBT)
    several = f"{count:,} {listing.noun}s that you can read match" if count > 1 else None
    matches = several or f"{count or 'No'} {listing.noun} that you can read matches"
    yield text.state(f"The question was read as: {listing.reading}. {matches}.")
    for each in first:
        about = ", ".join([each.title, *each.parties[:2]])
        yield text.state(
            ": ".join(filter(None, (f"{about} ({each.document})", values_in_words(each)))), each.citation
        )
    if count > len(first):
        yield text.state(f"These are the first {len(first)}. The others come with the reply.")


async def _quote(statements: Sequence[Statement], index: PermittedIndex, text: CitedText) -> list[Sentence]:
    quotations = await quotations_of(index, statements)
    documents = {each.passage.document.revision.address: each.passage.document for each in statements}
    labels, is_labelled = labels_of(documents.values()), len(documents) > 1 or text.status == "unsure"
    sentences = []
    for statement, each in quotations:
        address = statement.passage.document.revision.address
        standing = standing_in_words(statement.passage.document.standing, *statement.place)
        quoted = statement.passage.chunk.quoted
        about = list(filter(None, (quoting(quoted) if quoted else None, standing)))
        label = ", ".join([labels[address], *about]) if about or is_labelled else None
        sentences.append(text.quote(each, label))
    return sentences


async def _written(
    writer: AnswerWriter, asked: Asked, evidence: Evidence, index: PermittedIndex, text: CitedText
) -> AsyncGenerator[Sentence]:
    sources, remarks = await _sources(evidence, index), set[Remark]()
    try:
        async with aclosing(writer.sentences(asked, sources)) as written:
            async for each in written:
                if isinstance(each, Remark):
                    remarks.add(each)
                else:
                    yield text.write(each, [source.citation for source in sources])
    except UnavailableError as error:
        log.warning("degraded", missing="llm", cause=str(error))
        index.degraded.add("llm")
        remarks.add(Remark.LOST)
    if not text.sentences:
        # With a part down, the model may have been given the wrong passages.
        if remarks != {Remark.NOT_FOUND}:
            index.degraded.add("llm")
        if not index.degraded:
            return
        if evidence.closest and (evidence.status != "answered" or Remark.NOT_FOUND in remarks):
            yield text.doubt(UNSURE)
    elif Remark.LOST in remarks:
        yield text.doubt(LOST)
    else:
        cited = {each.address for each in text.citations}
        used = (each.document for each in evidence.passages if each.document.revision.address in cited)
        is_partial = remarks or evidence.names_in_doubt or any(map(evidence.documents.is_unasked_for, used))
        if doubt := evidence.doubt or _outdated(text, evidence) or (PARTLY if is_partial else None):
            yield text.doubt(doubt)
        # The model's words alone would not say what has become of those that it cites.
        if not evidence.doubt and all(each.validity == "current" for each in text.citations):
            return
    for sentence in await _quote(evidence.closest, index, text):
        yield sentence


def _outdated(text: CitedText, evidence: Evidence) -> str | None:
    """Returns a doubt if the model cites changed words without what changed them."""
    standings = {each.document.revision.address: each.document.standing for each in evidence.passages}
    changers = {
        mark.by.address
        for each in text.citations
        for mark in standings[each.address].marks_on(each.start, each.end, standings[each.address].period[1])
        if mark.effect != "added"
    }
    return OUTDATED if changers - {each.address for each in text.citations} else None


async def _sources(evidence: Evidence, index: PermittedIndex) -> list[Source]:
    sources: dict[tuple[str, int], Source] = {}
    for passage in evidence.passages:
        if sum(len(each.citation.text) for each in sources.values()) > _CHARACTERS_SUPPLIED:
            break
        card = passage.document.manifest.card
        parties = (*card.parties, *card.aliases) if card and passage.document.is_contract else ()
        for piece in (await whole_passage(index, passage)).pieces:
            sources.setdefault(
                (piece.chunk_id, piece.start),
                Source(
                    piece,
                    parties,
                    passage.chunk.headings[-2:],
                    standing_in_words(passage.document.standing, piece.start, piece.end),
                ),
            )
    return list(sources.values())
