"""Takes the conditions on dates, renewal and law out of a question that asks for a list."""

import re
from collections.abc import Iterator

from processors.text.language.durations import durations_in, rough_days
from processors.text.language.places import places_in
from processors.text.language.spans import Span
from query_api.families.order import eve
from query_api.query.lists.periods import periods_in
from query_api.register.where import AMENDED, Condition, Range
from schemas.model.terms import PERPETUAL

Taken = tuple[list[Span], Condition]

_FLAGS = re.IGNORECASE | re.VERBOSE
_HAPPENS = re.compile(
    r"""\b(?:(?P<current_term_ends>(?:(?:reach\w*|come\w*\ to)\ the\ )?(?:end\ of\ )?(?:the\ |their\ |its\ |a\ )?
                (?:current|present)\ (?:term|period)(?:\ (?:end|run|expir|finish|last)\w*)?
              | (?:com\w+\ )?(?:up|due)\ for\ renewal|renewal\ dates?|renewals\ due
            |renew(?:s|ing|als)?(?=\ (?:or|in|next|this|before|by|within|during)\b))
        |(?P<expires>(?:(?:up|due|set)\ (?:for|to)\ )?(?:expir\w+|laps\w+|finish\w*|terminat(?:es?|ing)|matur\w+
            |ceases?|(?:is|was)\ (?:up|over)\b|exp\b
              | (?:(?:reach\w*|com\w+\ to|came\ to)\ (?:the|an)\ )?end(?:s|ing
            |ed)?\b(?:\ of\ (?:their|the|its)\ (?:\w+\ )?term)?
              | (?:run|ran)\w*(?:\ out)?|(?:last|continu|extend
            |go)\w*(?=\ (?:past|beyond|until|through|after)))(?:\ dates?)?)
        |(?P<effective_date>(?:(?:bec[ao]me|went|go)\ )?(?:effective|live)(?:\ dates?)?
              | (?:t[ao]\w+|c[ao]me\ into|went\ into)\ (?:effect|force)|kicks?\ in
            |(?:start|commenc|beg[aiu]n)\w*(?:\ dates?)?)
        |(?P<agreement_date>sign(?:ed|ings?|ature)?(?:\ dates?)?|dated?|dating|enter(?:ed)?(?:\ into)?|execut\w+|made
            |concluded|inked
              | struck|agreed))\b""",
    _FLAGS,
)
_HAS_ENDED = re.compile(
    r"\b(?P<no>(?:not|n['’]t)\ (?:yet\ )?)?(?:already\ )?"
    r"(?:expir\w+\ date\ has\ (?:already\ )?passed|expired|lapsed|run\ out|(?<=have\ )ended|(?<=already\ )ended)\b",
    _FLAGS,
)
_IS_AMENDED = re.compile(
    r"(?i)(?P<no>(?:\bnot|n['’]t|\bnever) )?"
    r"\b(?:(?:been|were|was) (?:amended|varied)\b|(?:have|with) (?:an )?amendments?\b)"
)
_IS_LIVE = re.compile(
    r"\b(?:(?:still|currently)\ (?:in\ (?:force|effect)|running|active|live|valid)"
    r"|active|live|unexpired|(?<=are\ )in\ force)\b",
    _FLAGS,
)
_NEVER_ENDS = re.compile(
    r"""\b(?:(?:run\w*\ )?(?:for\ an\ )?indefinite(?:ly)?(?:\ (?:period|term|duration|time))?|open[ -]ended
            |never\ (?:expire|end)s?
        |perpetual(?!\ licen)(?:\ (?:term|duration))?
            |(?:no|without\ an?y?)\ (?:fixed\ |set\ )?(?:end|expiry|expiration|term)(?:\ date)?\b
        |(?:do\ not|don['’]t)\ expire|(?:carry\ on|continue|run)\ until\ (?:\w+\ ){0,2}terminat\w+)""",
    _FLAGS,
)
_OF_LAW = re.compile(
    r"""(?:\b(?:governed\ (?:by|under)|subject\ to|under|on|us(?:e|es|ing)|choos\w+|appl\w+|pick\w*|select\w*)\b\s*)?
        (?:\b(?:an?|the)\ )?\b(?:(?:governing|applicable|choice[ -]of)[ -])?(?:laws?|legislation
            |governed)\b(?:\ (?:appl\w+|governs?))?""",
    _FLAGS,
)
_NOT_THAT = re.compile(
    r"(?i)(?:\b(?:not|non|other than|except|outside(?: of)?|besides|apart from|but|depart from)\b|n['’]t\b)"
    r"(?:[\s-]|\b(?:governed|by|under|the|laws?|of|subject|to|use|have|be|state|on|a|fall|agreements|contracts)\b)*$"
)
_COMPARES = re.compile(
    r"""\b(?:(?P<over>more\ than|over|longer\ than|above|exceed\w+)|(?P<least>at\ least|minimum\ of)
        |(?P<under>less\ than|under|fewer\ than|shorter\ than|below)|(?P<most>at\ most|up\ to|no\ more\ than))\ $""",
    _FLAGS,
)
_OR_MORE = re.compile(r"(?i)['’]?s?(?: notice)? or (?:(?P<least>more|longer)|(?P<most>less|fewer|shorter))")
_RENEWAL = re.compile(
    r"""\b(?:(?:to\ )?(?:stop|prevent|avoid|cancel)\ (?:\w+\ )?)?(?:get\ )?(?:auto(?:matic(?:ally)?)?[ -]?|non-?)?
        (?:renew\w*|roll\w*\ over)(?:\ (?:automatically|terms?|periods?|for))*|\bnotice(?:\ period)?\b""",
    _FLAGS,
)


def values_in(question: str, as_of: str) -> list[Taken]:
    """Returns each condition with the words that state it."""
    dated = list(_dates(question, as_of))
    amended = (([e.span()], Condition(AMENDED, (), bool(e["no"]))) for e in _IS_AMENDED.finditer(question))
    return [
        *dated,
        *amended,
        *_ends(question, as_of, bool(dated)),
        *_renewals(question, dated),
        *_law(question),
    ]


def _dates(question: str, as_of: str) -> Iterator[Taken]:
    periods, taken = periods_in(question, as_of), list[Taken]()
    verbs = [e for e in _HAPPENS.finditer(question) if not any(p.start <= e.start() < p.end for p in periods)]
    for period in periods:
        before = [each for each in verbs if each.start() < period.start]
        verb = next(iter(before[-1:] or verbs), None)
        if period.is_relative and not verb:
            # "Claims must be brought within a year" is about no day of the contract's.
            continue
        name = str(verb.lastgroup) if verb else "agreement_date"
        spans = [(period.start, period.end), *(each.span() for each in verbs if each.lastgroup == name)]
        if name == "expires" and (
            period.is_relative or any(e.lastgroup == "current_term_ends" for e in before)
        ):
            # One that has renewed itself since its stated term is still to end.
            name, spans = (
                "current_term_ends",
                spans + [e.span() for e in verbs if e.lastgroup == "current_term_ends"],
            )
        if (
            taken
            and taken[-1][1].name == name
            and _are_alternatives(question, taken[-1][0][0][1], period.start)
        ):
            earlier, condition = taken.pop()
            taken.append((spans + earlier, Condition(name, (*condition.values, period.days))))
        else:
            taken.append((spans, Condition(name, (period.days,))))
    yield from taken


def _are_alternatives(question: str, start: int, end: int) -> bool:
    return question[start:end].strip(" ,").lower() in ("", "or", "and")


def _ends(question: str, as_of: str, is_dated: bool) -> Iterator[Taken]:
    running = Condition("current_term_ends", (Range(as_of), PERPETUAL))
    if never := list(_NEVER_ENDS.finditer(question)):
        yield [each.span() for each in never], Condition("expires", (PERPETUAL,))
    elif not is_dated and (ended := _HAS_ENDED.search(question)):
        yield (
            [ended.span()],
            running if ended["no"] else Condition("current_term_ends", (Range(None, eve(as_of)),)),
        )
    elif not is_dated and (live := _IS_LIVE.search(question)):
        yield [live.span()], running


def _renewals(question: str, dated: list[Taken]) -> Iterator[Taken]:
    words = list(_RENEWAL.finditer(question))
    if all(each[0].lower().startswith("notice") for each in words):
        return
    for length in durations_in(question):
        if not length.iso or any(start <= length.start < end for spans, _ in dated for start, end in spans):
            continue
        before, after = _COMPARES.search(question, 0, length.start), _OR_MORE.match(question, length.end)
        how, days = next((each.lastgroup for each in (before, after) if each), None), rough_days(length.iso)
        bounds = {
            "over": Range(f"P{days + 1}D"),
            "least": Range(length.iso),
            "under": Range(None, f"P{days - 1}D"),
            "most": Range(None, length.iso),
        }
        name = "renewal_notice" if "notice" in question.lower() else "renewal_term"
        span = (before.start() if before else length.start, after.end() if after else length.end)
        yield (
            [span, *(each.span() for each in words)],
            Condition(name, (bounds.get(how or "", Range(*[length.iso] * 2)),)),
        )


def _law(question: str) -> Iterator[Taken]:
    laws, places = list(_OF_LAW.finditer(question)), list(places_in(question))
    # "Our Ontario contracts" are taken to be under its law, and "contracts with Texas Instruments" are not.
    heads = [e for e in places if re.match(r"(?i) (?:contracts|agreements|ndas|deals)\b", question[e.end :])]
    places = [e for e in places if not re.match(r" [A-Z](?!aw)", question[e.end :])] if laws else heads
    if places:
        negation = _NOT_THAT.search(question, 0, places[0].start)
        spans = [*(each.span() for each in (*laws, negation) if each), *((e.start, e.end) for e in places)]
        yield spans, Condition("governing_law", tuple(dict.fromkeys(e.name for e in places)), bool(negation))
