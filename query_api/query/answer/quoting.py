"""Chooses the statements that decide the question, to be quoted whole."""

from collections.abc import Sequence

from processors.text.language.spans import Span
from query_api.candidates import Candidate
from query_api.permitted_index import PermittedIndex
from query_api.query.answer.quotations import Quotation, complete_quotation
from query_api.query.answer.statements import split_statements
from query_api.query.rank.cross_encoder import CrossEncoderQueue
from schemas.model.citations import Citation

_PASSAGES_READ = 3
_MOST_QUOTES = 3
# A further quote is given only if the cross-encoder's logit for it is this close to the best.
_MARGIN = 2.5


async def choose_quotations(
    index: PermittedIndex,
    cross_encoder: CrossEncoderQueue,
    question: str,
    passages: Sequence[Candidate],
    briefly: bool,
) -> list[Quotation]:
    """Returns those of the best passage first, and each passage's in the order in which they stand."""
    exact = passages[0].exact
    passages = _whole_clause(passages) if exact else passages[:_PASSAGES_READ]
    options = [(each, span) for each in passages for span in split_statements(each.chunk)]
    texts = [" ".join([*each.chunk.headings[-1:], each.chunk.text[slice(*span)]]) for each, span in options]
    if not exact and (logits := await cross_encoder.logits(question, texts, index.degraded)):
        chosen = _best(options, logits, 1 if briefly else _MOST_QUOTES)
    else:
        chosen = [each for each in options if exact or each[0] is passages[0]]
    quotations: list[Quotation] = []
    for passage, span in chosen:
        quotation = await complete_quotation(index, passage, span)
        if not any(_overlap(quotation, earlier) for earlier in quotations):
            quotations.append(quotation)
    return quotations


async def cite_in_full(index: PermittedIndex, passage: Candidate) -> list[Citation]:
    """Returns the whole passage, with what it needs from its neighbours."""
    spans = split_statements(passage.chunk)
    return (await complete_quotation(index, passage, (spans[0][0], spans[-1][1]))).pieces


def _whole_clause(passages: Sequence[Candidate]) -> list[Candidate]:
    """Returns the exact matches that run on from the best one, in the order in which they stand."""
    best = passages[0].key
    by_place = {e.key.ordinal: e for e in passages if e.exact and e.key.document_key == best.document_key}
    first = last = best.ordinal
    while first - 1 in by_place:
        first -= 1
    while last + 1 in by_place:
        last += 1
    return [by_place[at] for at in range(first, last + 1)]


def _best(
    options: list[tuple[Candidate, Span]], logits: list[float], most: int
) -> list[tuple[Candidate, Span]]:
    # The first passage was chosen on more evidence than the cross-encoder's, so it is always quoted.
    ranked = sorted(range(len(options)), key=lambda at: -logits[at])
    first = next(at for at in ranked if options[at][0] is options[0][0])
    close = [at for at in ranked if at != first and logits[at] >= logits[ranked[0]] - _MARGIN]
    return [options[at] for at in sorted([first, *close][:most])]


def _overlap(one: Quotation, other: Quotation) -> bool:
    last = one.pieces[-1]
    return any(
        each.address == last.address and each.start < last.end and last.start < each.end
        for each in other.pieces
    )
