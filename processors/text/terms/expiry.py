"""Works out the last day of a contract's stated term, from a date, or from a start and a length."""

import re

from processors.text.cards.dates import is_cited
from processors.text.language.dates import dates_in
from processors.text.language.durations import WrittenDuration, durations_in, last_day, later
from processors.text.language.spans import preceding
from processors.text.terms.days import Days, Found
from processors.text.terms.tagger import Tagged
from schemas.model.terms import PERPETUAL

_FLAGS = re.IGNORECASE | re.VERBOSE
ENDS_ON = re.compile(
    r"""(?:\b(?:until|till|through|thru|(?:up)?to|(?:force|effect)\ after|expir(?:es?|ing|y|ation)|end(?:s|ing|ed)?
            |terminat(?:es?|ing|ion)|laps(?:es?|ing)
            |finish(?:es)?|conclud(?:es?|ing)|ceases?|matur(?:es|ity)|in\ full|no\ (?:event\ )?later\ than)\b|\d\ ?[-–])
        (?:[\s:|,(”"’)]|\b(?:on|at|as|of|the|and|including|inclusive|date|is|be|shall|will|means|day|midnight|close|business
            |automatically|first|initial|earlier|later|occur|period|term|\w+day|i|a|this|agreement|lease|contract
            |with|effect|from(?=\ the\ end)|end)\b|\d\d?[:.]\d\d\ ?(?:[ap]\.?m\.?)?|\d\d?\ ?[ap]\.?m\.?)*$""",
    _FLAGS,
)
# What follows these is about a renewal, a notice or what outlasts the term.
_AFTERWARDS = re.compile(
    r"""\b(?:renew|(?<=[,;]\ )provided|provided,?\ (?:that|however)|automatically\ (?:be\ )?extend
        |(?:may|shall|will)\ be\ (?:automatically\ )?extended|after\ which
        |(?P<then>(?:then|thereafter|afterwards),?\ (?:it\ |this\ agreement\ )?
                (?:shall|will|continu|for|from|until|rolls)
            |and\ (?:shall\ |will\ )?(?:thereafter|then|afterwards)))""",
    _FLAGS,
)
_ASIDE = re.compile(r"(?i),? (?:unless|subject to|except as)\b[^,;]{0,160},|\([^()]{12,200}\)")
IS_A_NOTICE = re.compile(
    r"""['’s\s)]*(?:(?:of|prior|advance|advanced|previous|written|clear)\b[\s,]*)*(?:notice|notification)
      | ['’s\s)]*(?:or\ more\ )?(?:prior\ to|before|in\ advance|ahead\ of|preceding)""",
    _FLAGS,
)
_COUNTED_FROM = re.compile(
    r"""[\s,)]*(?:(?:period|term),?\ )?(?:(?:calculated|counted|measured)\ )?(?:which\ |that[ ]
            |and\ )?(?:from\ and\ (?:after|including)|from|after
            |following|of|subsequent\ to
        |(?:commenc|begin|start)\w*(?:\ (?:up)?on|\ as\ of|\ from
            |\ with)?)\ (?:the\ )?(?:date\ of\ (?:the\ )?)?(.{0,70})""",
    _FLAGS,
)
_THE_START = re.compile(
    r"""["“]?(?:(?:\w+\ )?(?:effective|commencement|start(?:ing)?)\ date|(?:such|that|said)\ (?:date|day)
            |its\ (?:start|comm)
        |commencement\b(?!\ of)|then\b|(?:appointment|it|the\ term)\b)""",
    _FLAGS,
)
_THE_SIGNING = re.compile(
    r"""(?:(?:day|date)\ (?:hereof|above|first|signed|set\ forth|written|shown|on\ which\ (?:it|this)|this|it\ is)
        |(?:this\ (?:\w+\ )?)?(?:agreement|contract|letter|deed|lease|document)\b
        |(?:its\ )?(?:last\ )?(?:execution|signing|signature)|agreement\ date|today|its\ date)""",
    _FLAGS,
)
_THE_END = (
    r"(?:(?:expiry|expiration|end|termination|maturity|final repayment) date|(?:term|contract|lease) (?:ends|expires)"
    r"|(?:end|expiry|last day) of (?:the )?(?:(?:first|initial|minimum|fixed) )?(?:term|period))"
)
_NAMED_DAY = re.compile(r"(?:[A-Z][\w-]+ ){1,3}Date\b")
_STARTS_ON = re.compile(
    r"(?i:\b(?:commenc|begin|start)\w* (?:up)?on (?:the )?(?:date of (?:the )?)?)(.{0,70})"
)
HAS_NO_END = re.compile(
    r"""\bindefinite|\b(?:in|for)\ perpetuity|\bperpetually|(?<!become\ )\bperpetual|\bpermanently|\bopen-ended
      | \bis\ ongoing|\b(?:no|without(?:\ any)?)\ (?:(?:fixed|set|definite)\ (?:term|end|duration)|time\ limit
            |limit\w*\ (?:as\ to|of|in)\ time)
      | \bunlimited\ (?:period|time|dur)|\b(?:shall|will|does)\ not\ expire(?!\ (?:before|until|prior))
      | \b(?:until|till|when)\ (?:such\ time\ (?:as\ )?)?(?:(?:it|this\ \w+)\ is\ |otherwise\ |earlier\ |sooner\ )*
            (?:terminat(?:ed|ion(?!\ (?:or|of)))|ended|cancell?ed|determined|dissolved)
      | \b(?:continues?|remains?)\ (?:in\ (?:full\ )?(?:force|effect)\ (?:and\ effect\ )?)?unless\ terminated[^,]*$
      | ^\W*unless\ (?:\w+\ )?terminated\b[^.]*\ (?:continue|remain)\ (?:effective|in\ (?:full\ )?(?:force|effect))\W*$
      | \buntil\ (?:either|one|a|any|you|we|the|both)\b[^.]{0,40}\b(?:terminates?|ends?|gives?|cancels?)\ (?:it
            |this|\w+\ notice|notice)
      | \buntil\ (?:either|one|a|any|you|we)\b[^.]{0,30}\b(?:terminates?|cancels?|gives?|informs?|notifies)\b""",
    _FLAGS,
)
_ITS_NAME = r"""(?:(?:initial|minimum|contract|agreement|sponsorship|licen[cs]e|endorsement|primary|fixed
    |lease|hire|rental|subscription|services?|supply)\ )?(?:term|(?<=\w\ )period)"""
_DEFINES_THE_TERM = re.compile(
    rf"""(?:^|["“]|\n|\.\ ){_ITS_NAME}["”]?\ ?(?:[:|]|means\b|shall\ mean\b)""", _FLAGS
)
_FIRST_OF = re.compile(r"(?i)\b(?:first to occur|earliest|earlier) of\b")
_THE_LATER = re.compile(r"(?i)\bwhichever (?:is|occurs|comes) (?:the )?(?:later|last|longer)")
_ITS_EVE = re.compile(r"(?i)\bday (?:immediately )?(?:before|preceding|prior to) (?:the )?$")
_HAS_AN_END = re.compile(r"(?i)\[|\*|\b(?:years?|expir\w+|complet\w+)\b")
_OF_SOMETHING_ELSE = re.compile(
    r"""\bsurviv|\b(?:after|upon|following)\ (?:the\ )?(?:termination|expir|initial\ term)
            |\b(?:if|occurs|in\ the\ event)\b
      | (?<!term["”])(?<!period["”])(?<!term)(?<!date["”])\ means|\b(?:within|longer\ than|longer\ of|later\ of)\b
      | \b(?:further|additional(?=(?:\ \S+){0,3}[\ -](?:year|month)s?\b)|rolls|evergreen|extends|month\ in\ which)\b
      | ^\W*(?:[\d.]+\ )?at\ the\ end\ of\ the\ \w+\ term""",
    _FLAGS,
)
_THE_TERM = re.compile(
    r"""\b(?:(?:this|the|our)\ (?:\w+\ ){0,2}(?:agreement|contract|lease|licen[cs]e|undertaking|hire|appointment
            |engagement)
        |term|period\ of\ (?:insurance|hire|cover)|duration|let|lets|demises?|obligations|it|venture
            |expir\w+\ date)\b|\|""",
    _FLAGS,
)
_IN_PASSING = re.compile(r"(?i)\b(?:during|throughout) the (?:\w+ )?term(?: of this \w+)?|\bdate of this \w+")
# A contract defines many other periods, recites earlier ones, and may end early if something happens by some day.
_OF_ANOTHER_PERIOD = re.compile(
    rf"""^[^"“]{{0,12}}["“](?!(?:{_ITS_NAME}|{_THE_END.replace(" ", "[ ]")})["”])[^"”]{{1,50}}["”]\ (?:shall\ )?mean
      | ^\D{{0,90}}\b(?:fiscal|calendar|financial)\ (?:year|quarter)\ (?:shall|will|begins|starts|ends)
      | ^\W*(?:\w{{1,3}}[.)]\ )?(?:if(?!\ not\ (?:\w+\ )?terminated)|whereas)\b
      | ^(?:(?!continu|expir|commenc|term\ of|remain|last|until).){{0,80}}\bterminated?\ if\b""",
    _FLAGS,
)
_UNTIL_NOTICE = re.compile(
    r"(?i)\buntil [^.,]{0,60}\b(?:notice|terminate[ds])\b(?=[^.]{0,40}, (?:which|but|such)\b(?!ever))"
)
_BEGINS = re.compile(r"(?i)\b(?:commenc|begin|start|effective)")
_LEAST, _LIKELY, _SURE, _MOST = 0.05, 0.5, 0.7, 6


def find_expiry(tagged: Tagged, days: Days) -> Found | None:
    """A term whose end cannot be worked out has no value, and no less likely sentence is tried in its place."""
    likely = [
        each
        for each in tagged.best("expires", _LEAST, _MOST)
        if not _OF_ANOTHER_PERIOD.search(tagged.sentences[each[0]].words)
    ]
    unending = None
    for at, probability in likely:
        words = tagged.sentences[at].words
        is_about_it = (probability >= _SURE and not unending) or _THE_TERM.search(_IN_PASSING.sub("", words))
        if is_about_it and probability >= likely[0][1] / 3 and (found := read_expiry(words, at, days)):
            if found.value != PERPETUAL:
                return found if found.value or not unending else unending
            # "Until terminated" may be said of what follows a stated term.
            unending = unending or found
    if unending:
        return unending
    defining = (
        at for at, each in enumerate(tagged.sentences) if _DEFINES_THE_TERM.search(each.words, 0, 200)
    )
    defined = (read_expiry(tagged.sentences[at].words, at, days) for at in defining)
    if named := days.named(_THE_END) or next((each for each in defined if each and each.value), None):
        return named
    return next((Found(None, at) for at, probability in likely if probability >= _LIKELY), None)


def read_expiry(sentence: str, at: int, days: Days) -> Found | None:
    words = _ASIDE.sub(lambda aside: aside[0] if re.search(r"\d{4}", aside[0]) else " ", sentence)
    cut = next((each for each in _AFTERWARDS.finditer(words) if _ends_the_term(words, each)), None)
    stated = words[: cut.start()] if cut else words
    if until := _UNTIL_NOTICE.search(stated):
        # What follows says when notice may be given.
        stated = stated[: until.end()]
    if day := last_day_in(stated, days.day_first):
        return Found(day, at)
    if (first_of := _FIRST_OF.search(stated)) and len(
        listed := list(dates_in(stated[first_of.end() :]))
    ) == 1:
        is_an_item = re.search(r"\(\w{1,3}\) $", stated[: first_of.end() + listed[0].start])
        if is_an_item and listed[0].has_day:
            return Found(listed[0].iso, at)
    for name in _NAMED_DAY.finditer(stated):
        if ENDS_ON.search(preceding(stated, name.start(), 40)) and (named := days.named(re.escape(name[0]))):
            return named
    if (length := length_in(stated)) and length.iso and not _OF_SOMETHING_ELSE.search(stated, 0, length.end):
        if _THE_LATER.search(stated) or not (first := _first_day(stated, length, days)):
            return Found(None, at)
        is_that_day = length.is_anniversary and not _ITS_EVE.search(stated, 0, length.start)
        end = later(first, length.iso) if is_that_day else last_day(first, length.iso)
        return Found(end, at, first)
    unending = HAS_NO_END.search(stated) or (not cut and HAS_NO_END.search(sentence))
    return Found(PERPETUAL, at) if unending and not _HAS_AN_END.search(stated[: unending.start()]) else None


def _ends_the_term(words: str, cut: re.Match[str]) -> bool:
    before = words[: cut.start()]
    return len(before) > 20 and not before.endswith("not ") and not (cut["then"] and only_begins(before))


def only_begins(words: str) -> bool:
    """Returns True for "starts on signing and continues", after which "thereafter" is still the first term."""
    return bool(_BEGINS.search(words)) and not (
        length_in(words) or _HAS_AN_END.search(words) or last_day_in(words, None)
    )


def last_day_in(words: str, day_first: bool | None) -> str | None:
    ends = (
        day.iso
        for day in dates_in(words, day_first)
        if day.has_day and ENDS_ON.search(preceding(words, day.start, 70))
        if not (is_cited(words, day) and re.search(r"(?i)dated ", words[: day.start]))
    )
    return next(ends, None)


def length_in(words: str) -> WrittenDuration | None:
    return next((each for each in durations_in(words) if not IS_A_NOTICE.match(words, each.end)), None)


def _first_day(words: str, length: WrittenDuration, days: Days) -> str | None:
    """Returns None if the term runs from an event, such as a launch, whose day the contract does not give."""
    start, made = (str(each.value) if each else None for each in (days.start, days.made))
    counted = _COUNTED_FROM.match(words, length.end)
    if counted and re.match(r"(?i)(?:such|that|said) (?:date|day)|this agreement,? (?:is|shall)", counted[1]):
        counted = None
    written = [each for each in dates_in(words, days.day_first) if each.has_day]
    if not (origin := counted or _STARTS_ON.search(words)):
        return written[0].iso if written else start or made
    if near := next((each for each in written if 0 <= each.start - origin.start(1) < 25), None):
        return near.iso
    if (name := _NAMED_DAY.match(origin[1])) and (named := days.named(re.escape(name[0]))):
        return str(named.value)
    if _THE_START.match(origin[1]):
        if name and days.is_an_event(name[0]) and (not start or "Effective" not in name[0]):
            return None
        return written[0].iso if written else start or made
    return made or start if _THE_SIGNING.match(origin[1]) else None
