"""Makes a search's terms: keywords with their weights, synonyms, look-ups, and the wording that the models read."""

import re
from dataclasses import replace

from query_api.query.parse.thesaurus import synonyms
from query_api.query.parse.words import has_content, replace_words, split_words
from query_api.query.resolve.documents import ResolvedDocuments
from query_api.query.retrieve.look_ups import with_look_ups
from schemas.model.index import KeywordWeights, QueryTerms

_WEIGHTS = KeywordWeights(word_pairs=0.3, headings=0.15, further_synonyms=0.3, earlier=0.4)
# Inside chosen documents, a heading tells more.
_WEIGHTS_WITHIN = replace(_WEIGHTS, headings=0.6)
_PREAMBLE = re.compile(
    r"\W*(?:who (?:are|is) the (?:counter)?part(?:y|ies)(?: to)?"
    r"|when was (?:it )?(?:signed|made|dated|entered into)|what is the date)\W*",
    re.IGNORECASE,
)


def query_terms(documents: ResolvedDocuments, within: bool) -> QueryTerms:
    topic = documents.topic
    if not documents.interpret:
        return QueryTerms(topic, topic, topic, _WEIGHTS)
    terms = QueryTerms(
        topic,
        _keywords(topic) if has_content(topic) else topic,
        for_models(documents.wording, documents.earlier),
        _WEIGHTS_WITHIN if within else _WEIGHTS,
        synonyms(topic),
        _keywords(documents.earlier),
    )
    return with_look_ups(terms, within)


def _keywords(text: str) -> str:
    # "What" and "could" are rare in legal text, and so would weigh as much as the subject.
    return replace_words(
        text, ((word, "") for word in split_words(text) if not word.has_content and len(word.key) > 1)
    )


def for_models(question: str, earlier: str = "") -> str:
    """Adds some synonyms, since a model knows few terms of art, and the earlier question that this one leans on."""
    alike = ", ".join(synonyms(question)[:4])
    return question + (f" ({alike})" if alike else "") + (f" [after: {earlier}]" if earlier else "")


def asks_for_the_preamble(topic: str) -> bool:
    """Returns whether it asks for the parties, date or purpose, which the opening sentence gives in other words."""
    return bool(_PREAMBLE.fullmatch(topic))
