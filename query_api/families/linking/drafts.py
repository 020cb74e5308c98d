"""Finds the final document that a draft became."""

from collections.abc import Sequence

from processors.text.language.sketch import likeness
from query_api.families.linking.fit import is_same_issuer, is_same_subject, shared_parties
from schemas.model.index import Manifest

# How like the final text a draft's is: when it says that it is one and has the same title, and otherwise.
_SOMEWHAT, _CLOSELY = 0.22, 0.7


def final_of(draft: Manifest, others: Sequence[Manifest]) -> list[Manifest]:
    """Takes the others with the earliest first, and returns one of them or none."""
    own = draft.lineage
    # A form with no parties has a blank date too, and is no draft of the contracts that were made on it.
    if not (own.is_draft or (own.is_undated and (len(own.names) > 1 or own.role == "edition"))):
        return []
    finals = [each for each in others if _may_be_final(draft, each) and _is_alike(draft, each)]
    if not (draft.date and own.role == "edition"):
        finals.sort(key=lambda each: -likeness(draft.sketch, each.sketch))
    return finals[:1]


def _may_be_final(draft: Manifest, final: Manifest) -> bool:
    own, other = draft.lineage, final.lineage
    if "amendment" in (own.role, other.role) and (own.role, own.number) != (other.role, other.number):
        return False
    # A draft of the next edition, or of next year's contract, is no draft of this one.
    if other.is_undated or (draft.date and other.dates and max(other.dates) < draft.date):
        return False
    return shared_parties(own, other) > 1 or (len(own.names) < 2 and is_same_issuer(draft, final))


def _is_alike(draft: Manifest, final: Manifest) -> bool:
    is_plain = draft.lineage.is_draft and is_same_subject(draft.lineage, final.lineage)
    return likeness(draft.sketch, final.sketch) >= (_SOMEWHAT if is_plain else _CLOSELY)
