"""Builds a document's card from its cover, preamble and signatures."""

import re
from pathlib import PurePosixPath

from processors.text.cards.dates import find_date
from processors.text.cards.kinds import LEGISLATION, PRIVACY_POLICY, find_kind
from processors.text.cards.parties import find_aliases, find_issuers, find_parties
from processors.text.cards.titles import find_title
from processors.text.language.spans import squeezed
from processors.text.structure.markers import Kind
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


def build_card(parsed: ParsedText, text: str, tree: ClauseTree, name: str) -> Card:
    body = next((c.start for c in tree.clauses if c.kind in _BODY and c.start > 100), len(text))
    front = tree.starting_in(0, min(_FRONT, body))
    contents = [c for c in front if c.kind is Kind.CONTENTS and c.start < len(text) / 2]
    start = _preamble_start(text, contents[-1].end if contents else 0)
    reach = start + 3000
    end = next((c.start for c in tree.starting_in(start + 150, reach) if c.kind in _BODY), reach)
    preamble = squeezed(text[start:end])
    cover = squeezed(text[: min(contents[0].start if contents else start, 2000)])
    opening = squeezed(text[start : start + 8000])
    title = find_title(parsed, text, opening)
    kind = find_kind(title, opening)
    parties = () if kind in LEGISLATION else _parties(text, tree, preamble, cover, kind == PRIVACY_POLICY)
    if not title:
        title = f"{parties[0]} {kind}" if parties and kind else PurePosixPath(name.replace("\\", "/")).stem
    summary = opening_sentence(parsed.text, text, start, len(text), _SUMMARY)
    return Card(title, parties, find_date(preamble, cover), kind, summary, find_aliases(preamble, parties))


def _parties(text: str, tree: ClauseTree, preamble: str, cover: str, policy: bool) -> tuple[str, ...]:
    signed = next((clause.start for clause in tree.clauses if clause.kind is Kind.SIGNATURES), None)
    signatures = squeezed(text[-1500:] if signed is None else text[signed : signed + 2000])
    found = () if policy else find_parties(preamble, cover, signatures)
    return found or find_issuers(squeezed(text[:_FRONT]), policy=policy)


def _preamble_start(text: str, after: int) -> int:
    """Finds the sentence that names the parties, past any index of terms."""
    match = _PREAMBLE.search(text, after, after + (20_000 if after else 5000))
    if match is None:
        return after
    if match[0][0] != "(":
        return match.start()
    reach = max(after, match.start() - 600)
    return max(text.rfind("\n", reach, match.start()) + 1, reach)
