"""Reads a document's terms: the words of each, and its value. Nothing here depends on another document."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence

from processors.text.cards.kinds import is_a_kind_of_contract, is_an_nda, is_correspondence, is_rules
from processors.text.language.dates import writes_day_first
from processors.text.language.spans import blanked
from processors.text.lineage.changes import Change, read_amendment
from processors.text.lineage.instructions import Act
from processors.text.lineage.threads import binding_text
from processors.text.terms.days import Days, Found
from processors.text.terms.denials import contradicts
from processors.text.terms.expiry import find_expiry
from processors.text.terms.law import find_law
from processors.text.terms.linear import LinearModel
from processors.text.terms.renewal import find_renewal
from processors.text.terms.sentences import Sentence, sentences_of
from processors.text.terms.tagger import Tagged, stance_of
from schemas.model.index import ChunkedDocument
from schemas.model.terms import CHANGES, DOUBT, MAIN_PROVISIONS, NDA_POINTS, OPENING, PRESENT, PROVISIONS, Tag
from schemas.model.text import Card

_MOST_TAGS, _MOST_CHANGES, _FRONT, _FIRST_SENTENCES = 4, 200, 60_000, 40
_BINDING, _FEWEST_SIGNS = ("governing_law", "expires", "renews_automatically", *MAIN_PROVISIONS), 2
_SPEAKS_OF_ITSELF = re.compile(
    r"(?i)\bthis (?:agreement|contract|lease|deed|undertaking|guarantee|charter)\b"
)
# A heading alone may score well, and says nothing.
_FEWEST_WORDS = 6
_A_CONTRACT, _TOP = re.compile(r"(?i)\b(?:agreement|contract|lease|deed|licen[cs]e|facility)\b"), 1000
_FAINT, _NEARLY = 0.03, 0.9
_TAKES_AWAY = re.compile(r"(?i)\b(?:no longer|ceases? to (?:be|apply|have)|(?:is|are) released from)\b")
_CAPITALS = re.compile(r"[^a-z]*|(?:\S+ )?(?:[A-Z]\S*(?: |$)|(?:of|and|to|for|the|on|or) )+")


def read_terms(document: ChunkedDocument, model: LinearModel) -> dict[str, list[Tag]]:
    """Returns the tags of each term, the best first."""
    if not _may_be_an_agreement(document):
        return {}
    text, analysis = binding_text(document), document.analysis
    changes = read_amendment(text).changes[:_MOST_CHANGES] if analysis.lineage.role == "amendment" else ()
    # An amendment may quote the words that it replaces.
    text = blanked(text, (each.former_words for each in changes if each.former_words))
    tagged = Tagged(model, sentences_of(text, analysis.chunks))
    days = Days(tagged, analysis.card, writes_day_first(text[:_FRONT]))
    values = find_renewal(tagged) | {
        "agreement_date": days.made,
        "effective_date": days.start,
        "expires": find_expiry(tagged, days),
        "governing_law": find_law(tagged),
    }
    if changes and (expires := values["expires"]) and expires.basis:
        # An amendment counts its years from its base's days, and not from its own.
        values["expires"] = Found(None, expires.at)
    tags = {name: [_tag(document, tagged.sentences[each.at], each)] for name, each in values.items() if each}
    for name in PROVISIONS:
        if name not in NDA_POINTS or is_an_nda(analysis.card.kind):
            tags[name] = list(_provision(name, document, tagged, changes))
    tags[OPENING] = [
        _tag(document, each, Found(None, 0)) for each in _opening(tagged.sentences, analysis.card)
    ]
    tags[CHANGES] = [
        _tag(document, each, Found(None, 0))
        for each in tagged.sentences
        if any(change.start < each.end and each.start < change.end for change in changes)
    ][:_MOST_CHANGES]
    return {name: some for name, some in tags.items() if some}


def is_an_agreement(document: ChunkedDocument, tags: Mapping[str, list[Tag]]) -> bool:
    """An order form or a letter may have no telling title, and is then known by its signatures and its terms."""
    card, is_amendment = document.analysis.card, document.analysis.lineage.role == "amendment"
    if is_amendment or not _may_be_an_agreement(document):
        return is_amendment and (len(card.parties) > 1 or bool(_A_CONTRACT.search(document.text, 0, _TOP)))
    # A "Contract Review Procedure" has a contract's word in its title too.
    if is_a_kind_of_contract(card.kind) and not re.search(
        r"(?i)\bcontracts? (?!for|of|on|no|to|with|between|regarding)[a-z]", card.title
    ):
        return True
    binding = sum(name in tags and tags[name][0].probability >= PRESENT for name in _BINDING)
    names_itself = bool(_SPEAKS_OF_ITSELF.search(document.text))
    signs = binding + bool(card.signed_by) + names_itself
    is_published = (card.kind or "").startswith("terms") and not card.signed_by
    has_sides = len(card.parties) > 1 or bool(card.signed_by)
    return (
        not is_published
        and signs >= (_FEWEST_SIGNS if has_sides else 2 * _FEWEST_SIGNS)
        and (has_sides or names_itself)
    )


def _may_be_an_agreement(document: ChunkedDocument) -> bool:
    analysis = document.analysis
    return analysis.lineage.role == "amendment" or not (
        is_rules(analysis.card.kind) or is_correspondence(document.text)
    )


def _provision(
    name: str, document: ChunkedDocument, tagged: Tagged, changes: Sequence[Change]
) -> Iterator[Tag]:
    likely = tagged.best(name, PRESENT - DOUBT, 2 * _MOST_TAGS)
    if name in NDA_POINTS and (against := _going_against(name, tagged, likely)):
        yield _tag(document, against, Found(False, 0))
        return
    if not likely:
        return
    best = likely[0][1]
    kept = [(at, each) for at, each in likely if each >= PRESENT] or likely[:1]
    kept = [(at, each) for at, each in kept if not _is_a_heading(tagged.sentences[at])] or [
        (min(kept[0][0] + 1, len(tagged.sentences) - 1), best)
    ]
    value = True
    if name in NDA_POINTS:
        stances = {at: tagged.probability(stance_of(name), at) for at, _ in kept}
        odds = {at: each / (1.01 - each) for at, each in kept}
        value = sum(odds[at] * (stances[at] - 0.5) for at in odds) > 0
        kept.sort(key=lambda each: (stances[each[0]] > 0.5) != value)
    for place, (at, probability) in enumerate(kept[:_MOST_TAGS]):
        sentence = tagged.sentences[at]
        deletes = any(
            each.instruction.act is Act.DELETE or _TAKES_AWAY.search(sentence.words)
            for each in changes
            if each.start < sentence.end and sentence.start < each.end
        )
        yield _tag(document, sentence, Found(None if deletes else value, at), probability if place else best)


def _going_against(name: str, tagged: Tagged, likely: Sequence[tuple[int, float]]) -> Sentence | None:
    """Returns a sentence that plainly says the opposite, unless another is much likelier to be the point."""
    near = tagged.best(name, _FAINT, _MOST_TAGS)
    rivals = (each for at, each in likely if not contradicts(name, tagged.sentences[at].words))
    least = max(rivals, default=0) * _NEARLY
    found = (tagged.sentences[at] for at, each in near if each >= least)
    return next((each for each in found if contradicts(name, each.words)), None)


def _opening(sentences: Sequence[Sentence], card: Card) -> list[Sentence]:
    """Returns the first sentence that names most of the parties."""
    return sorted(
        sentences[:_FIRST_SENTENCES], key=lambda each: -sum(party in each.words for party in card.parties)
    )[:1]


def _is_a_heading(sentence: Sentence) -> bool:
    return sentence.words.count(" ") < _FEWEST_WORDS and bool(_CAPITALS.fullmatch(sentence.words))


def _tag(document: ChunkedDocument, sentence: Sentence, found: Found, probability: float = 1) -> Tag:
    chunk, start, end = document.analysis.chunks[sentence.ordinal], sentence.start, sentence.end
    opened = [number for offset, number in chunk.clauses if offset <= start]
    straddles = any(start < offset < end for offset, _ in chunk.clauses)
    clause = opened[-1] if opened and not straddles else chunk.clause
    page = chunk.page and max(chunk.page, bisect_right(document.page_starts, start))
    words = document.text[start:end]
    return Tag(
        found.value, round(probability, 3), sentence.ordinal, start, end, clause, page, words, found.basis
    )
