"""Knows the sentences that deny a provision or an NDA's point. They have its words, so a model takes them for it."""

import re

_FLAGS = re.IGNORECASE | re.VERBOSE
_NOT_BOUND = (
    r"(?:\b(?:not|never)\ (?:be\ )?(?:obliged|obligated|required|bound|committed)"
    r"|\bneeds?\ not|\bno\ obligation)"
)
_NOTHING = r"\b(?:nothing|no\ (?:part|provision)\ of)\b[^.;]{0,60}"
_DENIALS = {
    "anti_assignment": r"""^(?!.*\b(?:not|no|neither|only|provided|unless|except|other\ than
        |subject|if|notice|notif\w+)\b)
        .*\bmay\ (?:\w+\ )?(?:assign|transfer|cede)\b.*\b(?:freely|without)\b|\bmay\ freely\ assign[^.]{0,40}$""",
    "audit_rights": r"\bno\ right\ (?:to|of)\ (?:audit|inspect|examin)",
    "change_of_control": r"""\b(?:needs?|requires?)\ no\ consent|\bgives?\ no\ right|\bno\ consent\ is
        | \b(?:does|shall|will)\ not\ (?:require|give|entitle|affect|trigger|be\ (?:deemed|considered|treated))""",
    "exclusivity": r"""^(?!.*(?<!non)(?<!non-)(?<!non\ )(?<!not\ )(?<!not\ an\ )(?<!no\ )\b(?:exclusiv|sole\b))
        .*(?:\b(?:non-?\ ?|not\ (?:an\ )?|no\ )exclusiv|^[^,;]*\b(?:is|are|remains?)\ free\ to)""",
    "insurance": rf"{_NOT_BOUND}[^.;]{{0,40}}\binsur",
    "ip_assignment": rf"^\W*(?:[\d.]+\ )?{_NOTHING}\b(?:transfer|assign)",
    "liability_cap": r"""^\W*(?:[\d.]+\ )?nothing\b[^.;]{0,50}\b(?:limits?|excludes?)\b
        | ^(?!.*\b(?:exceed|(?<!not\ )capped|limited\ to)\b)
            .*\bliability\b[^.;]{0,60}\bis\ (?:not\ (?:limited|capped)|unlimited|uncapped)""",
    "license_grant": rf"""^(?!.*hereby\ grants\ (?!no))
        .*(?:\b(?:grants\ no|no\ (?:\w+\ or\ )?licen[cs]e)\b|{_NOTHING}\bgrant)""",
    "minimum_commitment": rf"""(?:{_NOT_BOUND}|{_NOTHING}\b(?:oblig|requir|commit))[^.;]{{0,50}}\b(?:any|minimum)\b
        | \bno\ (?:\w+\ )?minimum
        | \b(?:not|no)\ (?:\w+\ )?(?:guarantee|promise|commit\w*)\b[^.;]{{0,30}}\b(?:any|minimum)\b""",
    "non_compete": rf"^\W*(?:[\d.]+\ )?{_NOTHING}\b(?:prevent|restrict|prohibit|limit)|\bfree\ to\ compete",
    "revenue_share": r"\bno\ (?:royalt|commission|share\ of)",
    "right_of_first_refusal": r"\bno\ (?:right\ of\ (?:first|pre)|pre-?empt)",
    "termination_for_convenience": r"""\b(?:(?:may|can|shall)\ ?not\ (?:be\ )?|neither\ \w+\ (?:may|can)[ ]
        |no\ right\ to\ )(?:terminat|end\b|cancel)""",
}
_SHALL_NOT = r"\b(?:(?:shall|must|may|will)\ not|cannot|not\ to)\b"
_NO_EXCEPTION = (
    r"^(?!.*\b(?:except\w*|other\ than|save|unless|only|provided|but|without|need\w*\ to\ know|apart)\b).*"
)
# An NDA seldom goes against these points, so there are too few such clauses to learn from.
_OPPOSITES = {
    "compelled_disclosure_notice": rf"{_NOT_BOUND}[^.;]{{0,30}}\b(?:notif|inform|tell|give\ \w*\ ?notice)",
    "independent_development": rf"""{_NO_EXCEPTION}
        {_SHALL_NOT}\ (?:\w+ly\ )?develop\b[^.;]*\b(?:even|whether|independent)""",
    "limited_use": r"^(?!.*\b(?:not|no|neither|nothing)\b).*\b(?:may|free\ to)\ use\b[^.;]{0,60}\bany\ purpose",
    "oral_information": r"""\b(?:oral|verbal)\w*\b[^.;]{0,40}\b(?:is|are|shall|will|do(?:es)?)\ not\b(?!.*\bunless)
        | \b(?:does\ not\ (?:include|cover|apply\ to)|excludes)\b[^.;:]{0,30}\b(?:oral|verbal)(?!.*\bunless)""",
    "return_or_destruction": rf"""{_NO_EXCEPTION}
        {_NOT_BOUND}\ (?:to\ )?(?:return|destroy)\b(?!.*\b(?:back-?up|archiv|law))""",
    "reverse_engineering": r"""^(?!.*\b(?:not|no|neither|nor|never|prohibit\w*)\b)
        .*\b(?:may|permitted|allowed|free|entitled)\b[^.;]{0,40}\b(?:reverse|decompil|disassembl)""",
    "sharing_with_employees": rf"""{_NO_EXCEPTION}
        {_SHALL_NOT}[^.;]{{0,60}}\bto\ (?:any\ of\ )?(?:its|your)\ (?:own\ )?employees""",
    "sharing_with_third_parties": rf"""{_NO_EXCEPTION}
        {_SHALL_NOT}[^.;]{{0,80}}\b(?:to|including)\ [\w ]{{0,12}}(?:consultant|advis)""",
    "survival": r"\b(?:no\ obligations?|nothing|none)\b[^.;]{0,40}\bsurvive|\b(?:does|do|shall|will)\ not\ survive",
}
_CONTRARY = {name: re.compile(pattern, _FLAGS) for name, pattern in _OPPOSITES.items()}
_PATTERNS = {name: re.compile(pattern, _FLAGS) for name, pattern in _DENIALS.items()}
# A longer sentence often denies one thing and provides another.
_LONGEST = 320


def denies(name: str, words: str) -> bool:
    return name in _PATTERNS and len(words) <= _LONGEST and bool(_PATTERNS[name].search(words))


def contradicts(name: str, words: str) -> bool:
    return name in _CONTRARY and len(words) <= _LONGEST and bool(_CONTRARY[name].search(words))
