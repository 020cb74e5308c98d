"""Tells which of a contract's terms a question asks about, if any, by its words and by its meaning."""

import asyncio
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from processors.text.terms.linear import Floats, LinearModel, hashes_of
from processors.text.terms.sentences import Sentence
from query_api.permitted_index import PermittedIndex
from query_api.query.parse.words import split_words
from schemas.errors import UnavailableError

BY_WORDS, BY_MEANING = (Path(__file__).with_name(f"terms_by_{each}.npz") for each in ("words", "meaning"))
NONE = "none"

# These say only that a contract is asked about, whatever its term.
_FRAME = """which what whats how many list show find give tell me pull please pls kindly do does did is are was there
    any anything the a an this that these those our we have has got of in under ones one contract contracts agreement
    agreements document documents nda ndas deal deals clause clauses provision provisions section language wording
    include includes included including contain contains containing mention mentions mentioned state states specify
    specifies specified indicate indicates say says whether or it its some certain circumstances kind sort still
    currently"""
FRAME_WORDS = frozenset(_FRAME.split())
# These do not make a question one about something narrower.
_NEUTRAL = """party parties receiving disclosing recipient discloser confidential information info side counterparty
    supplier vendor customer client allow permit require prohibit prevent restrict forbid bar stop let provide right
    obligation obliged apply happen conditions arrangement requirement need want get make consider agreed express
    expressly actually somebody someone anyone able exactly lack missing"""
_NEUTRAL_WORDS = frozenset(hashes_of(_NEUTRAL))
_LIKELY, _CLEAR = 0.4, 0.6
# What each of the two models counts for when both are heard.
_EACH = 0.65


@dataclass(frozen=True)
class AskedTerm:
    name: str
    probability: float
    # The words that are not about the term, as "data breaches" in "is liability for data breaches capped?".
    further_words: tuple[str, ...]
    # It asks about the term, and about nothing narrower.
    is_plain: bool


@dataclass(frozen=True)
class TermModel:
    by_words: LinearModel
    # A row for each dimension of this embedder's vectors, and then one of biases.
    by_meaning: Floats
    embedder: str

    @classmethod
    @cache
    def shipped(cls) -> Self:
        with np.load(BY_MEANING) as stored:
            return cls(
                LinearModel.load(BY_WORDS), stored["weights"].astype(np.float32), str(stored["embedder"])
            )

    def asked(self, subject: str, vector: Floats | None) -> AskedTerm | None:
        words = [
            each.key
            for each in split_words(subject.replace("non ", "non"))
            if each.has_content and not _NEUTRAL_WORDS.issuperset(hashes_of(each.key))
        ]
        whole, nothing, *of_words = self.by_words.scores([Sentence(each) for each in (subject, "", *words)])
        if vector is not None:
            whole = _EACH * (whole + np.append(vector, 1) @ self.by_meaning)
        best = int(whole.argmax())
        name, probability = self.by_words.names[best], float(1 / np.exp(whole - whole[best]).sum())
        if name == NONE or probability < _LIKELY:
            return None
        further = tuple(
            word
            for word, each in zip(words, of_words, strict=True)
            if each[best] <= nothing[best] or word[0].isdigit()
        )
        is_plain = (
            probability >= _CLEAR and 4 * len(further) <= len(words) and not any(map(str.isdigit, further))
        )
        return AskedTerm(name, probability, further, is_plain)


def subject_of(question: str) -> str:
    return " ".join(word.key for word in split_words(question) if word.key not in FRAME_WORDS)


async def asked_term(question: str, index: PermittedIndex) -> AskedTerm | None:
    """With another embedder than the default, or with none to be had, it goes by the words alone."""
    model, subject, vector = TermModel.shipped(), subject_of(question), None
    if not subject:
        return None
    if index.embedder == model.embedder and "vectors" not in index.degraded:
        try:
            vector = await asyncio.to_thread(index.embed, subject)
        except UnavailableError:
            index.degraded.add("vectors")
    return model.asked(subject, vector)
