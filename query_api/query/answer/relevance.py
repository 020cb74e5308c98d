"""Decides whether the best passages answer the question at all.

The figures are logits of the default cross-encoder. docs/quality.md says how they were chosen.
"""

import math
from collections.abc import Sequence

from processors.text.language.words import stem, words_of
from query_api.candidates import Candidate
from query_api.query.parse.words import split_words
from schemas.model.index import QueryTerms

_OFF_TOPIC = -8.5
# A passage this far below the best is not worth quoting beside it.
_FAR_BELOW = 6
# Among many documents something always resembles the question, so a weaker passage must also share its words.
_SURE, _PLAUSIBLE, _MOST_OF_THE_WORDS = -1, -5, 0.6
_FEW_PASSAGES = 8
# Without the cross-encoder, the words are all there is.
_HALF_OF_THE_WORDS = 0.5
_ABOUT_THE_DOCUMENT = frozenset(("docum", "contr", "agree", "claus", "inclu"))

# A logistic regression for whether one document has the clause.
_WEIGHTS = {
    "best logit": 0.226,
    "words found": 1.231,
    "length of question": 1.062,
    # A question in the contract's own defined terms scores well against every clause.
    "capitalised words": -0.646,
    "length of document": 0.153,
    "has a term of art": -1.199,
    "its wordings found": 1.235,
}
_THRESHOLD = 1.0


def worth_quoting(terms: QueryTerms, candidates: Sequence[Candidate], inside: bool) -> list[Candidate]:
    """Returns the candidates worth quoting, best first. `inside` says that the asker chose the documents."""
    asked = {stem(word.key) for word in split_words(terms.text) if word.has_content}
    asked = asked - _ABOUT_THE_DOCUMENT or asked
    shares = {each.key: len(asked & _stems(each)) / max(len(asked), 1) for each in candidates}
    read = [(each, each.relevance) for each in candidates if each.relevance is not None]
    if not read:
        return [each for each in candidates[:3] if each.exact or shares[each.key] >= _HALF_OF_THE_WORDS]
    least = max(max(logit for _, logit in read) - _FAR_BELOW, _OFF_TOPIC)
    if inside:
        present = _has_the_clause(terms, asked, read)
        worthy = {each.key for each, logit in read if present and logit > least}
    else:
        sure = _SURE if len(candidates) > _FEW_PASSAGES else _PLAUSIBLE
        worthy = {
            each.key
            for each, logit in read
            if logit > least
            and (
                (logit > sure and (shares[each.key] or sure == _PLAUSIBLE))
                or (logit > _PLAUSIBLE and shares[each.key] >= _MOST_OF_THE_WORDS)
            )
        }
    return [each for each in candidates if each.exact or each.key in worthy]


def _has_the_clause(terms: QueryTerms, asked: set[str], read: Sequence[tuple[Candidate, float]]) -> bool:
    synonyms = [" ".join(words_of(each)) for each in terms.synonyms]
    best_texts = [" ".join(words_of(each.in_context)) for each, _ in read[:5]]
    signs = {
        "best logit": max(logit for _, logit in read),
        "words found": len(asked & {found for each, _ in read for found in _stems(each)})
        / max(len(asked), 1),
        "length of question": math.log(max(len(asked), 1)),
        "capitalised words": min(sum(word.capital for word in split_words(terms.text)), 4),
        "length of document": min(math.log(max(read[0][0].document.manifest.chunks, 10)), 5),
        "has a term of art": bool(synonyms),
        "its wordings found": min(max(sum(each in text for each in synonyms) for text in best_texts), 2),
    }
    return sum(_WEIGHTS[name] * value for name, value in signs.items()) >= _THRESHOLD


def _stems(candidate: Candidate) -> set[str]:
    return {stem(word) for word in words_of(candidate.in_context)}
