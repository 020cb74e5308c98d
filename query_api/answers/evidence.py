"""Decides whether the best passages answer the question at all."""

from collections.abc import Sequence

from processors.text.lexicon import words_of
from query_api.search.candidates import Candidate
from query_api.understanding.words import words
from schemas.index import Wording

# Cross-encoder logits. Below them a passage is off the topic.
_LEAST_ANYWHERE, _LEAST_INSIDE = -5.5, -7.0
# Without the cross-encoder, this share of the question's words must be in a passage.
_LEAST_COVERAGE = 0.5
_STEM = 5


def answering(wording: Wording, candidates: Sequence[Candidate], inside: bool) -> list[Candidate]:
    """Those worth quoting, in order. `inside` says that the asker chose the documents."""
    if all(each.relevance is None for each in candidates):
        return [
            each for each in candidates[:3] if each.exact or coverage(wording.words, each) >= _LEAST_COVERAGE
        ]
    least = _LEAST_INSIDE if inside else _LEAST_ANYWHERE
    return [
        each for each in candidates if each.exact or (each.relevance is not None and each.relevance > least)
    ]


def coverage(question: str, candidate: Candidate) -> float:
    asked = {word.key[:_STEM] for word in words(question) if word.has_content}
    return len(asked & {word[:_STEM] for word in words_of(candidate.in_context)}) / max(len(asked), 1)
