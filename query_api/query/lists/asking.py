"""Finds the words by which a question asks for many contracts, such as "which of our supply agreements"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from itertools import islice, takewhile

from processors.text.language.spans import Span
from processors.text.language.words import singular
from query_api.query.parse.words import QUESTION_WORDS, Word, split_words

_FLAGS = re.IGNORECASE | re.VERBOSE
_ANY_KIND = "contract|agreement|agmt|deal|arrangement"
_A_KIND = "m?nda|(?:sub)?lease|licen[cs]e|msa|sow|spa|deed|letter"
_ROLES = """suppliers vendors customers clients counterparties partners landlords tenants licensees licensors resellers
    distributors agents agencies contractors subcontractors consultants manufacturers providers carriers sponsors
    franchisees subscriptions partnerships distributorships ones those these them documents policies files"""
_NOUN = re.compile(
    rf"""\b(?:(?P<any>(?:{_ANY_KIND})s)|(?P<kind>(?:{_A_KIND})s|tenancies)
        |(?:every|each|any)\ (?:[\w-]+\ ){{0,2}}?(?:(?P<one>{_ANY_KIND})|(?P<one_kind>{_A_KIND}))(?!s
            |\ (?:with|year)\ the))\b""",
    _FLAGS,
)
_WHICH = r"\b(?:which|what|how\ many|list|count|number)(?:\ (?:of|all|the|our|my|those|these))*"
_ROLE = re.compile(
    rf"(?:{_WHICH}|\bany\ of\ our|\beach\ of)\ (?:[\w-]+\ )?(?P<noun>{'|'.join(_ROLES.split())})\b", _FLAGS
)
_WITHOUT_A_NOUN = re.compile(
    r"""(?:^\W*|\b(?:list|show|pull|send|give|find|me|for|there|signed|have|we|got|need|out)\ )(?:any|every)thing\b
      | \bwhatever\b|\b(?:expiries|expirations|renewals)(?=\ (?:due|in|this|next|for)\b|\W*$)|\bthe\ ones\b
      | \bwhat(?:['’]s|\ is)\ (?=due|coming|up\b|expiring|got\b)|\b(?:any|show\ me)\ where\b
      | \bwhat(?=\ (?:expires|renews|ends))|\bhow\ many(?=\ (?:have|are|lack|do|contain|include|were|can|expire)\b)
      | (?P<bare>\bwhat\ (?:have|do|did|can)\ we\b|\bhow\ many(?=\ [\w -]{3,30}\ do\ we\ have\W*$)
            |^\W*where(?=\ (?:do|does|can|is|are|has|have|did|must|may)(?:n?['’]t)?\ ))""",
    _FLAGS,
)
_OF_MANY = re.compile(
    r"""\b(?:how\ many(?!\ (?:\w+\ )?(?:day|week|month|year|hour|time)s)|any\ of\ (?:these|them)|those|the\ ones
        |(?:all|any|every|the|which|return|count|enumerate|of)\ (?:documents?|docs|records|instruments|paperwork|files)
        |(?:any|every)thing(?=\ (?:with|where|that))
        |(?:show|tell)\ me\ where|list\ what|which(?=\ (?:are|have|do|\w+\ (?:a|an|the)\b)))\b
      | ^\W*(?:(?:(?:show|list|find|pull|count)(?:\ me)?\ )?all\b|any\b
        |what(?:['’]s|\ is)?(?=\ (?:run|come|laps|finish|has|governed|subject)))""",
    _FLAGS,
)
_ASKS = re.compile(rf"(?:{_WHICH}|\b(?:show|find|give)(?:\ me)?(?:\ (?:of|all|the|our|any))*)\W*$", _FLAGS)
_COMMANDS = """bring collect compile count dig draw enumerate export extract fetch filter find flag gather get give
    highlight identify itemise itemize list locate looking name need pick please prepare pull retrieve return round
    search see send show surface tally tell total want know many number"""
_NO_KIND = """vendor vendors supplier suppliers customer customers client clients commercial signed executed existing
    current material third party firm company s mutual legal"""
_COMMAND_WORDS, _NO_KIND_WORDS = frozenset(_COMMANDS.split()), frozenset(_NO_KIND.split())
_SENTENCE = re.compile(r".+?(?:(?<=\w{3})[.?!;]+(?:\s+|$)|\s[-–—]\s|$)", re.DOTALL)
_MOST_MODIFIERS, _MOST_NOUNS, _MOST_SENTENCES, _LONGEST_FRAGMENT = 5, 8, 3, 12


class Cue(IntEnum):
    """The weaker the cue, the more surely all the other words must be conditions on contracts."""

    # "No audit clause", typed as into a search box.
    FRAGMENT = auto()
    # "What do we pay Acme?", which may as well ask for one fact.
    BARE = auto()
    # "Do any of these…?"
    PLURAL = auto()
    # "Show everything…"
    PRONOUN = auto()
    NOUN = auto()


@dataclass(frozen=True)
class Asking:
    # The sentence that asks, and within it the noun and the words that describe it.
    sentence: Span
    noun: Span
    modifiers: Span
    # It says "which contracts" or the like in so many words, and so is a list even if no term fits.
    is_explicit: bool = False
    # The noun, if it is itself a kind such as "lease".
    kind: str = ""
    of_agreements: bool = True
    cue: Cue = Cue.NOUN


def askings_in(question: str) -> Iterator[Asking]:
    """Yields the ways in which it may ask, the plainest first."""
    sentences = [each.span() for each in _SENTENCE.finditer(question)]
    if asking := _by_a_noun(question, sentences):
        yield asking
    for start, end in sentences[-_MOST_SENTENCES:]:
        if many := _OF_MANY.search(question[start:end]):
            place = start + many.start(), start + many.end()
            yield Asking((start, end), place, (place[0],) * 2, cue=Cue.PLURAL)
    words = split_words(question)
    if 0 < len(words) <= _LONGEST_FRAGMENT and words[0].key not in QUESTION_WORDS:
        yield Asking((0, len(question)), (0, 0), (0, 0), cue=Cue.FRAGMENT)


def _by_a_noun(question: str, sentences: list[Span]) -> Asking | None:
    nouns = ((each, noun) for each in sentences for noun in _NOUN.finditer(question, *each))
    named = [_with_its_noun(question, *each) for each in islice(nouns, _MOST_NOUNS)]
    # In "We are moving our contracts. Which ones need consent?", the noun only sets the scene.
    asks_later = named and re.search(r"(?i)\bwhich ones\b", question[named[-1].sentence[1] :])
    if named and (not asks_later or any(each.is_explicit for each in named)):
        return next((each for each in named if each.is_explicit), named[0])
    for start, end in sentences:
        if role := _ROLE.search(question[start:end]):
            noun, is_other = role.span("noun"), role["noun"].lower() in ("documents", "policies", "files")
            place = (start + noun[0], start + noun[1])
            return Asking(
                (start, end), place, _modifiers(question, start, place[0]), of_agreements=not is_other
            )
        if bare := _WITHOUT_A_NOUN.search(question[start:end]):
            return Asking(
                (start, end),
                (start + bare.start(), start + bare.end()),
                (start + bare.start(),) * 2,
                cue=Cue.BARE if bare["bare"] else Cue.PRONOUN,
            )
    return None


def kinds_in(words: str) -> list[str]:
    return [each.key for each in split_words(words) if each.has_content and each.key not in _NO_KIND_WORDS]


def _with_its_noun(question: str, sentence: Span, noun: re.Match[str]) -> Asking:
    group = str(noun.lastgroup)
    modifiers = _modifiers(question, sentence[0], noun.start(group))
    is_explicit = bool(_ASKS.search(question[sentence[0] : modifiers[0]])) or bool(
        re.search(r"(?i)\bwhich(?: ones)? (?:do|have) we|\bdo we have any $", question[slice(*sentence)])
    )
    kind = singular(noun[group].lower()).replace("mnda", "nda").replace("tenancie", "lease")
    return Asking(sentence, noun.span(group), modifiers, is_explicit, kind if "kind" in group else "")


def _modifiers(question: str, start: int, noun: int) -> Span:
    """Goes back from the noun over words of substance, and over the "of" of "change of control contracts"."""
    words = [each for each in split_words(question[:noun]) if each.start >= start][-_MOST_MODIFIERS:]

    def describes(word: Word | None) -> bool:
        return word is not None and word.has_content and word.key not in _COMMAND_WORDS

    def belongs(at: int) -> bool:
        word, before = words[at], words[at - 1] if at else None
        following = words[at + 1].start if at + 1 < len(words) else noun
        is_joined = question[word.end : following] == "-" or question[word.start - 1 : word.start] in (
            "-",
            "'",
            "’",
        )
        is_inside = word.key == "of" and before is not None and before.key in ("change", "right", "statement")
        return (describes(word) or is_joined or is_inside) and not question[word.end : following].strip(
            " -'’&./"
        )

    places = list(takewhile(belongs, reversed(range(len(words)))))
    return words[places[-1]].start if places else noun, noun
