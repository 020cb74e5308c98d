"""The card: what people name a document by."""

import re
from pathlib import PurePosixPath

from processors.text.cards.dates import own_date
from processors.text.cards.kinds import LEGISLATION, PRIVACY_POLICY, kind
from processors.text.cards.parties import aliases, issuers, parties
from processors.text.cards.titles import title
from processors.text.structure.layout import squeezed
from processors.text.structure.marks import Kind
from processors.text.structure.outline import opening_sentence
from processors.text.structure.tree import ClauseTree
from schemas.model.text import Card, ParsedText

_FRONT = 60_000
_PREAMBLE = re.compile(
    r"""(?:\b(?:This|THIS)\s[^.]{0,160}?\b(?i:is|made|dated|entered|effective)\b
      | \(\s*+(?:this|the)\s++["“]\s*+(?:\w++\s)?Agreement)
    (?=[\s\S]{0,500}?\b(?i:between|among|amongst|by)\b)""",
    re.VERBOSE,
)
_BODY = (Kind.RECITALS, Kind.ARTICLE, Kind.SECTION)
_SUMMARY = 500


def card(parsed: ParsedText, text: str, tree: ClauseTree, name: str) -> Card:
    contents = [c for c in tree.starting_in(0, _FRONT) if c.kind is Kind.CONTENTS and c.start < len(text) / 2]
    body = next((c.start for c in tree.clauses if c.kind in _BODY and c.start > 100), len(text))
    contents = [clause for clause in contents if clause.start < body]
    start = _preamble_start(text, contents[-1].end if contents else 0)
    end = next(
        (c.start for c in tree.starting_in(start + 150, start + 3000) if c.kind in _BODY), start + 3000
    )
    preamble = squeezed(text[start:end])
    cover = squeezed(text[: min(contents[0].start if contents else start, 2000)])
    opening = squeezed(text[start : start + 8000])
    called = title(parsed, text, opening)
    sort = kind(called, opening)
    found = () if sort in LEGISLATION else _parties(text, tree, preamble, cover, sort == PRIVACY_POLICY)
    if not called:
        described = f"{found[0]} {sort}" if found and sort else ""
        called = described or PurePosixPath(name.replace("\\", "/")).stem
    summary = opening_sentence(parsed.text, text, start, len(text), _SUMMARY)
    return Card(called, found, own_date(preamble, cover), sort, summary, aliases(preamble, found))


def _parties(text: str, tree: ClauseTree, preamble: str, cover: str, policy: bool) -> tuple[str, ...]:
    signed = next((clause.start for clause in tree.clauses if clause.kind is Kind.SIGNATURES), None)
    signatures = squeezed(text[-1500:] if signed is None else text[signed : signed + 2000])
    found = () if policy else parties(preamble, cover, signatures)
    return found or issuers(squeezed(text[:_FRONT]), policy=policy)


def _preamble_start(text: str, after: int) -> int:
    """Where the sentence that names the parties begins. An index of terms may come between."""
    match = _PREAMBLE.search(text, after, after + (20_000 if after else 5000))
    if match is None:
        return after
    if match[0][0] != "(":
        return match.start()
    reach = max(after, match.start() - 600)
    return max(text.rfind("\n", reach, match.start()) + 1, reach)
