"""Finds proper names in prose, and knows which of them are organisations."""

import re
from collections.abc import Iterable, Iterator

_FORMS = """Inc Incorporated Corp Corporation Company Co Ltd Limited LLC L.L.C LLP L.L.P LP L.P PLC N.A GmbH
    AG KG SE S.A SA SAS S.A.S S.p.A SpA S.r.l SARL S.A.R.L B.V BV N.V NV AB ASA A/S Oy Oyj K.K Pty Pte Pvt
    Bhd DAC Cooperative Union Trust Bank University Institute Foundation Association Partners Holdings Group Fund
    Bancorp"""
_FORM_SET = frozenset(_FORMS.upper().split())
_INSTITUTIONS = frozenset(("UNIVERSITY", "BANK", "INSTITUTE", "SCHOOL", "DEPARTMENT", "COLLEGE", "HOSPITAL"))
_SUFFIX = r"""(?i:inc|incorporated|corp|ltd|limited|llc|l\.l\.c|l\.?l\.?p|l\.?p|plc|n\.a|s\.a|gmbh|co
    |s\.à\ ?r\.l|bhd|pty|pte|dac|a/s|s/a|srl|ltda|aktiengesellschaft|b\.v|n\.v|g\.i\.e)\b(?!-\w)\.?"""
_IS_SUFFIX = re.compile(_SUFFIX, re.VERBOSE)
_WORD = r"""(?:[A-ZÀ-Þ]|[a-z]{1,2}[A-Z]|\d{1,4}-?[A-Za-z]{2}|\d[A-Z]|\d{6}|[a-z]{1,2}-\d
    |[a-z]{3,20}\.com(?=,?\ [IL])|[a-z][a-z-]{2,20}(?=,\ (?:Inc|LLC|Ltd)\b))
    [\w&'’.+!/-]{0,40}+"""
_LINK = r"of\ the|of|for|de|du|la|van|von|der|&|\d{1,4}|\([A-Z][\w. ]{1,20}\)|and(?=\ C[Oo])"
# As in "College of Arts and Technology", where one word is left over.
_AND_MORE = r"(?i:of)(?:\ [A-Z]\w++){1,2}\ (?i:and)\ [A-Z]\w++(?![ ,]{1,2}[A-Z])"
# As in "Gas and Electric Company", where the end alone would be no name.
_AND_ITS_END = r"(?<![.,])(?<!Ltd|Inc|LLC|INC|LTD)\ and\ (?i:electric|power|light|trust|loan|gas|sons?)\b"
# As in "Marlowe, Finch & Daly".
_PARTNERS = r"(?<!Ltd|Inc|plc)(?<!tion|pany|ited)(?<=[a-z]),\ [A-Z][a-z]++(?=\ &\ [A-Z][a-z]+\b(?<!Co))"
_NAME = re.compile(
    rf"""(?<![\w.-]){_WORD}(?:\ {_AND_MORE}|{_AND_ITS_END}
        |(?:\ \([A-Z][\w. ]{{1,20}}\)|\ \d\d?(?=,))?,?\ {_SUFFIX}
        |{_PARTNERS}|\ (?:(?:{_LINK})\ )?{_WORD}){{0,9}}+""",
    re.VERBOSE,
)
# Capitalised on covers and in headings, but never a part of a name.
_NOT_IN_NAMES = re.compile(
    r"""\b(?=[A-Z])(?ai:agreement|contract|between|among|amongst|whereas|exhibit|version|table|contents|dated
        |recitals|witnesseth|confidential|gentlemen|signature|name|by|source|and|with|to|this|any|other|its
        |signed|signatures|party|including|laws|address|date|title|is|as|plan\ of\ merger)\b(?![-'’.]\w)""",
    re.VERBOSE,
)
_COMMON = """the these company corporation party parties parent purchaser buyer seller supplier customer
    client recipient receiving disclosing discloser licensor licensee distributor contractor consultant
    employee employer vendor provider effective date information services service inc ltd llc limited co corp
    liability january february march april may june july august september october november december street
    avenue road suite united states usa us uk america state delaware new york california nevada texas england
    wales you your we our privacy policy site website personal data terms use section article merger sub
    purpose and of an if in for bank trust fund group holdings business trustee agent president officer chief
    executive page european union eu internet app user users account cookies third board directors stock
    common association authority university member members partners general partner securities exchange
    commission act term product products agreement reseller owner representatives statement initial target
    individual sponsor manufacturer developer franchisee franchisor shipper carrier affiliate affiliates
    adviser advisor administrator transaction confidential acquisition offer subsidiary guarantor execution
    first second each both collectively closing exhibit full material materials project contract college owners
    charterers holding mutual relating part signed signatures investor investors
    landlord tenant lessor lessee lender borrower"""
_COMMON_WORDS = frozenset(_COMMON.split())


def find_names(passage: str) -> Iterator[tuple[str, int, int]]:
    """Yields each run of capitalised words that could be a name, with its span, from single-spaced text."""
    lowered = _NOT_IN_NAMES.sub(lambda match: match[0].lower(), passage)
    for match in _NAME.finditer(lowered):
        start = match.start()
        for length in _name_lengths(match[0]):
            name = passage[start : start + length]
            if is_distinctive(name):
                yield _without_stop(name), start, start + length
            start += length + 1


def is_company(name: str) -> bool:
    """Tells whether the name ends in a legal form, such as "Ltd."."""
    return " " in name and bool(_IS_SUFFIX.fullmatch(name.rsplit(" ", 1)[1]))


def is_organisation(name: str) -> bool:
    words = [word.rstrip(".,") for word in name.upper().split()]
    return len(words) > 1 and (
        words[-1] in _FORM_SET or words[0] in ("PT", "JSC") or bool(_INSTITUTIONS.intersection(words))
    )


def is_distinctive(name: str) -> bool:
    """Tells whether the name has a word that is not in every contract."""
    return not _COMMON_WORDS.issuperset(re.findall(r"[\w&]{2,}", name.lower()))


def distinct_names(found: Iterable[str], most: int) -> tuple[str, ...]:
    """Drops repeats. A name and its short form count once, as the longer."""
    kept: list[tuple[str, str]] = []
    for name in found:
        words = re.findall(r"\w+", name.casefold().replace(".", ""))
        key = f" {' '.join(words).removeprefix('the ')} ".replace(" limited ", " ltd ")
        if any(key in other for other, _ in kept):
            continue
        short = next((at for at, (other, _) in enumerate(kept) if key.startswith(other)), None)
        if short is not None and not is_company(kept[short][1]):
            kept[short] = key, name
        elif len(kept) < most:
            kept.append((key, name))
    return tuple(name for _, name in kept)


def _name_lengths(run: str) -> Iterator[int]:
    """Splits a run where the next name or sentence starts, since those begin with a capital too."""
    words = run.split(" ")
    first = 0
    for position, word in enumerate(words[:-1]):
        form = _IS_SUFFIX.fullmatch(word) and word.rstrip(".").upper() != "CO" and position > first
        closed = form and words[position + 1].rstrip(".,").upper() not in (*_FORM_SET, "&")
        closed = closed or (word in ("Corporation", "Company") and words[position + 1][0].isdigit())
        if closed or _without_stop(word) != word:
            yield len(" ".join(words[first : position + 1]))
            first = position + 1
    yield len(" ".join(words[first:]))


def _without_stop(name: str) -> str:
    word = name.rpartition(" ")[2]
    ends_sentence = re.search(r"\w{3}\.$", word) and word[:-1].upper() not in _FORM_SET
    return name[:-1] if ends_sentence or word in ("Company.", "Corporation.", "Limited.") else name
