"""Tells a draft, or a withdrawn document, by the marks that people put on one."""

import re

_TOP, _BOTTOM = 900, 300
_DRAFT = re.compile(
    r"""(?<!\w[-/])(?<!bank\ )(?<!sight\ )(?<!\bto\ )
        \b(?:d\ ?r\ ?a\ ?f\ ?t|mark-?up|red-?line|black-?line|strawman|wip)\b(?!\ (?:beer|product|line))
      | \bsubject\ to\ (?:contract|(?:\w+\ ){1,2}review\b)
      | \bfor\ (?:\w+['’]?\ ){0,2}(?:discussion|comments?|negotiation|consultation)\b
      | \bnot\ (?:yet\ )?(?:been\ )?(?:approved|adopted|signed|executed|agreed|final
        |for\ (?:signature|execution)|binding\ until)
      | \bworking\ (?:copy|version)|\bwork\ in\ progress|\b(?:unsigned|unapproved|unexecuted)\b|\bnot\ an\ offer
      | \b(?:pending|awaiting)\ (?:\w+\ ){0,2}(?:approval|review|sign)|\bdo\ not\ sign
      | \bstatus\W+(?:proposed|pending|in\ review|under)
      | \bapproved\W+pending|^\W*proposed\b|\b(?:version|v|rev)\.?\ ?0\.\d""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
_FIRST_CLAUSE = re.compile(
    r"(?im)^[#*\s]*(?:(?:section|article|clause) [1I]\b"
    r"|1(?:\.[01]?)?[ *]+(?!jan|feb|ma[ry]|apr|ju|aug|sep|oct|nov|dec)[a-z])"
)
_FINAL = re.compile(
    r"(?i)\b(?:execut(?:ion|ed) (?:version|copy)|conformed copy|status\W+(?:final|approved))\b"
)
_HISTORY = re.compile(r"(?i)\b(?:history|replaces|supersedes|previous|earlier|prior)\b")
_BLANK_DATE = re.compile(
    r"""\b(?:dated?|made(?:\ on)?|as\ of|effect(?:ive)?(?:\ from|\ date)?)\b[\s:*|]{0,12}(?:the\ )?
        (?:_{3,}|\.{4,}|\[[^\]\d*]{0,30}\]|\[\*\]|tb[cd]\b|xx\b|to\ be\ (?:confirmed|inserted|agreed))""",
    re.IGNORECASE | re.VERBOSE,
)
_WITHDRAWN = re.compile(
    r"(?m)^[\W_]*(?:(?i:status)\W+(?i:superseded|withdrawn|archived|obsolete|retired)|SUPERSEDED|WITHDRAWN|ARCHIVED|OBSOLETE)\b"
)
# A mark stands apart from the prose, in a line or a note of its own.
_PROSE = re.compile(
    r"(?i)\b(?:shall|must|means|whereas|hereby|agrees?|you (?:may|can|should|will)|this policy)\b|^\W*\d+\.\d+ \w"
)
_LONGEST_NOTE = 320


def is_draft(text: str, is_signed: bool) -> bool:
    """Takes the text as written. Signatures outweigh any mark but the word itself in capitals."""
    top = _FIRST_CLAUSE.split(text[:_TOP])[0]
    if _FINAL.search(top):
        return False
    lines = [*top.splitlines(), *(each for each in text[-_BOTTOM:].splitlines()[-2:] if "DRAFT" in each)]
    notes = [
        each
        for each in lines
        if len(each.strip()) < _LONGEST_NOTE and not _PROSE.search(each) and not _HISTORY.search(each)
    ]
    marks = [match[0] for note in notes for match in _DRAFT.finditer(note)]
    return any(mark.replace(" ", "") == "DRAFT" or not is_signed for mark in marks)


def is_undated(text: str) -> bool:
    return bool(_BLANK_DATE.search(text[: 2 * _TOP]))


def is_withdrawn(text: str) -> bool:
    return bool(_WITHDRAWN.search(text[: _TOP // 2]))
