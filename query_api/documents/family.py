"""Describes a document's family, and what has become of each of its clauses."""

from typing import Any

from more_itertools import unique_everseen

from query_api.documents.models import ChangedClause, OutlineSection, Relative
from query_api.families.amending.wording import Wording
from query_api.families.families import Families
from query_api.standing import Standing
from schemas.model.index import ChunkedDocument
from schemas.names import Address


def validity_fields(standing: Standing, start: int, end: int) -> dict[str, Any]:
    return {"validity": standing.validity(start, end), "changed_by": standing.changed_by(start, end)}


def relatives(families: Families, address: Address) -> list[Relative]:
    return [
        Relative(
            **dict(relation),
            title=manifest.title,
            effective=manifest.since,
            validity=families.of(manifest.revision.address).validity(manifest.revision.address),
        )
        for relation, manifest in families.of(address).relations(address)
    ]


def sections(standing: Standing, content: ChunkedDocument) -> list[OutlineSection]:
    return [
        OutlineSection.of(each, **validity_fields(standing, each.start, each.end))
        for each in content.analysis.outline
    ]


def changed_clauses(standing: Standing, content: ChunkedDocument) -> list[ChangedClause]:
    """Returns each place that has been changed, in the order of the text, however deep its clause lies."""
    length = len(content.text)
    marks = standing.marks_on(0, length, standing.as_of)
    places = sorted(unique_everseen((each.start, min(each.end, length)) for each in marks))
    wording = Wording(content) if places else None
    changed = (
        ChangedClause(
            clause=wording.clause_at(start), start=start, end=end, **validity_fields(standing, start, end)
        )
        for start, end in places
        if wording
    )
    return list(
        unique_everseen(changed, lambda each: (each.clause or each.start, each.validity, each.changed_by))
    )
