"""Serves the register, a page at a time or whole as a file, and records what it shows."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from more_itertools import chunked

from infra import background
from processors.text.language.durations import rough_days
from query_api.errors import RefusalError
from query_api.permitted_index import IndexGate, PermittedIndex
from query_api.query_log import QueryLog, shown_entry, shown_spans
from query_api.register.agreement import Agreement
from query_api.register.gathering import with_more_terms
from query_api.register.matching import matching
from query_api.register.models import BY_NAME, RegisterReply, RegisterRequest, Row, Selection, TermValue
from query_api.spreadsheets import FileFormat, place_of, spreadsheet, value_text
from schemas.events.internal import Shown
from schemas.model.access import Asker
from schemas.model.terms import MAIN_PROVISIONS, TERMS, VALUES

# The value that a row is sorted by, and then its id and tenant.
Place = tuple[str | None, str, str]

MOST_EXPORTED = 20_000
_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class RegisterService:
    gate: IndexGate
    query_log: QueryLog

    async def page(self, asker: Asker, request: RegisterRequest) -> RegisterReply:
        after = _read_cursor(request.cursor) if request.cursor else None
        index = await self.gate.permitted_index(asker, request.scopes, request.filters)
        found = await _found(request, index)
        ordered = _in_order({*found, *filter(None, [after])}, request.sort)
        left = ordered[ordered.index(after) + 1 :] if after else ordered
        chosen = [found[each] for each in left[: request.limit]]
        rows, shown = await _rows(chosen, request.terms or list(TERMS), index)
        await self.query_log.record(index.clearance, "register", None, shown)
        return RegisterReply(
            rows=rows,
            next=_cursor(left[request.limit - 1]) if len(left) > request.limit else None,
            total=len(found),
            permissions_offset=index.clearance.offset,
            degraded=sorted(index.degraded),
        )

    async def export(self, asker: Asker, request: Selection, file_format: FileFormat) -> bytes:
        index = await self.gate.permitted_index(asker, request.scopes, request.filters)
        found = await _found(request, index)
        if len(found) > MOST_EXPORTED:
            raise RefusalError(
                f"An export has at most {MOST_EXPORTED:,} rows. Narrow it by matter, tag or term."
            )
        asked = (each for each in (*request.where, request.sort.removeprefix("-")) if each in TERMS)
        names = list(dict.fromkeys(request.terms or (*VALUES, *MAIN_PROVISIONS, *asked)))
        lines, shown = list[list[str]](), list[Shown]()
        for some in chunked(_in_order(set(found), request.sort), _ROWS_AT_ONCE):
            rows, spans = await _rows([found[each] for each in some], names, index)
            lines += map(_line, rows)
            shown += spans
        columns = ["document", "title", "kind", "parties", "amendments"]
        columns += (each for name in names for each in (name, f"{name} source"))
        content = await background.run(lambda: spreadsheet(file_format, "Register", columns, lines))
        if "amendments" in index.degraded:
            raise RefusalError(
                "Some amendments could not be read, so the file might be wrong. Try again shortly."
            )
        await self.query_log.record(index.clearance, "export", None, shown)
        return content


async def _found(request: Selection, index: PermittedIndex) -> dict[Place, Agreement]:
    name = request.sort.removeprefix("-")
    agreements = await matching(request.conditions, {name} - {*BY_NAME}, index, request.as_of.isoformat())

    def place(agreement: Agreement) -> Place:
        entry = agreement.original.entry
        if name in BY_NAME:
            return getattr(entry, name).casefold(), entry.document, entry.tenant
        value = str(stated.value) if (stated := agreement.term(name)) else None
        if value and TERMS[name].type == "duration":
            value = f"{rough_days(value):09}"
        return value, entry.document, entry.tenant

    return await background.run(lambda: {place(each): each for each in background.paced(agreements)})


def _in_order(places: set[Place], sort: str) -> list[Place]:
    """Rows without a value come last, whichever way the others go."""
    known = sorted((each for each in places if each[0] is not None), reverse=sort.startswith("-"))
    return known + sorted(each for each in places if each[0] is None)


async def _rows(
    agreements: Sequence[Agreement], names: Sequence[str], index: PermittedIndex
) -> tuple[list[Row], list[Shown]]:
    """Reads the further terms of these few agreements, and returns their rows with all that those disclose."""
    kept = await with_more_terms(agreements, names, index)
    rows = await background.run(lambda: [_row(each, names) for each in background.paced(kept)])
    cited = (term.citation for row in rows for term in row.terms.values() if term)
    return rows, [*(shown_entry(one.entry) for each in kept for one in each.members), *shown_spans(cited)]


def _row(agreement: Agreement, names: Sequence[str]) -> Row:
    entry, terms = agreement.original.entry, {name: agreement.term(name) for name in names}
    return Row(
        tenant=entry.tenant,
        document=entry.document,
        version=entry.version,
        title=entry.title,
        kind=entry.kind,
        parties=entry.parties,
        family=[each.entry.document for each in agreement.amendments],
        terms={
            name: TermValue(value=each.value, citation=agreement.cite(each))
            if each and each.value is not None
            else None
            for name, each in terms.items()
        },
    )


def _line(row: Row) -> list[str]:
    def cells(term: TermValue | None) -> Iterator[str]:
        yield value_text(term.value if term else None)
        yield place_of(term.citation, row.document) if term else ""

    head = [row.document, row.title, row.kind or "", "\n".join(row.parties), "\n".join(row.family)]
    return head + [cell for term in row.terms.values() for cell in cells(term)]


def _cursor(place: Place) -> str:
    """It names a row that was returned, so it tells of no other."""
    return urlsafe_b64encode(json.dumps(place).encode()).decode()


def _read_cursor(cursor: str) -> Place:
    try:
        match json.loads(urlsafe_b64decode(cursor)):
            case [str() | None as value, str(document), str(tenant)]:
                return value, document, tenant
    except (ValueError, RecursionError):
        pass
    raise RefusalError("The cursor is not the `next` of an earlier reply. Leave it out to start again.")
