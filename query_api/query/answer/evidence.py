"""Chooses the passages that an answer rests on, and says what it leaves out."""

from collections.abc import Sequence
from dataclasses import dataclass

from processors.text.language.words import words_of
from query_api.candidates import Candidate
from query_api.query.answer.relevance import answering
from query_api.query.parse.words import STOP_WORDS, split_words
from query_api.query.resolve.documents import Focus
from schemas.model.index import ChunkKey, Wording
from schemas.names import Address

_MOST_DOCUMENTS = 6

Groups = list[list[Candidate]]


@dataclass(frozen=True)
class Grounds:
    focus: Focus
    wording: Wording
    # The passages of each document that gets a quotation, the best first.
    groups: Groups
    notes: list[str]
    # Those that the asker wanted to see beside the answer.
    considered: Sequence[Candidate] = ()

    @property
    def addresses(self) -> set[Address]:
        return {each.address for group in (*self.groups, self.considered) for each in group}

    @property
    def sources(self) -> list[ChunkKey]:
        return [
            *self.focus.sources,
            *(each.key for group in (*self.groups, self.considered) for each in group),
        ]


def grounds(
    focus: Focus, wording: Wording, candidates: Sequence[Candidate], across: bool, filtered: bool
) -> Grounds:
    groups, notes = (
        _in_named(focus, wording, candidates)
        if focus.found
        else _anywhere(focus, wording, candidates, across, filtered)
    )
    narrowed = ["The filter on documents may be leaving it out."] if filtered and focus.missing else []
    return Grounds(focus, wording, groups, focus.notes + narrowed + notes)


def _in_named(focus: Focus, wording: Wording, candidates: Sequence[Candidate]) -> tuple[Groups, list[str]]:
    groups: Groups = []
    notes = []
    for place in focus.found:
        keys = set(place.keys)
        inside = [each for each in candidates if each.key.document_key in keys]
        found = _by_document(answering(wording, inside, inside=True))[
            : max(_MOST_DOCUMENTS // len(focus.found), 1)
        ]
        groups += found
        if not found:
            notes.append(
                f"Nothing in “{place.said}” seems to answer this. Search it before you rely on that."
            )
        elif 0 < len(found) < len(keys):
            notes.append(f"{len(keys)} documents match “{place.said}”, and this answer covers {len(found)}.")
    return groups, notes


def _anywhere(
    focus: Focus, wording: Wording, candidates: Sequence[Candidate], across: bool, filtered: bool
) -> tuple[Groups, list[str]]:
    relevant = answering(wording, candidates, inside=filtered)
    for place in focus.missing:
        # It may be no document's name after all, but a thing that rules speak of, such as "the Client Agreement".
        said = f" {' '.join(word.key for word in split_words(place.said) if word.has_content)} "
        relevant = [each for each in relevant if said in _content(each.in_context)]
    groups = _by_document(relevant)
    if across and groups:
        groups = groups[:_MOST_DOCUMENTS]
        return groups, [
            f"This covers the {len(groups)} closest documents only. A review asks each of them all."
        ]
    others = relevant and (len(groups) > 1 or relevant[0].copies)
    return [relevant] if relevant else [], [
        "Other documents speak of this too. Name one to ask only that."
    ] if others else []


def _content(text: str) -> str:
    return f" {' '.join(word for word in words_of(text) if word not in STOP_WORDS)} "


def _by_document(candidates: Sequence[Candidate]) -> Groups:
    groups: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        groups.setdefault(candidate.key.document_key, []).append(candidate)
    return list(groups.values())
