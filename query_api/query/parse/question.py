"""Reads a question once: its words with their typos mended, and the phrases that point at documents."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from processors.text.language.words import both_numbers
from query_api.permitted_index import PermittedIndex
from query_api.query.parse.references import GENERIC, PLURAL, DocumentReference, find_references
from query_api.query.parse.tasks import points_back, split_parts
from query_api.query.parse.typos import corrections
from query_api.query.parse.words import QUESTION_WORDS, Word, replace_words, split_words
from schemas.model.index import WordUsage

_MANY = "|".join(sorted(PLURAL - {"ones", "letters", "files"}))
_ACROSS = re.compile(
    rf"\b(?:(?:which|what|all|any of|across|how many|list)\b(?: [\w-]+){{0,3}} (?:{_MANY})"
    r"|(?:every|each|any) (?:contract|agreement|nda))\b",
    re.IGNORECASE,
)
_ALSO_SUBJECTS = ("licences", "licenses", "policies", "documents")
_EXCLUDING = re.compile(r"\b(?:other than|except|apart from|excluding|besides|but not)\s+$", re.IGNORECASE)
_COMPARING = re.compile(
    r"\b(?:compar\w+|contrast|differ\w*|versus|vs|both|each|same|than|between|which\b.* or)\b", re.IGNORECASE
)
_MOST_REFERENCES = 6


@dataclass(frozen=True)
class ParsedQuestion:
    text: str
    # False when the asker wants the text taken as typed. The other fields are then empty.
    interpret: bool
    words: Sequence[Word] = ()
    references: Sequence[DocumentReference] = ()
    # The words of a sentence that does nothing but describe the document.
    description: Sequence[Word] = ()
    # It asks about many documents at once, as "which contracts…" does.
    across: bool = False
    word_usage: Mapping[str, WordUsage] = field(default_factory=dict)
    # For each party that was taken for a typo, the word as it was typed.
    mended: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def compares(self) -> bool:
        """Returns whether each thing that it names wants an answer of its own."""
        joined = any(
            self.text[a.words[-1].end : b.words[0].start].strip(" ,") in ("and", "or")
            for a, b in pairwise(self.references)
        )
        in_parts = len(self.references) == len(split_parts(self.text)) > 1
        # The "between" of "the agreement between Zix and Bosch" compares nothing.
        outside = replace_words(self.text, ((word, "") for each in self.references for word in each.words))
        return joined or in_parts or bool(_COMPARING.search(outside))

    def unmended(self, phrase: str) -> str:
        return replace_words(
            phrase, ((w, self.mended[w.key]) for w in split_words(phrase) if w.key in self.mended)
        )

    def excludes(self, reference: DocumentReference) -> bool:
        """Returns whether the reference is to be left out, as in "other than the Bosch NDA"."""
        return bool(_EXCLUDING.search(self.text, 0, reference.words[0].start))


async def parse(text: str, index: PermittedIndex, interpret: bool = True) -> ParsedQuestion:
    if not interpret:
        return ParsedQuestion(text, interpret)
    text, usage, mended = await _mend_typos(unicodedata.normalize("NFC", text), index)
    words = split_words(text)
    references = list(find_references(text, words))[:_MOST_REFERENCES]
    description, across = _description(words, references), _is_across(text)
    return ParsedQuestion(text, interpret, words, references, description, across, usage, mended)


def _is_across(text: str) -> bool:
    """Returns False for "which licences does this contract grant?", whose plural is a subject of one document."""
    match = _ACROSS.search(text)
    return bool(match and not (match[0].lower().endswith(_ALSO_SUBJECTS) and points_back(text)))


async def _mend_typos(text: str, index: PermittedIndex) -> tuple[str, dict[str, WordUsage], dict[str, str]]:
    """Returns the mended text, how the readable documents use its words, and the parties that were mended."""
    words = split_words(text)
    references = list(find_references(text, words))
    referring = {word.key for each in references for name in each.names for word in name}
    names = referring | {word.key for word in words if word.capital and word.has_content}
    forms = {form for key in referring for form in both_numbers(key)}
    usage = await index.word_usage(forms | {word.key for word in words if word.has_content}, names | forms)
    for key in referring & usage.keys():
        # "The egg contract" is the one on eggs.
        used = (usage[form] for form in (key, *both_numbers(key)) if form in usage and usage[form].documents)
        usage[key] = next(used, usage[key])
    mended = await corrections(index, words, referring, usage)
    changes = (
        (w, mended[w.key].title() if w.text[0].isupper() else mended[w.key]) for w in words if w.key in mended
    )
    in_a_name = {word for each in references if each.is_to_a_contract for word in each.words}
    parties = {
        mended[word.key]: word.text
        for word in words
        if word.key in mended and mended[word.key] not in GENERIC
        if usage[mended[word.key]].as_party or (word in in_a_name and word.key in referring)
    }
    return replace_words(text, changes), usage, parties


def _description(words: list[Word], references: list[DocumentReference]) -> list[Word]:
    """Returns the first sentence of "Take our NDA with Bosch, signed in May. How long does it last?"."""
    if not references or (first := references[0]).noun.part == words[-1].part:
        return []
    sentence = [word for word in words if word.part == first.noun.part]
    opening = sentence[: sentence.index(first.noun)]
    lead = [word for word in opening if word.has_content and word not in first.words and not word.capital]
    return [] if len(lead) > 2 or any(word.key in QUESTION_WORDS for word in opening) else sentence
