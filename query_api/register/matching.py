"""Finds every agreement that meets some conditions. The index only names candidates, and all else follows the gate."""

from collections.abc import Collection, Sequence

from infra import background
from query_api.filters import Filters
from query_api.metrics import STEPS
from query_api.permitted_index import PermittedIndex
from query_api.register.agreement import Agreement
from query_api.register.gathering import Gathered
from query_api.register.where import Filter, names_in
from schemas.times import today


async def matching(
    conditions: Sequence[Filter], names: Collection[str], index: PermittedIndex, as_of: str
) -> list[Agreement]:
    """Returns them in the order of their ids. Each knows the conditions' terms, and these further `names`."""
    gathered = Gathered(index, as_of, {*names_in(conditions), *names})
    with STEPS.labels("register").time():
        sought = [one for each in conditions for one in each.sought]
        candidates = await index.entries.candidates(sought, gathered.stored)
        await gathered.add(candidates)
        found = {each.entry.address for each in candidates}
        await gathered.link(found)
        # Whoever names an amendment means its agreement. Any other filter must hold for the original itself.
        if not index.entries.is_narrowed or index.filters == Filters(documents=index.filters.documents or ()):
            found |= {base for each in found for base in gathered.bases_of(each)}

        def matches() -> list[Agreement]:
            agreements = (
                gathered.agreement(each)
                for each in background.paced(sorted(found))
                if gathered.has_a_row(each)
            )
            return [
                each for each in agreements if _is_made(each) and all(one.holds(each) for one in conditions)
            ]

        return await background.run(matches)


def _is_made(agreement: Agreement) -> bool:
    """Returns False if the day that is asked about came before the agreement was made."""
    since = agreement.original.entry.is_plain_since
    if agreement.original.standing:
        since = agreement.original.standing.since
    return not (since and agreement.as_of < since <= today().isoformat())
