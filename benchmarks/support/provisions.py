"""Reads labelled contracts: CUAD's and ContractNLI's, by those projects' experts, and the estates', model-labelled."""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from benchmarks.chunking import RoughWindow
from processors.parsing.parser import Parser
from processors.text.analysis import analyse
from processors.text.language.spans import Span
from schemas.events.documents import Metadata
from schemas.model.index import ChunkedDocument
from schemas.model.text import ParsedText

# The model-written clauses and questions.
WRITTEN = Path(__file__).parents[2] / "training" / "provisions"

# CUAD's names that are not ours once they are put in lower case with underscores.
_CUAD = {
    "expiration_date": "expires",
    "notice_period_to_terminate_renewal": "renewal_notice",
    "rofr_rofo_rofn": "right_of_first_refusal",
    "revenue_profit_sharing": "revenue_share",
    "ip_ownership_assignment": "ip_assignment",
    "unlimited_all_you_can_eat_license": "unlimited_license",
    "irrevocable_or_perpetual_license": "perpetual_license",
    "cap_on_liability": "liability_cap",
    "no_solicitation": "no_solicit_of_employees",
}
# Words that only one of ContractNLI's statements has, and only one of the questions that were made from them.
_POINTS = {
    "reverse engineer": "reverse_engineering",
    "destroy or return": "return_or_destruction",
    "not grant": "no_license",
    "the fact that": "confidential_agreement",
    "only include": "technical_only",
    "expressly identified": "marking",
    "survive": "survival",
    "independently": "independent_development",
    "retain some": "retention",
    "verbally": "oral_information",
    "solicit": "no_solicit_of_employees",
    "consultants": "sharing_with_third_parties",
    "create a copy": "copies",
    "notify": "compelled_disclosure_notice",
    "acquire information": "third_party_acquisition",
    "employees": "sharing_with_employees",
    "purposes stated": "limited_use",
}


@dataclass(frozen=True)
class LabelledContract:
    name: str
    content: ChunkedDocument
    # The words of each term that it has.
    spans: dict[str, list[Span]]
    # For an NDA, whether each point agrees with its statement.
    stances: dict[str, bool] = field(default_factory=dict)


def is_held_out(name: str) -> bool:
    """Returns whether it is in the quarter of the contracts on which no rule was written."""
    return zlib.crc32(name.encode()) % 4 == 3


def term_named(label: str) -> str:
    name = re.sub(r"\W+", "_", label.lower()).strip("_")
    return _CUAD.get(name, name)


def point_of(statement: str) -> str:
    return next(name for words, name in _POINTS.items() if words in statement)


def lines_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def values_of(line: dict) -> dict[str, str]:
    return {term_named(label): _in_iso(value) for label, value in line["values"].items()}


def commercial(data: Path, parser: Parser) -> Iterator[LabelledContract]:
    for line in lines_of(data / "provisions/commercial.jsonl"):
        text = (data / "contracts/docs" / line["document"]).read_bytes().decode()
        spans = {term_named(label): spans for label, spans in line["provisions"].items() if spans}
        yield LabelledContract(line["document"], _read(parser.parse_text(text, "1.txt")), spans)


def ndas(data: Path, parser: Parser) -> Iterator[LabelledContract]:
    for line in lines_of(data / "provisions/ndas.jsonl"):
        found = {point_of(words): label for words, label in line["statements"].items() if label["spans"]}
        yield LabelledContract(
            line["document"],
            _read(parser.parse_text(line["text"], "1.txt")),
            {name: label["spans"] for name, label in found.items()},
            stances={name: label["label"] == "Entailment" for name, label in found.items()},
        )


def of_estate(folder: Path, parser: Parser) -> Iterator[LabelledContract]:
    for line in lines_of(folder / "terms.jsonl"):
        content = _read(parser.parse((folder / "docs" / line["document"]).read_bytes(), line["document"]))
        spans, stances = dict[str, list[Span]](), dict[str, bool]()
        for label, quotes in line["provisions"].items():
            found = (re.search(r"\W+".join(re.findall(r"\w+", each)), content.text) for each in quotes)
            spans.setdefault(term_named(label), []).extend(each.span() for each in found if each)
            stances |= {term_named(label): label[-1] == "+"} if label[-1] in "+-" else {}
        yield LabelledContract(f"{folder.name}/{line['document']}", content, spans, stances)


def _read(parsed: ParsedText) -> ChunkedDocument:
    analysis = analyse(parsed, RoughWindow(), "1.txt")
    return ChunkedDocument(
        metadata=Metadata(), text=parsed.text, page_starts=parsed.page_starts, analysis=analysis
    )


def _in_iso(value: str) -> str:
    """CUAD gives the month first, but for a label or two that have the year in full."""
    for form in ("%m/%d/%y", "%d/%m/%Y"):
        with suppress(ValueError):
            return datetime.strptime(f"{value} +0000", f"{form} %z").date().isoformat()
    return value
