"""Reads what a question wants done, whether it has several parts, and whether it can stand alone."""

import re
from typing import Literal

from query_api.query.parse.words import QUESTION_WORDS, Word, split_words

Task = Literal["fact", "summary", "comparison"]

_SUMMARY = re.compile(
    r"\b(?:summar\w+|sum up|overview|outline|gist|tl;?dr|run-?down|recap|nutshell|(?:brief|walk|talk|take) me"
    r"|(?:key|main|important|headline) (?:\w+ )?(?:terms|points|provisions|rules)|about\W*$|(?:say|cover)s?\W*$"
    r"|^(?:explain|describe|tell me about|what'?s in|what is in)\b)",
    re.IGNORECASE,
)
_COMPARISON = re.compile(
    r"\b(?:compar\w+|contrast|diff(?:er\w*)?|(?:what(?:'s| has| is)? changed|changes between)|versus|vs)\b",
    re.IGNORECASE,
)
_MANNER = """give get need want like write show list quick quickly short brief briefly plain english simple words high
    level bullet bullets point points line lines sentence sentences paragraph few one two three four five main key
    terms thing things know draft signed final version versions edition editions old new current previous last year
    policy policies agreement agreements contract contracts document documents rules thanks"""
_MANNER_WORDS = frozenset(_MANNER.split())
_TAKING_UP = """amend analyse analyze assess cancel check concerning consider consult examine extend fetch find given
    inspect locate open read re recheck renew review search see show take terminate use using view"""
_TAKES_UP = frozenset(_TAKING_UP.split())

_ASKS = rf"(?:{'|'.join(QUESTION_WORDS)}|will|did|should|whats)\b"
_NEXT_PART = re.compile(
    rf"(?:,? and (?:also |if so,? )?|(?<=\?)\s+(?:(?:and|also|if so),? )?)(?={_ASKS})", re.IGNORECASE
)
_IS_A_QUESTION = re.compile(rf"(?:^\W*|[.,;:-] ){_ASKS}[^.]*$", re.IGNORECASE)
_MOST_PARTS = 3

_GOES_ON = re.compile(
    r"\W*(?:ok(?:ay)?\W+)?(?:and|but|or|so|also|then|even|(?:what|how) about|what if"
    r"|same(?: question| thing| again)?)\b",
    re.IGNORECASE,
)
_PRONOUNS = frozenset(
    ("it", "its", "that", "this", "those", "they", "them", "their", "these", "he", "she", "there", "one")
)
_NO_PRONOUN = re.compile(
    r"\bone of\b|\bit (?:ok|okay|alright|fine|possible|allowed|true|legal) (?:to|if|for|that)\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"\b(?:(this|that)|the(?: same)?) (?:contract|agreement|document|deal)\b(?! (?:with|between)\b)",
    re.IGNORECASE,
)
# After this many words of substance, a pronoun has something of its own question to stand for.
_OWN_SUBJECT = 3


def task_of(topic: str) -> tuple[Task, list[Word]]:
    """Takes the question without its names, and returns what is left too, such as "break clause" or "handbook"."""
    task: Task = (
        "comparison" if _COMPARISON.search(topic) else "summary" if _SUMMARY.search(topic) else "fact"
    )
    left = split_words(_SUMMARY.sub(" ", _COMPARISON.sub(" ", topic)))
    return task, [
        word for word in left if word.has_content and word.key not in _MANNER_WORDS and not word.key.isdigit()
    ]


def takes_up_a_document(word: Word) -> bool:
    """Returns whether it is the verb of "Review Shell's NDA", whose capital makes it look like part of the name."""
    return word.opens_part and (word.key in _TAKES_UP or task_of(word.key)[0] != "fact")


def split_parts(question: str) -> list[str]:
    """Splits "What is the rent, and when is it due?" in two. Most questions have one part."""
    parts = _NEXT_PART.split(question, _MOST_PARTS - 1)
    whole = all(_IS_A_QUESTION.search(part) and substance(part) for part in parts)
    return parts if whole else [question]


def leans_on_the_last(topic: str) -> bool:
    """Returns whether it could not be asked as the first question of a conversation."""
    words = split_words(_NO_PRONOUN.sub(lambda match: " " * len(match[0]), topic))
    pronouns = (
        word
        for before, word in zip([None, *words], words, strict=False)
        if word.key in _PRONOUNS
        and word.text != "IT"
        and not (word.key == "there" and before and before.key in ("is", "are"))
    )
    early = any(substance(topic[: word.start]) <= _OWN_SUBJECT and not word.part for word in pronouns)
    goes_on = bool(_GOES_ON.match(topic)) and substance(topic) <= _OWN_SUBJECT + 1
    return goes_on or early or substance(topic) <= 1


def points_back(topic: str) -> bool:
    """Returns whether it speaks of "this contract" or "the document", which in a conversation is the last one."""
    return bool(_POINTS_BACK.search(topic))


def says_this_contract(topic: str) -> bool:
    """Returns whether it points back beyond doubt, which "the contract" does not."""
    return any(_POINTS_BACK.findall(topic))


def is_only_a_subject(topic: str) -> bool:
    """Returns whether it asks the last question of something else, as "and the bank facility?" does."""
    opening = _GOES_ON.match(topic)
    rest = split_words(topic[opening.end() :]) if opening else []
    return 0 < len(rest) <= 5 and not any(
        word.key in QUESTION_WORDS or word.key in _PRONOUNS - {"one"} for word in rest
    )


def substance(text: str) -> int:
    return sum(
        word.has_content and word.key not in ("one", "ones", "ok", "okay") for word in split_words(text)
    )
