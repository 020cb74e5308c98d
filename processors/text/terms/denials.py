"""Knows the sentences that deny a provision. They have all of its words, so a linear model takes them for it."""

import re

_FLAGS = re.IGNORECASE | re.VERBOSE
_NOT_BOUND = r"(?:\b(?:not|never)\ (?:be\ )?(?:obliged|obligated|required|bound|committed)|\bneeds?\ not|\bno\ obligation)"
_NOTHING = r"\b(?:nothing|no\ (?:part|provision)\ of)\b[^.;]{0,60}"
_DENIALS = {
    "anti_assignment": r"""^(?!.*\b(?:not|no|neither|only|provided|unless|except|other\ than|subject|if|notice|notif\w+)\b)
        .*\bmay\ (?:\w+\ )?(?:assign|transfer|cede)\b.*\b(?:freely|without)\b|\bmay\ freely\ assign[^.]{0,40}$""",
    "audit_rights": r"\bno\ right\ (?:to|of)\ (?:audit|inspect|examin)",
    "change_of_control": r"""\b(?:needs?|requires?)\ no\ consent|\bgives?\ no\ right|\bno\ consent\ is
        | \b(?:does|shall|will)\ not\ (?:require|give|entitle|affect|trigger|be\ (?:deemed|considered|treated))""",
    "exclusivity": r"""^(?!.*(?<!non)(?<!non-)(?<!non\ )(?<!not\ )(?<!not\ an\ )(?<!no\ )\b(?:exclusiv|sole\b))
        .*(?:\b(?:non-?\ ?|not\ (?:an\ )?|no\ )exclusiv|^[^,;]*\b(?:is|are|remains?)\ free\ to)""",
    "insurance": rf"{_NOT_BOUND}[^.;]{{0,40}}\binsur",
    "ip_assignment": rf"^\W*(?:[\d.]+\ )?{_NOTHING}\b(?:transfer|assign)",
    "liability_cap": r"""^\W*(?:[\d.]+\ )?nothing\b[^.;]{0,50}\b(?:limits?|excludes?)\b
        | ^(?!.*\b(?:exceed|(?<!not\ )capped|limited\ to)\b).*\bliability\b[^.;]{0,40}\bis\ (?:not\ (?:limited|capped)|unlimited|uncapped)""",
    "license_grant": rf"^(?!.*hereby\ grants\ (?!no)).*(?:\b(?:grants\ no|no\ (?:\w+\ or\ )?licen[cs]e)\b|{_NOTHING}\bgrant)",
    "minimum_commitment": rf"""(?:{_NOT_BOUND}|{_NOTHING}\b(?:oblig|requir|commit))[^.;]{{0,50}}\b(?:any|minimum)\b
        | \bno\ (?:\w+\ )?minimum|\b(?:not|no)\ (?:\w+\ )?(?:guarantee|promise|commit\w*)\b[^.;]{{0,30}}\b(?:any|minimum)\b""",
    "non_compete": rf"^\W*(?:[\d.]+\ )?{_NOTHING}\b(?:prevent|restrict|prohibit|limit)|\bfree\ to\ compete",
    "revenue_share": r"\bno\ (?:royalt|commission|share\ of)",
    "right_of_first_refusal": r"\bno\ (?:right\ of\ (?:first|pre)|pre-?empt)",
    "termination_for_convenience": r"""\b(?:(?:may|can|shall)\ ?not\ (?:be\ )?|neither\ \w+\ (?:may|can)\ |no\ right\ to\ )
        (?:terminat|end\b|cancel)""",
}
_PATTERNS = {name: re.compile(pattern, _FLAGS) for name, pattern in _DENIALS.items()}
# A longer sentence often denies one thing and provides another.
_LONGEST = 320


def denies(name: str, words: str) -> bool:
    return name in _PATTERNS and len(words) <= _LONGEST and bool(_PATTERNS[name].search(words))
