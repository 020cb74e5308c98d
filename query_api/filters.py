"""Defines a request's filters, and turns them into a condition that both stores apply."""

import datetime
from collections.abc import Iterable, Iterator
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from processors.access.prefilter import matter_hash
from schemas.model.access import Clearance
from schemas.model.conditions import AllOf, Among, Between, Condition, ContainsAny, NotAmong
from schemas.model.index import Facet, facet_hash, shard_hash
from schemas.names import Id, document_key, hash63
from schemas.times import today

Ids = Annotated[tuple[Id, ...], Field(max_length=20_000)]
AsOf = Annotated[
    datetime.date,
    BeforeValidator(lambda given: given or today()),
    Field(
        default_factory=today,
        description="What is in force is judged on this day, today by default.",
    ),
]


class Filters(BaseModel, frozen=True, extra="forbid"):
    """Narrows a request. All that are given must hold. Any entry of a list will do, so an empty one matches nothing."""

    documents: Ids | None = None
    exclude_documents: Ids | None = None
    matters: Ids | None = None
    collections: Ids | None = None
    sources: Ids | None = None
    tags: Ids | None = None
    after: datetime.date | datetime.datetime | None = Field(None, description="Dated on this day or later.")
    before: datetime.date | datetime.datetime | None = Field(
        None, description="Dated on this day or earlier."
    )


def search_condition(clearance: Clearance, filters: Filters) -> Condition:
    """Returns the pre-filter, narrowed by the filters. They can never widen it."""
    return AllOf((*_conditions(clearance.tenants, filters), clearance.prefilter))


def _conditions(tenants: set[str], filters: Filters) -> Iterator[Condition]:
    def documents(names: Iterable[str]) -> set[int]:
        return {hash63(document_key(tenant, name)) for name in names for tenant in tenants}

    if filters.documents is not None:
        yield Among("document", documents(filters.documents))
    if filters.exclude_documents is not None:
        yield NotAmong("document", documents(filters.exclude_documents))
    if filters.matters is not None:
        yield Among("matter", {matter_hash(tenant, name) for name in filters.matters for tenant in tenants})
    if filters.collections is not None:
        # The partition key, so Milvus opens only these partitions.
        yield Among("shard", {shard_hash(tenant, name) for name in filters.collections for tenant in tenants})
    facets: tuple[tuple[Facet, Iterable[str] | None], ...] = (
        ("source", filters.sources),
        ("tag", filters.tags),
    )
    for facet, names in facets:
        if names is not None:
            yield ContainsAny(
                "facets", {facet_hash(tenant, facet, name) for name in names for tenant in tenants}
            )
    if filters.after or filters.before:
        first, last = filters.after or datetime.date.min, filters.before or datetime.date.max
        yield Between("day", first.toordinal(), last.toordinal())
