"""Names a document's kind, in the words that people ask for it by."""

import re

from processors.text.cards.titles import DOCUMENT_NOUN

PRIVACY_POLICY = "privacy policy"
# These have no parties.
LEGISLATION = frozenset(("regulation", "rulebook", "statute", "directive"))

_RULES = (
    "policy",
    "handbook",
    "manual",
    "procedure",
    "code",
    "guidance",
    "guidelines",
    "standard",
    *LEGISLATION,
)
_CONTRACTS = ("agreement", "contract", "lease", "deed", "licence", "license", "amendment", "addendum")
_CORRESPONDENCE = re.compile(
    r"(?im)^\W*from:.*\n(?:.*\n){0,8}?\W*(?:subject|re):|^\W*(?:present|attendees|in attendance):"
    r"|^\W*minutes of (?:the|a) "
    r"|^\W*(?:\w+ )?memo(?:randum)?\W*$"
)

_BY_TITLE = {
    "non-disclosure agreement": (
        r"non[- ]?disclosure|confidential(?:ity)?\b.*(?:agreement|undertaking)|\bm?nda\b|secrecy"
        "|秘密保持|保密"
    ),
    "merger agreement": r"\bmerger\b",
    PRIVACY_POLICY: r"privacy|data protection (?:policy|notice)",
    "terms of service": r"terms (?:of (?:service|use)|(?:and|&) conditions)|^\w+ \w+ terms\b",
    "regulation": r"^(?:commission |council )?regulation\b|\bregulations\b",
    "rulebook": r"\brule(?:book|s)\b",
    "statute": r"\bact\b|法$|法律",
}
_GENERIC = re.compile(r"((?:[\w-]++ ){0,2}?)(agreement|contract|policy)\b")
_FILLER = frozenset(("and", "of", "to", "the", "this", "restated", "amended", "mutual", "master", "form"))


def find_kind(title: str, opening: str) -> str | None:
    """Reads the kind from the title, or else from what the opening pages keep speaking of."""
    lowered = title.lower()
    for name, pattern in _BY_TITLE.items():
        if re.search(pattern, lowered) and ("agreement" in name or "agreement" not in lowered):
            return name
    if generic := _GENERIC.search(lowered):
        words = generic[1].split()
        while _FILLER.intersection(words):
            del words[0]
        if words:
            return " ".join([*words, generic[2]])
    prose = opening.lower()
    personal = prose.count("personal information") + prose.count("personal data")
    if personal >= 3 and prose.count(" we ") >= 5 and prose.count(" your ") >= 5:
        return PRIVACY_POLICY
    if prose.count("confidential information") + prose.count("evaluation material") >= 4:
        return "non-disclosure agreement"
    noun = DOCUMENT_NOUN.search(lowered)
    return noun[0] if noun else None


def is_rules(kind: str | None) -> bool:
    """Returns whether it is a kind that one body issues, and that has no parties."""
    return (kind or "").endswith(_RULES)


def is_correspondence(text: str) -> bool:
    """Returns whether it opens as an email, a memo or minutes, which speak of documents and are none of them."""
    return bool(_CORRESPONDENCE.search(text[:600]))


def is_an_nda(kind: str | None) -> bool:
    return (kind or "").endswith("disclosure agreement")


def is_a_kind_of_contract(kind: str | None) -> bool:
    return (kind or "").endswith(_CONTRACTS)
