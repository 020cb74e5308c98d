"""Turns a question that asks which contracts, or how many, into conditions on the register."""

import re
from collections.abc import Iterator

from processors.text.language.spans import Span, blanked
from query_api.permitted_index import PermittedIndex
from query_api.query.lists.asking import Cue, askings_in
from query_api.query.lists.conditions import read_conditions
from query_api.query.lists.list_question import THEN, ListQuestion
from query_api.query.lists.one_contract import is_about_one
from query_api.query.parse.question import ParsedQuestion, parse
from schemas.model.conversations import LONGEST_TOPIC, Turn

_OF_THOSE = re.compile(
    r"(?i)\b(?:which|how many|any|each) of (?:those|these|them)\b(?! (?:contracts|agreements))"
    r"|^\W*(?:and |now )?(?P<may_stand_alone>only|just|the ones)\b(?!.*\ball\b)"
)
# These say only how the list is wanted.
_MANNER = re.compile(
    r"""\b(?:(?:(?:a\ |full\ |complete\ )*list(?:\ these|\ them)?(?:\ please|\ pls)?|count)(?=\W*$)
        |(?:titles|names|ids)\ only|all\ matches|(?:across|in)\ (?:the|our)\ portfolio|(?:and\ )?show\ me\ the\ rest
        |(?:in\ the\ same|anywhere\ in\ the)\ (?:agreement|contract)|whatsoever|yes\ or\ no
        |(?:is|are)\ present|equals)\b""",
    re.IGNORECASE | re.VERBOSE,
)


async def read_list(
    question: ParsedQuestion, index: PermittedIndex, as_of: str, last_turn: Turn | None = None
) -> ListQuestion | None:
    if not question.interpret or len(index.filters.documents or ()) == 1:
        return None
    if not (last_turn and (narrowing := _OF_THOSE.search(question.text))):
        return await _read(question, index, as_of)
    if len(last_turn.topic) >= LONGEST_TOPIC:
        # Its first conditions have been cut off.
        return None
    parts = [await parse(each, index) for each in last_turn.topic.split(THEN)]
    *earlier, asked = [await _read(each, index, as_of) for each in (*parts, question)]
    if not asked or not all(earlier):
        return asked if narrowing["may_stand_alone"] else None
    asked.excluded, asked.is_explicit = last_turn.excluded, True
    for each in filter(None, reversed(earlier)):
        asked.narrow(each)
    return asked


async def _read(question: ParsedQuestion, index: PermittedIndex, as_of: str) -> ListQuestion | None:
    """Prefers a reading that the register can answer to one that needs a search."""
    text, searched = blanked(question.text, _exclusions(question)), None
    plain = blanked(text, (each.span() for each in _MANNER.finditer(text)))
    for asking in askings_in(text):
        if is_about_one(question, asking) or (asking.cue is Cue.FRAGMENT and question.compares):
            break
        asked = await read_conditions(asking, question, plain, index, as_of)
        if asked and not asked.subject:
            return asked
        searched = searched or asked
    return searched


def _exclusions(question: ParsedQuestion) -> Iterator[Span]:
    """Yields the words of "other than the Bosch NDA", which resolving applies."""
    for each in filter(question.excludes, question.references):
        opening = re.search(
            r"(?i)(?:other than|apart from|but not|\w+)\s+$", question.text[: each.words[0].start]
        )
        yield opening.start() if opening else each.words[0].start, each.words[-1].end
