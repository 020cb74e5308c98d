"""Lays out a document's outline for a terminal."""

from collections.abc import Iterator

from privity.client.types import ChangedClause, Outline, OutlineSection, Relative
from privity.terminal.replies import BY_WHAT_YOU_READ, clause_name, standing


def outline_lines(reply: Outline) -> Iterator[str]:
    yield _line(reply["title"], f"({reply['document']})", _unless_current(reply))
    facts = {
        "Parties": "; ".join(reply["parties"]),
        "Dated": reply["date"],
        "Effective": reply["effective"],
        "Signed by": "; ".join(reply["signed_by"]),
    }
    yield from (_line(f"{name}:", value) for name, value in facts.items() if value)
    yield from _part("Family", [_relative(each) for each in reply["relations"]])
    yield from _part("Changed clauses", [_change(each) for each in reply["changes"]])
    yield from _part("Sections", [_section(each, reply["validity"]) for each in reply["outline"]])
    yield from ("", BY_WHAT_YOU_READ)


def _part(heading: str, lines: list[str]) -> list[str]:
    return ["", heading, *(f"  {each}" for each in lines)] if lines else []


def _relative(each: Relative) -> str:
    since = each["effective"] and f"of {each['effective']}"
    relation = each["relation"].replace("_", " ")
    return _line(relation, each["title"], f"({each['document']})", since, _unless_current(each))


def _change(each: ChangedClause) -> str:
    return _line(f"{clause_name(each['clause']) or 'at character {start}'.format(**each)}:", standing(each))


def _section(each: OutlineSection, whole: str) -> str:
    mark = f"[{each['validity']}]" * (each["validity"] != whole)
    return "  " * (each["level"] - 1) + _line(each["clause"], each["heading"], mark)


def _unless_current(each: Outline | Relative) -> str:
    return "" if each["validity"] == "current" else f"[{each['validity']}]"


def _line(*parts: str | None) -> str:
    return " ".join(" ".join(filter(None, parts)).split())
