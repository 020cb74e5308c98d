"""Hides clause numbers from the embedder, because they change when a clause is inserted."""

import re

from processors.text.language.clause_keys import CODE_NUMBER
from processors.text.language.spans import blanked
from processors.text.structure.markers import Kind
from processors.text.structure.tree import ClauseTree

_ITEM = r"\((?:\d{1,3}|[A-Za-z]{1,5})\)"
_NUMBER = rf"(?:(?:{CODE_NUMBER}|[IVXLC]{{1,9}}+)\b(?:\s?{_ITEM})*+|(?:{_ITEM})++)"
_AND = r"\s*+(?:,\s*+(?:and/or\b|and\b|or\b)?|and/or\b|and\b|or\b|to\b|through\b|[-–&])\s*+"
# The words are matched by their endings, which serves "Section", "section" and "subsection" at once.
_WORD = r"(?:ection|ECTION|lause|LAUSE|rticle|RTICLE|aragraph|ARAGRAPH|hapter|HAPTER|ecital|ule|oint)[sS]?"
_WORDED = re.compile(rf"(?:{_WORD}|§§?|ecs?\.|rts?\.|aras?\.|l\.)\s*+({_NUMBER}(?:{_AND}{_NUMBER})*+)")
# A dotted number with no word before it is a reference, unless it is money or measures something.
_BARE = re.compile(
    rf"(\d(?<![\w$£€¥.,]\d)\d{{0,2}}+(?:\.\d{{1,3}}+)++(?:{_ITEM})*+)(?![%\w])"
    r"(?!\s++(?:%|(?:per|[mb]illion|times|hour|day|week|month|year|cent|met[er]|[kmc][gml]\b)))"
)
_CJK = re.compile(
    r"(第[\d〇零一二三四五六七八九十百千]{1,8}[条條項项款号章節节](?:の[一二三四五六七八九十]{1,3})*+)"
)
_FIGURES = re.compile(r"\d[\d.]*+|\b[IVXivx]{1,6}\b\.?")


def mask_numbers(text: str, tree: ClauseTree) -> str:
    """Blanks clause numbers, in cross-references too: "under Section 8.1(a)" reads "under Section"."""
    spans = [match.span(1) for pattern in (_WORDED, _BARE, _CJK) for match in pattern.finditer(text)]
    for clause in tree.clauses:
        if clause.kind is Kind.CONTENTS:
            spans += (match.span() for match in _FIGURES.finditer(text, clause.start, clause.end))
        elif clause.marker.label:
            spans.append(clause.marker.span)
    return blanked(text, spans)
