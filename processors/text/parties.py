"""The names of a document's parties."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from processors.text.layout import squeezed

_FORMS = """Inc Incorporated Corp Corporation Company Co Ltd Limited LLC L.L.C LLP L.L.P LP L.P PLC plc N.A GmbH
    AG KG SE S.A SA SAS S.A.S S.p.A SpA S.r.l SARL S.A.R.L S.à.r.l B.V BV N.V NV AB ASA A/S Oy Oyj K.K Pty Pte Pvt
    Bhd Trust Bank University Institute Foundation Association Partners Holdings Group Fund Bancorp Authority"""
_FORM_SET = frozenset(form.upper() for form in _FORMS.split())
_SUFFIX = r"(?i:inc|incorporated|corp|ltd|limited|llc|l\.l\.c|l\.?l\.?p|l\.?p|plc|n\.a|s\.a|gmbh|co)\b\.?"
_WORD = r"(?:[A-ZÀ-Þ]|[a-z]{1,2}[A-Z]|\d{1,4}-?[A-Za-z]{2})[\w&'’.+!/-]{0,40}+"
_NAME = re.compile(
    rf"""(?<![\w.-]){_WORD}(?:\ (?:(?:of\ the|of|for|de|du|la|van|von|der|&|\d{{1,4}}|\([A-Z][\w. ]{{1,20}}\))\ )?
            (?!AND\b|And\b){_WORD}|,?\ {_SUFFIX}){{0,9}}+""",
    re.VERBOSE,
)
_INTRODUCED = re.compile(
    r"(?i)(?:\b(?:between|among|amongst)|(?:[),;]|\bpart) and|\(\w\)|\);|\),)[\s:,-]*+(?:the )?$"
)
_DESCRIBED = re.compile(
    r"""\s?,?\s?(?:\(?an?\ (?:[\w.-]++\ ){0,6}?(?i:corporation|company|partnership|individual|trust|bank|association
        |entity|society|institution)\b|\((?:the\ |here\w++\ [\w ,]{0,30})?["“']|\(here|(?:having|with)\ (?:its|an?|offices)
        |whose\ (?:registered|principal|address)|(?:incorporated|registered|located|organi[sz]ed|residing)\ )""",
    re.VERBOSE,
)
_BETWEEN = re.compile(r"(?i)\b(?:between|among|amongst):? (?:the )?$")
_PLACED = re.compile(
    r"(?i)(?:\b(?:an?|laws of|state of|at|in|this|each|its|such|any)|\d,?|[\"“'‘]) ?(?:the )?$"
)
_NOISE = re.compile(
    r"(?i)^.*\b(?:agreement|contract|between|among|amongst|whereas|exhibit|version|merger by|contents|dated|recitals"
    r"|witnesseth|confidential|gentlemen|signature|name|by|source)\b[.,:]?(?: |$)"
)
_COMMON = """the this that these company corporation party parties parent purchaser buyer seller supplier customer
    client recipient receiving disclosing discloser licensor licensee distributor contractor consultant employee
    employer vendor provider effective date information services service inc ltd llc limited co corp liability
    january february march april may june july august september october november december street avenue road suite
    united states usa us america state delaware new york california nevada texas england wales you your we our
    privacy policy site website personal data terms use section article merger sub purpose and of a an i if in for
    bank trust fund group holdings business trustee agent president officer chief executive title address page
    european union eu internet app user users account cookies third board directors stock common association
    authority university member partners general partner securities exchange commission act term product products"""
_COMMON_WORDS = frozenset(_COMMON.split())
_PROPER = re.compile(r"(?<=[a-z,] )(?:[A-Z][A-Za-z]{2,20}+|\d{1,3}[a-z]{1,5}[A-Z][a-z]++)\b(?! [A-Z])")
_MOST = 10


def parties(preamble: str, cover: str, signatures: str) -> tuple[str, ...]:
    """Each passage has single spaces. The preamble's spelling wins, since covers are set in capitals."""
    names = _distinct([*_named(preamble, contract=True), *_named(cover, contract=True)])
    if len(names) < 2:
        names = _distinct([*names, *_named(signatures, contract=False)])
    return names[:_MOST]


def issuers(text: str) -> tuple[str, ...]:
    """Who a policy or a form is from: it has no preamble, but keeps naming its company in passing."""
    counts = Counter(_PROPER.findall(text))
    lowered = set(re.findall(r"\b[a-z]{3,}+\b", text))
    ranked = sorted(
        (
            (count / (4 if word.lower() in lowered else 1), word)
            for word, count in counts.items()
            if _is_name(word)
        ),
        reverse=True,
    )
    frequent = [word for count, word in ranked[:2] if count >= max(2, ranked[0][0] / 2)]
    companies = list(_named(squeezed(text), contract=False))
    full = [name for word in frequent for name in companies if word.lower() in name.lower()]
    return _distinct([*full, *frequent, *companies[:1]])[:4]


def _named(passage: str, *, contract: bool) -> Iterator[str]:
    paired_at = -1
    for match in _NAME.finditer(passage):
        name = _NOISE.sub("", match[0])
        start = match.end() - len(name)
        name = _first_sentence(name)
        before = passage[max(0, start - 24) : start]
        between = _BETWEEN.search(before)
        second = start - paired_at < 10 and before.lower().endswith(("and ", "and the ", "and: "))
        described = _DESCRIBED.match(passage, match.end())
        if between:
            paired_at = match.end()
        if not _is_name(name) or (_PLACED.search(before) and not between and not _has_form(name, legal=True)):
            continue
        introduced = between or second or (_INTRODUCED.search(before) and (described or " " in name))
        if _has_form(name) or (contract and (introduced or (described and "(" not in described[0]))):
            yield name


def _first_sentence(name: str) -> str:
    """A name runs on into the next sentence or line, since both begin with a capital."""
    words = name.split(" ")
    for position, word in enumerate(words):
        stem = word.rstrip(".,").upper()
        following = words[position + 1].rstrip(".,").upper() if position + 1 < len(words) else ""
        closed = position and re.fullmatch(_SUFFIX, word) and stem != "CO" and following not in _FORM_SET
        if closed:
            return " ".join(words[: position + 1])
        if word.endswith(".") and len(word) > 4 and word.count(".") == 1 and stem not in _FORM_SET:
            return " ".join(words[: position + 1])[:-1]
    return name


def _has_form(name: str, *, legal: bool = False) -> bool:
    words = [word.rstrip(".,") for word in name.split()]
    if legal:
        return len(words) > 1 and bool(re.fullmatch(_SUFFIX, words[-1]))
    institution = {"University", "Bank", "Institute", "UNIVERSITY", "BANK"}.intersection(words)
    return len(words) > 1 and (words[-1].upper() in _FORM_SET or bool(institution))


def _is_name(name: str) -> bool:
    return len(name) > 1 and not _COMMON_WORDS.issuperset(re.findall(r"[^\W\d]{2,}", name.lower()))


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    """Without repeats, and without short forms of a name that came earlier."""
    kept: dict[str, str] = {}
    for name in names:
        key = " ".join(re.findall(r"\w+", name.casefold().replace(".", ""))).removeprefix("the ")
        if len(kept) < 4 * _MOST and not any(f" {key} " in f" {other} " for other in kept):
            kept[key] = name
    return tuple(kept.values())
