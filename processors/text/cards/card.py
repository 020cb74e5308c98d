"""Builds a document's card from its cover, preamble and signatures."""

import re
from pathlib import PurePosixPath

from processors.text.cards.dates import find_date, find_effective
from processors.text.cards.kinds import LEGISLATION, PRIVACY_POLICY, find_kind, is_correspondence, is_rules
from processors.text.cards.parties import (
    find_aliases,
    find_former_names,
    find_issuers,
    find_organisations,
    find_parties,
    in_lines,
)
from processors.text.cards.signers import find_signers
from processors.text.cards.titles import find_title
from processors.text.language.dates import writes_day_first
from processors.text.language.spans import squeezed
from processors.text.structure.markers import Kind
from processors.text.structure.outline import opening_sentence
from processors.text.structure.tree import ClauseTree
from schemas.model.text import Card, ParsedText

_FRONT = 60_000
_PREAMBLE = re.compile(
    r"""(?:\b(?:This|THIS)\s[^.]{0,160}?\b(?i:is|made|dated|entered|effective)\b
      | \(\s*+(?:this|the)\s++["“]\s*+(?:\w++\s)?Agreement)
    (?=[\s\S]{0,500}?\b(?i:between|among|amongst|by(?!\ ["“']))\b)""",
    re.VERBOSE,
)
_LIST_AND_RECITALS = re.compile(r"\b(?i:between|among)\b[\s\S]{0,3000}?\bWHEREAS\b")
_BODY = (Kind.RECITALS, Kind.ARTICLE, Kind.SECTION)
_SUMMARY, _LETTERHEAD = 500, 600


def build_card(parsed: ParsedText, text: str, tree: ClauseTree, name: str) -> Card:
    body = next((c.start for c in tree.clauses if c.kind in _BODY and c.start > 100), len(text))
    front = tree.starting_in(0, min(_FRONT, body))
    contents = [c for c in front if c.kind is Kind.CONTENTS and c.start < len(text) / 2]
    start = _preamble_start(text, contents[-1].end if contents else 0)
    reach = start + 3000
    end = next((c.start for c in tree.starting_in(start + 150, reach) if c.kind in _BODY), reach)
    preamble = in_lines(text[start:end])
    cover = in_lines(text[: min(contents[0].start if contents else start, 2000)])
    opening = squeezed(text[start : start + 8000])
    title = find_title(parsed, text, opening)
    kind = find_kind(title, opening)
    parties, likely = ((), ()) if kind in LEGISLATION else _parties(text, tree, preamble, cover, kind)
    if not title:
        title = f"{parties[0]} {kind}" if parties and kind else PurePosixPath(name.replace("\\", "/")).stem
    day_first = writes_day_first(text[:_FRONT])
    return Card(
        title,
        parties,
        find_date(preamble, cover, day_first=day_first),
        kind,
        opening_sentence(parsed.text, text, start, len(text), _SUMMARY),
        (*find_aliases(preamble, parties), *find_former_names(preamble), *likely),
        find_effective(text[start if contents else 0 :], day_first),
        find_signers(parsed.text, parties),
    )


def _parties(
    text: str, tree: ClauseTree, preamble: str, cover: str, kind: str | None
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Returns the parties, and the names that help to find the document but may be no party's."""
    signed = next((clause.start for clause in tree.clauses if clause.kind is Kind.SIGNATURES), None)
    signatures = in_lines(
        text[-1500:].partition("\n")[2] or text[-1500:] if signed is None else text[signed : signed + 2000]
    )
    if not (is_rules(kind) or is_correspondence(text)) and (
        found := find_parties(preamble, cover, signatures)
    ):
        return found, ()
    issuers = find_issuers(in_lines(text[:_FRONT]), policy=kind == PRIVACY_POLICY)
    sure = (*find_organisations(in_lines(text[:_LETTERHEAD])), *(issuers if kind == PRIVACY_POLICY else ()))[
        :1
    ]
    return sure, tuple(each for each in issuers if each not in sure)


def _preamble_start(text: str, after: int) -> int:
    """Finds the sentence that names the parties, past any index of terms."""
    limit = after + (20_000 if after else 5000)
    # Recitals tell of other agreements, between other parties.
    if listed := _LIST_AND_RECITALS.search(text, after, limit):
        limit = listed.end()
    match = _PREAMBLE.search(text, after, limit)
    if match is None:
        return after
    if match[0][0] != "(":
        return match.start()
    reach = max(after, match.start() - 600)
    return max(text.rfind("\n", reach, match.start()) + 1, reach)
