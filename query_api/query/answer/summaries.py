"""Chooses the statements that summarise a document, or that tell two documents apart. No word of it is written."""

import asyncio
import re
from collections import Counter
from collections.abc import Sequence

from more_itertools import interleave_longest

from processors.text.chunks.stored_chunks import stored_chunks
from processors.text.language.spans import squeezed
from query_api.candidates import Candidate, PermittedDocument
from query_api.families.families import Families
from query_api.permitted_index import PermittedIndex
from query_api.query.answer.evidence import Evidence
from query_api.query.models import Status
from query_api.query.rank.findings import Statement
from query_api.query.resolve.documents import ResolvedDocuments
from schemas.model.index import ChunkedDocument

_CLAUSE_NUMBER = re.compile(r"^\s*\d+\.[\d.]*\s", re.MULTILINE)
_MONEY = r"[$£€¥]\s?\d|\b(?:USD|EUR|GBP)\s?\d"
_PERIOD = r"\b(?:hour|day|week|month|year)s?\b"
# What a reader of any contract looks for: the words of its heading, of its text, and of a figure that decides it.
_KEY_TERMS = [
    [re.compile(each, re.IGNORECASE) for each in term]
    for term in (
        (
            r"price|fees?|rent|charges|payment|compensation|consideration|royalt",
            r"\bpay|price|fees?\b|\brent\b",
            _MONEY,
        ),
        (
            r"grant|services|supply|premises|sale|appoint|purpose|scope|obligations",
            r"\b(?:grants|leases|lets|appoints|engages|shall (?:supply|provide|sell|keep|hold))\b",
            r"exclusive|hereby",
        ),
        (r"\bterm\b|duration|commencement", r"\bterm\b|expire|continue|in force", rf"{_PERIOD}|\b20\d\d\b"),
        (r"terminat|break", r"may (?:\w+ ){0,3}(?:terminate|end)\b", _PERIOD),
        (r"liabilit", r"liability\b.*\b(?:limited|exceed|capped)", rf"{_MONEY}|%|{_PERIOD}"),
        (r"\blaw\b", r"governed by|\blaws? of\b.*\bgovern", r"courts|arbitra"),
    )
]
_WEIGHTY = [
    (re.compile(pattern, re.IGNORECASE), worth)
    for pattern, worth in (
        (_MONEY, 2),
        (rf"{_PERIOD}|%", 1),
        (r"\b(?:must|shall|may|entitled|requires?|required|will)\b", 1),
        (r"\b(?:not|never|no|only|prohibit\w*)\b", 0.5),
    )
]
_MOST_STATEMENTS, _CHARACTERS, _LONG_STATEMENT = 10, 2600, 350
_MOST_DOCUMENTS = 3
# Two documents that share this much of their statements are versions of one text.
_SHARED = 0.25


async def summarise(documents: ResolvedDocuments, families: Families, index: PermittedIndex) -> Evidence:
    named = [each for each in dict.fromkeys(documents.named) if each not in documents.excluded]
    chosen = [await families.judged(each) for each in await index.documents(named[:_MOST_DOCUMENTS])]
    texts = [await asyncio.to_thread(_statements, each, await index.content(each)) for each in chosen]
    differences = _differences(*texts) if documents.task == "comparison" and len(texts) == 2 else []
    statements = differences[: 2 * _MOST_STATEMENTS] or [
        statement
        for each, some in zip(chosen, texts, strict=True)
        for statement in await asyncio.to_thread(_summary, each, some, _CHARACTERS // len(chosen))
    ]
    notes = [
        f"These are {len(statements)} of the {len(differences)} statements that differ."
        if differences
        else "These are the main terms, and not all of them."
    ]
    if is_ambiguous := len(named) > len(chosen):
        notes.append(f"{len(named)} documents match, and this covers {len(chosen)}. Which do you mean?")
    is_sure = not (is_ambiguous or documents.missing or documents.lacks_a_name)
    status: Status = "not_found" if not statements else "answered" if is_sure else "unsure"
    passages = list({each.passage.key: each.passage for each in statements}.values())
    return Evidence(documents, status, statements, documents.notes + notes, passages, not is_sure)


def _statements(document: PermittedDocument, content: ChunkedDocument) -> list[Statement]:
    chunks = zip(document.manifest.chunk_keys(), stored_chunks(content), strict=False)
    return [each for key, chunk in chunks for each in Statement.each_of(Candidate(key, document, chunk, 1))]


def _summary(
    document: PermittedDocument, statements: Sequence[Statement], characters: int
) -> list[Statement]:
    """Returns a contract's key terms, and then the weightiest statement of one section after another."""
    texts = [each.words for each in statements]
    # Of two that are otherwise alike, the shorter and the earlier says more.
    base = [-max(len(text) / _LONG_STATEMENT - 1, 0) - at / len(texts) for at, text in enumerate(texts)]
    wanted = []
    for heading, words, figure in _KEY_TERMS if document.is_contract else ():
        scores = {
            at: base[at] + 2 * bool(figure.search(text)) + 2 * bool(heading.search(_section(statements[at])))
            for at, text in enumerate(texts)
            if words.search(text)
        }
        wanted += sorted(scores, key=lambda at: -scores[at])[:1]
    left = {
        at: base[at] + sum(worth for sign, worth in _WEIGHTY if sign.search(text))
        for at, text in enumerate(texts)
    }
    while left and len(wanted) < 2 * _MOST_STATEMENTS:
        taken = Counter(_section(statements[at]) for at in wanted)
        wanted.append(max(left, key=lambda at: left[at] - taken[_section(statements[at])]))
        del left[wanted[-1]]
    chosen = list[int]()
    for at in dict.fromkeys(wanted):
        if not chosen or sum(len(texts[each]) for each in (*chosen, at)) <= characters:
            chosen.append(at)
    return [statements[at] for at in sorted(chosen[:_MOST_STATEMENTS])]


def _differences(one: Sequence[Statement], other: Sequence[Statement]) -> list[Statement]:
    """Returns the statements that only one of two versions has, from each in turn. It is empty for unlike texts."""
    first, second = ({_plain(each): each for each in some} for some in (one, other))
    if len(first.keys() & second.keys()) < _SHARED * min(len(first), len(second)):
        return []
    return list(
        interleave_longest(
            *([a[key] for key in a if key not in b] for a, b in ((first, second), (second, first)))
        )
    )


def _plain(statement: Statement) -> str:
    # A clause that was only renumbered has not changed.
    return squeezed(_CLAUSE_NUMBER.sub("", statement.words).casefold())


def _section(statement: Statement) -> str:
    return " ".join(statement.passage.chunk.headings[-2:])
