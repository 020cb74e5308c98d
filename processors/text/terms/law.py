"""Reads the place whose law governs a contract."""

import re

from processors.text.language.places import is_a_part, places_in, with_its_parts
from processors.text.language.spans import preceding
from processors.text.terms.days import Found
from processors.text.terms.tagger import Tagged

_FLAGS = re.IGNORECASE | re.VERBOSE
_LAW_OF = re.compile(
    r"""\blaws?\b(?:[\s,:|()]|\b(?:and|the|of|in|regulations?|statutes|judicial|decisions|thereof|force|effect|applicable
        |applying|then|from|time|to|for|being|state|commonwealth|province|republic|kingdom|federal|people['’]?s?|emirate
        |union|canton|territory|grand|duchy|internal|substantive|is|shall|be|that|those|as|applied|prevailing|practice
        |governing|this|agreement|contract|island|procedures?|courts?)\b)*$""",
    _FLAGS,
)
_ITS_LAW = re.compile(r"(?i)(?:['’]s)?(?: (?:state|substantive|internal|domestic|federal|civil|common))* law")
_STATES_IT = re.compile(
    r"""\b(?:governing|choice\ of|proper)\ law\b|\blaws?\b[^.;]{0,60}\ (?:shall|will)\ (?:control|govern)\b
      | \bthis\ (?:agreement|contract|deed)\b[^.;]{0,60}\b(?:governed|construed|sealed\ instrument)\b""",
    _FLAGS,
)
_POINTS_BACK = re.compile(
    r"(?i)\b(?:laws? (?:thereof|of (?:that|such|said) )|(?:whose|its|that \w+['’]s) laws?\b)"
)
_GOVERNS = re.compile(r"(?i)\b(?:govern|constru|interpret|appl(?:y|ies)\b|subject to|accordance with)")
_OF_A_PARTY = re.compile(
    r"(?i)\b(?:organi[sz]ed|incorporated|existing|formed|registered|established|standing|constituted)\b[\w ,]{0,70}$"
)
_OTHER_PLACE = re.compile(
    r"\b[Ll]aws? of (?:the )?(?:(?:State|Republic|Kingdom|Province|Commonwealth) of )?"
    r"((?!State|Republic|Province|Commonwealth|Territory|Country|Jurisdiction)"
    r"[A-Z][a-z]+(?: [A-Z][a-z]+){0,2}+)\b(?!['’])"
)
_TURNS_AWAY = re.compile(r"(?i)court|\bexcept\b")
_LEAST, _LIKELY, _MOST = 0.04, 0.5, 8


def find_law(tagged: Tagged) -> Found | None:
    for at, probability in tagged.best("governing_law", _LEAST, _MOST):
        # A sentence may run on into the next chunk.
        sentences = tagged.sentences[at : at + 1 + (not tagged.sentences[at].words.endswith("."))]
        words = " ".join(each.words for each in sentences)
        is_about_it = _GOVERNS.search(words) or probability >= _LIKELY
        if is_about_it and (place := law_in(words, loosely=probability >= _LIKELY)):
            return Found(place, at)
    stated = (
        Found(place, at)
        for at, each in enumerate(tagged.sentences)
        if "law" in (words := f"{each.heading}: {each.words}").lower() and _STATES_IT.search(words)
        if (place := law_in(words))
    )
    return next(stated, None)


def law_in(words: str, loosely: bool = False) -> str | None:
    """Prefers a state to its country. With `loosely`, a place need not stand beside the word "law"."""
    places = [
        each
        for each in places_in(words)
        if words[each.start].isupper() and not _OF_A_PARTY.search(preceding(words, each.start, 90))
    ]
    of_law = [
        each
        for each in places
        if _LAW_OF.search(preceding(words, each.start, 90)) or _ITS_LAW.match(words, each.end)
    ]
    if (
        not of_law
        and (other := _OTHER_PLACE.search(words))
        and not _OF_A_PARTY.search(words[: other.start()])
    ):
        return other[1]
    if not of_law and (law := _POINTS_BACK.search(words)):
        of_law = [each for each in places if each.start < law.start()][-1:]
    if not of_law and loosely and (law := re.search(r"(?i)\b(?:laws?|regulations|legislation)\b", words)):
        of_law = [
            each
            for each in places
            if law.end() < each.start and not _TURNS_AWAY.search(words, law.end(), each.start)
        ]
    if not of_law:
        return None
    parts = with_its_parts(of_law[0].name)
    near = (each for each in places if each in of_law or 0 < each.start - of_law[0].end < 60)
    return next((each.name for each in near if each.name in parts and is_a_part(each.name)), of_law[0].name)
