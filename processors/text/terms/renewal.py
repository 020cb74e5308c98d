"""Reads whether a contract renews by itself, for how long, how often, and what notice stops it."""

import re

from processors.text.language.durations import durations_in
from processors.text.language.numerals import NUMBER_WORDS
from processors.text.language.spans import preceding
from processors.text.terms.days import Found
from processors.text.terms.expiry import IS_A_NOTICE, only_begins
from processors.text.terms.tagger import Tagged

_FLAGS = re.IGNORECASE | re.VERBOSE
_RENEWS = re.compile(
    r"""\brenew|\bexten[ds]|\boptions?\b|\broll(?:s|ing)?\b|\bsuccess(?:ive|or)|\b(?:further|additional|subsequent)\b|\bprolong
      | \bthereafter|\bafterwards|\bafter\ (?:that|which)|\bthen\b|\b(year|month)[\ -]to[\ -]\1|\bevergreen""",
    _FLAGS,
)
_BY_ITSELF = re.compile(
    r"""\bautomatic(?!ally\ (?:on|upon|at|if)\b)(?<!terminates\ automatic)(?<!terminate\ automatic)
      | \b(?:is|gets?)\ (?:then\ )?(?:renewed|extended|prolonged)\b(?=[^.;]{0,60}\b(?:at\ a\ time|each|unless)\b)
      | \bauto[\ -]?renew|\b(?:deemed|taken)\ (?:to\ )?(?:be\ |have\ been\ )?(?:renewed|extended|continue)
      | \b(?:successive|consecutive)\b[^.]{0,60}\bunless\ (?:either|a|one|any|\w+\ notice)|\btacit|\bevergreen
            |\b(year|month)[\ -]to[\ -]\1|\broll(?:s|ing)?\ (?:over|on)
      | \b(?:renews|extends|renewing|(?:shall|will)\ (?:\w+\ )?(?:renew|extend|be\ (?:renewed|extended)))\b(?!\ to\ )
      | \b(?:continu\w+|carr\w+\ on|runs?\ on)\b.{0,60}\b(?:successive|further|additional|at\ a\ time)""",
    _FLAGS,
)
DOES_NOT_RENEW = re.compile(
    r"""\b(?:(?:does|shall|will|is)\ not|no\ longer|never|cannot)\ (?:be\ |\w+ly\ )*(?:renew|extend|roll|continue)
      | \b(?:no|not\ subject\ to|without)\ (?:\w+\ )?(?:automatic|tacit)""",
    _FLAGS,
)
_NEEDS_AN_ACT = re.compile(
    r"""\b(?:may|option|right\ to|can|entitled\ to|elect\w*\ to)\b[^.;]{0,60}\b(?:renew|exten[ds])
      | \b(?:by|upon|on|with|subject\ to)\ (?:the\ )?(?:mutual|written)\ (?:written\ )?(?:agreement|consent)
      | \bif\ (?:\w+\ ){1,3}(?:elects|chooses|requests|opts)\b""",
    _FLAGS,
)
_STOPPING = re.compile(r"(?i)\b(?:unless|until|provided|except|if neither)\b")
_EACH_PERIOD = re.compile(
    r"""\b(?:(?P<Y>annual(?:ly)?|yearly|year[\ -](?:to|on|by)[\ -]year
            |(?:successive|each|further)\ (?:calendar\ )?years?)
        |(?P<M>monthly|month[\ -](?:to|by)[\ -]month))\b""",
    _FLAGS,
)
_TIMES = re.compile(
    rf"""\b(?:(?P<once>once\b(?!\ the)|a\ single)|(?P<twice>twice)
        |(?P<count>[1-9]|(?a:{"|".join(NUMBER_WORDS)}))\ (?:\(\d+\)\ )?
            (?:(?:further|additional|more|successive|consecutive|renewal)\b,?\ )+(?!years?\b|months?\b))""",
    _FLAGS,
)
_BEFORE_A_NOTICE = re.compile(
    r"(?i)\b(?:notice(?: period)?(?: of| is|:| \|)|at least|(?:less|later|fewer|earlier|more) than"
    r"|giv\w+|within|minimum of) $"
)
_LEAST, _MOST = 0.25, 4


def find_renewal(tagged: Tagged) -> dict[str, Found]:
    found, sentences = dict[str, Found](), tagged.sentences
    for at, _ in tagged.best("renewal_term", _LEAST, _MOST):
        words = sentences[at].words
        if length := renewal_length(words):
            found.setdefault("renewal_term", Found(length, at))
        if renews_by_itself(words):
            found["renews_automatically"] = Found(True, at, times_in(words))
            found |= {"renewal_term": Found(length, at)} if length else {}
            near = [at, *(each for each, _ in tagged.best("renewal_notice", _LEAST, _MOST))]
            notices = (Found(notice, each) for each in near if (notice := notice_in(sentences[each].words)))
            found |= dict(zip(["renewal_notice"], notices, strict=False))
            break
    return found


def renews_by_itself(words: str) -> bool:
    stated = _STOPPING.split(words[renews.start() :])[0] if (renews := _BY_ITSELF.search(words)) else ""
    stated = preceding(words, renews.start(), 50) + stated if renews else ""
    is_plain = "automatic" in stated.lower() or not _NEEDS_AN_ACT.search(stated)
    return bool(renews) and is_plain and not DOES_NOT_RENEW.search(stated)


def renewal_length(words: str) -> str | None:
    for renews in _RENEWS.finditer(words):
        lengths = [
            (each.start, each.iso)
            for each in durations_in(words)
            # In "successive one-year renewals" and "two-year extensions", it stands before the word.
            if each.end >= renews.start() - len(" term ")
            and not (each.is_anniversary or _is_a_notice(words, each.start, each.end))
            if each.start >= renews.start() or renews[0].lower() in ("renew", "extens")
        ]
        if period := _EACH_PERIOD.search(words, max(renews.start() - 9, 0)):
            lengths.append((period.start() + 1, f"P1{period.lastgroup}"))
        start, length = min(lengths, key=lambda each: each[0], default=(0, None))
        if length and renews[0].lower() in ("thereafter", "then") and only_begins(words[: renews.start()]):
            continue
        if length and not re.search(
            r"(?i)\b(?:initial|first|original) (?:term|period) (?:of|is|shall be) $", words[:start]
        ):
            return length
    return None


def times_in(words: str) -> int | None:
    if not (times := _TIMES.search(words)):
        return None
    count = (times["count"] or "").lower()
    return NUMBER_WORDS.get(count) or int(count or 1 + bool(times["twice"]))


def notice_in(words: str) -> str | None:
    """Of "no more than 180 and no fewer than 90 days before", it is the last day for notice that matters."""
    notices = [each for each in durations_in(words) if _is_a_notice(words, each.start, each.end)]
    latest = (each for each in notices if not re.search(r"(?i)(?:more|earlier) than $", words[: each.start]))
    return next((each.iso for each in latest), None)


def _is_a_notice(words: str, start: int, end: int) -> bool:
    return bool(IS_A_NOTICE.match(words, end) or _BEFORE_A_NOTICE.search(preceding(words, start, 30)))
