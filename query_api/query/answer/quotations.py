"""Follows a statement into the neighbouring chunks, so that a quotation keeps its lead-in and its "unless"."""

from collections.abc import Sequence
from dataclasses import dataclass

from more_itertools import first

from processors.text.language.spans import Span
from query_api.candidates import Candidate
from query_api.permitted_index import PermittedIndex
from query_api.query.rank.findings import Statement
from query_api.query.rank.statements import header_of, is_finished, qualifies, split_statements, whole_span
from schemas.model.citations import Citation

_MOST_CHUNKS = 8


@dataclass(frozen=True)
class Quotation:
    pieces: list[Citation]
    # The sentence runs on beyond what was worth quoting.
    cut_short: bool


async def quotations_of(
    index: PermittedIndex, statements: Sequence[Statement]
) -> list[tuple[Statement, Quotation]]:
    """Returns each statement with its quotation, unless an earlier one holds it already."""
    quotations = list[tuple[Statement, Quotation]]()
    for each in statements:
        cited = _cited(each.passage, each.span)
        if not any(_overlap(cited, piece) for _, earlier in quotations for piece in earlier.pieces):
            quotations.append((each, await _complete(index, each.passage, each.span)))
    return quotations


async def whole_passage(index: PermittedIndex, passage: Candidate) -> Quotation:
    return await _complete(index, passage, whole_span(passage.chunk))


def _overlap(one: Citation, other: Citation) -> bool:
    return one.address == other.address and one.start < other.end and other.start < one.end


async def _complete(index: PermittedIndex, candidate: Candidate, span: Span) -> Quotation:
    if header := header_of(candidate.chunk, span):
        return Quotation([_cited(candidate, header), _cited(candidate, span)], False)
    # An amendment's change needs no "the parties agree as follows", and its label gives its date.
    start = candidate.chunk.start + span[0]
    opens_a_change = any(
        each.instructs and start <= each.start < candidate.chunk.start + span[1]
        for each in candidate.document.standing.provisions
    )
    pieces = [*([] if opens_a_change else await _before(index, candidate, span)), _cited(candidate, span)]
    at = candidate
    while span[1] == len(at.chunk.text) and (following := await _chunk(index, at, at.key.ordinal + 1)):
        span = split_statements(following.chunk)[0]
        runs_on = not is_finished(at.chunk.text) and _joined(at, following)
        if not (
            runs_on or (following.chunk.headings == at.chunk.headings and qualifies(following.chunk.text))
        ):
            break
        if following.key.ordinal - candidate.key.ordinal > _MOST_CHUNKS:
            return Quotation(pieces, True)
        pieces.append(_cited(at := following, span))
    return Quotation(pieces, False)


async def _chunk(index: PermittedIndex, beside: Candidate, ordinal: int) -> Candidate | None:
    """Returns that chunk of the same document, unless its words are another message's."""
    exists = 0 <= ordinal < beside.document.manifest.chunks
    found = first((await index.other_chunks([(beside, ordinal)])).values(), None) if exists else None
    return found if found and found.chunk.quoted == beside.chunk.quoted else None


async def _before(index: PermittedIndex, at: Candidate, span: Span) -> list[Citation]:
    pieces: list[Citation] = []
    while len(pieces) < _MOST_CHUNKS:
        lead_in, opens_chunk = at.chunk.lead_in, span[0] <= split_statements(at.chunk)[0][0]
        earlier = await _chunk(index, at, at.key.ordinal - 1) if opens_chunk else None
        if earlier and _is_cut_mid_sentence(earlier, at):
            at, span = earlier, split_statements(earlier.chunk)[-1]
        elif (
            lead_in
            and lead_in.ordinal < at.key.ordinal
            and (earlier := await _chunk(index, at, lead_in.ordinal))
        ):
            start = lead_in.start - earlier.chunk.start
            at, span = earlier, (max(start, 0), min(start + len(lead_in.text), len(earlier.chunk.text)))
        else:
            break
        pieces.insert(0, _cited(at, span))
    return pieces


def _is_cut_mid_sentence(earlier: Candidate, later: Candidate) -> bool:
    """Returns False between two items of a list, where the lead-in alone is needed."""
    opens_item = later.chunk.lead_in is not None and later.chunk.clause != earlier.chunk.clause
    return not is_finished(earlier.chunk.text) and _joined(earlier, later) and not opens_item


def _joined(earlier: Candidate, later: Candidate) -> bool:
    """Returns whether the text runs on. A table's last row or a signature line has no full stop, yet does not."""
    text = earlier.chunk.text
    return (
        text.endswith((":", ";", ",", "—", " and", " or", "、"))
        or later.chunk.text[0].islower()
        or (
            later.chunk.headings == earlier.chunk.headings and text[-1].islower() and " | " not in text[-200:]
        )
    )


def _cited(candidate: Candidate, span: Span) -> Citation:
    return candidate.cite(candidate.chunk.start + span[0], candidate.chunk.start + span[1])
