"""Has the passages written up by a language model, or else quoted."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass

import structlog

from query_api.candidates import Candidate
from query_api.permitted_index import Search
from query_api.query.answer.cited_text import CitedText
from query_api.query.answer.evidence import Grounds
from query_api.query.answer.language_model import AnswerWriter
from query_api.query.answer.quoting import Quoter
from query_api.query.models import Sentence
from query_api.query.retrieve.retrieval import spelt_out
from schemas.errors import UnavailableError
from schemas.model.citations import Citation

_PASSAGES_SUPPLIED = 6

log = structlog.get_logger()


@dataclass(frozen=True)
class Answerer:
    quoter: Quoter
    writer: AnswerWriter | None

    async def sentences(
        self, search: Search, basis: Grounds, draft: CitedText, may_write: bool
    ) -> AsyncGenerator[Sentence]:
        wording, groups = basis.wording, basis.groups
        if self.writer and may_write and groups:
            async with aclosing(self._written(self.writer, search, wording.words, groups, draft)) as written:
                async for sentence in written:
                    yield sentence
            if "llm" not in search.degraded:
                return
        quotations = [
            quotation
            for group in groups
            for quotation in await self.quoter.quotations(search, spelt_out(wording), group, len(groups) > 1)
        ]
        several = len({quotation.pieces[0].document for quotation in quotations}) > 1
        for quotation in quotations:
            yield draft.quote(quotation, with_title=several)

    async def _written(
        self,
        writer: AnswerWriter,
        search: Search,
        question: str,
        groups: Sequence[Sequence[Candidate]],
        draft: CitedText,
    ) -> AsyncGenerator[Sentence]:
        supplied: list[Citation] = []
        for group in groups:
            for passage in group[: max(_PASSAGES_SUPPLIED // len(groups), 1)]:
                supplied += await self.quoter.in_full(search, passage)
        try:
            supplied = list({(each.chunk_id, each.start): each for each in supplied}.values())
            async with aclosing(writer.sentences(question, supplied)) as written:
                async for text in written:
                    yield draft.write(text, supplied)
        except UnavailableError as error:
            log.warning("degraded", missing="llm", cause=str(error))
            search.degraded.add("llm")
        if not draft.sentences:
            search.degraded.add("llm")
