"""Defines `privity register`, which prints or exports each agreement's terms."""

import itertools
import math
import re
import sys
from functools import partial
from typing import Annotated

import typer

from infra.settings import load_settings
from privity.cli import options
from privity.cli.options import JsonOption, TenantOption, selection_of
from privity.client import connect, pages, without_nones
from privity.client.types import Row
from privity.terminal.output import counted, show, table, warn
from privity.terminal.replies import degradation_lines

commands = typer.Typer(rich_help_panel="Questions")

_PAGE = 2_000  # Each page has every agreement folded and sorted again, so few and large ones are quickest.
_PRINTED = ("expires", "current_term_ends", "renewal_notice", "governing_law")
_NO_TERMS = ("", "party", "kind", "document", "title")
_CONDITION = re.compile(r"(?s)([\w-]+)\s*(?:(!?=)\s*(.+))?")
_WORDS = {"true": True, "yes": True, "false": False, "no": False, "null": None, "none": None}


@commands.command()
def register(
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TERM=VALUE", help="Such as `exclusivity`, `expires=2027..2028-06` or `party!=Acme`."
        ),
    ] = None,
    sort: Annotated[
        str | None, typer.Option(metavar="TERM", help="With a `-` before it, descending.")
    ] = None,
    terms: Annotated[list[str] | None, typer.Option("--term", help="Give only this term.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Print only so many rows.")] = None,
    output: options.Output = None,
    user: options.As = None,
    documents: options.Documents = None,
    matters: options.Matters = None,
    collections: options.Collections = None,
    tags: options.Tags = None,
    scopes: options.Scopes = None,
    as_of: options.AsOf = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
    in_csv: options.CsvOption = False,
) -> None:
    """Give a row of terms for each agreement that you may read, as amended."""
    conditions = dict(map(_condition, where or ()))
    if len(conditions) < len(where or ()):
        raise typer.BadParameter("Give each term once. A range is A..B, and alternatives are A|B.")
    if limit and (output or in_csv):
        raise typer.BadParameter("A file has every row, so --limit does not go with --output or --csv.")
    selection = selection_of(documents, matters, collections, tags, scopes, as_of)
    with connect(load_settings(), tenant, user=user) as client:
        export = partial(client.export_register, where=conditions, sort=sort, terms=terms, **selection)
        if output:
            options.write_output(output, export(format=options.format_of(output)).content)
        if in_csv and not as_json:
            sys.stdout.buffer.write(export(format="csv").content)
            return
        if output and not as_json:
            show(False, None, [f"Wrote the register to {output}."])
            return
        asked = (each for each in (*conditions, (sort or "").lstrip("-")) if each not in _NO_TERMS)
        names = terms or list(dict.fromkeys((*asked, *_PRINTED)))
        size, wanted = min(limit or _PAGE, _PAGE), terms if as_json else names
        every = pages(client.register, where=conditions, sort=sort, terms=wanted, limit=size, **selection)
        read = list(itertools.islice(every, limit and math.ceil(limit / size)))
    rows = [row for each in read for row in each["rows"]][:limit]
    for caution in degradation_lines(read[-1]["degraded"]):
        warn(caution)
    lines = table(("document", "title", "parties", *names), (_line(each, names) for each in rows))
    total = read[-1]["total"]
    ending = counted(total, "agreement") + f", of which these are the first {len(rows):,}" * (
        len(rows) < total
    )
    show(as_json, read[-1] | {"rows": rows}, [*lines, f"{ending}."])


def _condition(given: str) -> tuple[str, object]:
    if not (match := _CONDITION.fullmatch(given.strip())):
        raise typer.BadParameter(f"--where takes TERM, TERM=VALUE or TERM!=VALUE, and not {given!r}.")
    values = [_value(each.strip()) for each in (match[3] or "true").split("|")]
    value = values if len(values) > 1 else values[0]
    return match[1].replace("-", "_"), {"not": value} if match[2] == "!=" else value


def _value(given: str) -> object:
    low, is_a_range, high = given.partition("..")
    return (
        without_nones({"from": low or None, "to": high or None})
        if is_a_range
        else _WORDS.get(given.lower(), given)
    )


def _line(row: Row, names: list[str]) -> list[object]:
    values = (term["value"] if (term := row["terms"][name]) else None for name in names)
    texts = (("yes" if each else "no") if isinstance(each, bool) else each for each in values)
    return [row["document"], row["title"], "; ".join(row["parties"]), *texts]
