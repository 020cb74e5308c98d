"""Chooses the passages that an answer rests on, and says what it leaves out."""

from collections.abc import Sequence
from dataclasses import dataclass

from more_itertools import map_reduce

from processors.text.language.words import words_of
from query_api.candidates import Candidate
from query_api.permitted_index import PermittedIndex
from query_api.query.answer.relevance import worth_quoting
from query_api.query.parse.words import STOP_WORDS, split_words
from query_api.query.rank.ranker import Ranking
from query_api.query.resolve.documents import ResolvedDocuments
from schemas.model.index import QueryTerms

_MOST_DOCUMENTS = 6

Groups = list[list[Candidate]]


@dataclass(frozen=True)
class Evidence:
    documents: ResolvedDocuments
    terms: QueryTerms
    # The passages of each document that gets a quotation, the best first. With none, the answer is `not_found`.
    groups: Groups
    notes: list[str]
    # The candidates that the asker wanted to see beside the answer.
    considered: Sequence[Candidate]

    @property
    def candidates(self) -> list[Candidate]:
        return [each for group in (*self.groups, self.considered) for each in group]


def select_evidence(ranking: Ranking, index: PermittedIndex, considered: int) -> Evidence:
    documents, terms, candidates = ranking.documents, ranking.terms, ranking.candidates
    filtered = index.filters.documents is not None
    if documents.is_fallback:
        # The subject may have changed to a policy or a law. Another contract would be a look-alike.
        candidates = [each for each in candidates if not each.document.is_contract]
    groups, notes = (
        _in_named(ranking)
        if documents.found
        else _anywhere(documents, worth_quoting(terms, candidates, filtered))
    )
    narrowed = ["The filter on documents may be leaving it out."] if filtered and documents.missing else []
    return Evidence(documents, terms, groups, documents.notes + narrowed + notes, candidates[:considered])


def _in_named(ranking: Ranking) -> tuple[Groups, list[str]]:
    groups, notes, names = Groups(), list[str](), ranking.documents.found
    for each in names:
        inside = [c for c in ranking.candidates if c.document.revision.address in each.addresses]
        found = _by_document(worth_quoting(ranking.terms, inside, True))[
            : max(_MOST_DOCUMENTS // len(names), 1)
        ]
        groups += found
        if not found:
            notes.append(f"Nothing in “{each.name}” seems to answer this. Search it before you rely on that.")
        elif len(found) < (count := len(set(each.addresses))):
            notes.append(f"{count} documents match “{each.name}”, and this answer covers {len(found)}.")
    return groups, notes


def _anywhere(documents: ResolvedDocuments, relevant: list[Candidate]) -> tuple[Groups, list[str]]:
    for missing in documents.missing:
        # It may be no document's name after all, but a thing that rules speak of, such as "the Client Agreement".
        name = f" {' '.join(word.key for word in split_words(missing.name) if word.has_content)} "
        relevant = [each for each in relevant if name in _content(each.in_context)]
    if not (groups := _by_document(relevant)[:_MOST_DOCUMENTS]):
        return [], []
    if documents.across:
        return groups, [
            f"This covers the {len(groups)} closest documents only. A review asks each of them all."
        ]
    has_others = len(groups) > 1 or relevant[0].copies
    return [relevant], ["Other documents speak of this too. Name one to ask only that."] if has_others else []


def _content(text: str) -> str:
    return f" {' '.join(word for word in words_of(text) if word not in STOP_WORDS)} "


def _by_document(candidates: Sequence[Candidate]) -> Groups:
    return list(map_reduce(candidates, lambda each: each.key.document_key).values())
