"""Takes a name to mean a whole family: the agreement that applies, with its amendments."""

from dataclasses import replace

from query_api.families.families import Families
from query_api.permitted_index import PermittedIndex
from query_api.query.resolve.documents import DocumentWeight, ResolvedDocuments, ResolvedName
from schemas.names import Address

_MOST_CHOSEN = 200


async def in_families(
    documents: ResolvedDocuments, families: Families, index: PermittedIndex
) -> ResolvedDocuments:
    likely = [address for address, each in documents.weights.items() if each.is_likely]
    met = await index.documents([*documents.pointed_to, *documents.excluded, *likely])
    await families.meet(met.values())

    def whole(addresses: tuple[Address, ...]) -> tuple[Address, ...]:
        return tuple(
            dict.fromkeys(
                member
                for each in addresses
                for member in (families.of(each).members if each in met else [each])
            )
        )

    def as_one(name: ResolvedName) -> ResolvedName:
        # A comparison may be of two members.
        keeps = documents.task == "comparison" and families.asked.kind != "amendment"
        principals = tuple(
            dict.fromkeys(
                families.of(each).principal(each) if each in met and not keeps else each
                for each in name.addresses
            )
        )
        members = whole(name.addresses)
        return replace(
            name,
            addresses=principals,
            members=members,
            related=tuple(each for each in whole(name.related) if each not in members),
        )

    weights = dict(documents.weights)
    for address in filter(met.__contains__, likely):
        for member in families.of(address).members:
            weights[member] = weights.get(member, DocumentWeight()).joined(documents.weights[address])
    return replace(
        documents,
        names=[as_one(each) for each in documents.names],
        weights=weights,
        excluded=whole(tuple(documents.excluded)),
        discussed=whole(documents.discussed),
    )


async def include_amendments(families: Families, index: PermittedIndex) -> None:
    """Lets the amendments of the documents that a filter chose into the answer, which would be wrong without them."""
    if 0 < len(index.filters.documents or ()) <= _MOST_CHOSEN:
        chosen = await index.documents(
            (tenant, name) for name in index.filters.documents or () for tenant in index.clearance.tenants
        )
        await families.meet(chosen.values())
        index.include(name for each in chosen for _, name in families.of(each).amendments_of(each))
