"""Has the evidence written up by a language model if there is one, and otherwise quotes it."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

import structlog

from query_api.permitted_index import PermittedIndex
from query_api.query.answer.cited_text import CitedText
from query_api.query.answer.evidence import Evidence
from query_api.query.answer.language_model import AnswerWriter
from query_api.query.answer.quoting import choose_quotations, cite_in_full
from query_api.query.models import Sentence
from query_api.query.rank.cross_encoder import CrossEncoderQueue
from schemas.errors import UnavailableError
from schemas.model.citations import Citation

_PASSAGES_SUPPLIED = 6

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
    cross_encoder: CrossEncoderQueue
    writer: AnswerWriter | None

    def answer(self, evidence: Evidence, index: PermittedIndex, use_llm: bool) -> Answer:
        text, writer = CitedText(), self.writer if use_llm else None
        return Answer(evidence, text, self._sentences(evidence, index, text, writer), bool(writer))

    async def _sentences(
        self, evidence: Evidence, index: PermittedIndex, text: CitedText, writer: AnswerWriter | None
    ) -> AsyncGenerator[Sentence]:
        terms, groups = evidence.terms, evidence.groups
        if writer and groups:
            supplied = await _passages_to_supply(evidence, index)
            try:
                async with aclosing(writer.sentences(terms.text, supplied)) as written:
                    async for sentence in written:
                        yield text.write(sentence, supplied)
                if text.sentences:
                    return
            except UnavailableError as error:
                log.warning("degraded", missing="llm", cause=str(error))
            index.degraded.add("llm")
        quotations = [
            each
            for group in groups
            for each in await choose_quotations(
                index, self.cross_encoder, terms.for_models, group, len(groups) > 1
            )
        ]
        several = len({quotation.pieces[0].document for quotation in quotations}) > 1
        for quotation in quotations:
            yield text.quote(quotation, with_title=several)


async def _passages_to_supply(evidence: Evidence, index: PermittedIndex) -> list[Citation]:
    most = max(_PASSAGES_SUPPLIED // len(evidence.groups), 1)
    cited = [
        each for group in evidence.groups for one in group[:most] for each in await cite_in_full(index, one)
    ]
    return list({(each.chunk_id, each.start): each for each in cited}.values())
