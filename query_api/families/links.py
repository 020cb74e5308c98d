"""Decides which document amends, supersedes or is a draft of which. The order in which they are given is no matter."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal

from more_itertools import map_reduce

from processors.text.language.sketch import likeness
from processors.text.lineage.keys import known_as, refers_to
from query_api.families.fit import (
    amended_by_fit,
    is_same_issuer,
    is_same_subject,
    mention_fit,
    shared_parties,
)
from schemas.events.documents import INVERSE_RELATIONS
from schemas.model.index import Manifest
from schemas.model.lineage import Mention
from schemas.names import Address

# The last is never shown. It joins a draft amendment to its base, and two amendments whose base is missing.
LinkKind = Literal["amends", "supersedes", "draft_of", "akin"]

# A draft's text is at least this like the final one's: the first when it says that it is a draft.
_LIKE_A_DRAFT, _LIKE_AN_UNMARKED_DRAFT = 0.45, 0.7
_SURE_OF_A_MENTION = 2


@dataclass(frozen=True, order=True, slots=True)
class Link:
    source: Address
    kind: LinkKind
    target: Address


def since(manifest: Manifest) -> str | None:
    return manifest.lineage.since or (manifest.metadata.date or "")[:10] or None


def in_order(manifest: Manifest) -> tuple[str, tuple[int, ...], str]:
    """Sorts by when each takes effect. One that does not say comes last, as it can only have come after its base."""
    return since(manifest) or "9", manifest.lineage.number, manifest.revision.document


def find_links(manifests: Iterable[Manifest]) -> list[Link]:
    return _Linker(sorted(manifests, key=in_order)).links()


class _Linker:
    def __init__(self, manifests: Sequence[Manifest]) -> None:
        self._all = {each.revision.address: each for each in manifests}
        self._by_key = map_reduce(
            ((key, each) for each in manifests for key in known_as(each)),
            lambda pair: pair[0],
            lambda pair: pair[1],
        )
        self._stated = list(self._as_stated())
        self._read = [each for each in manifests if each.metadata.relations is None]
        self._drafts = {address for address, each in self._all.items() if each.lineage.is_draft}

    def links(self) -> list[Link]:
        found = self._stated + self._each("draft_of", self._final_of)
        self._drafts |= {each.source for each in found if each.kind == "draft_of"}
        found += self._each("supersedes", self._superseded_by)
        found += self._each("amends", lambda each: self._bases_of(each, found))
        # A party's new name may be known only from another amendment.
        linked = {each.source for each in found}
        found += self._each(
            "amends",
            lambda each: self._bases_of(each, found, True) if each.revision.address not in linked else (),
        )
        found += self._among_amendments(found)
        # What a publisher says of two documents is all that is said of them.
        pairs = {frozenset((each.source, each.target)) for each in self._stated}
        return sorted(
            {each for each in found if each in self._stated or {each.source, each.target} not in pairs}
        )

    def _as_stated(self) -> Iterator[Link]:
        for address, manifest in self._all.items():
            for stated in manifest.metadata.relations or ():
                if (other := (address[0], stated.document)) in self._all and other != address:
                    if stated.relation in ("amends", "supersedes", "draft_of"):
                        yield Link(address, stated.relation, other)
                    else:
                        yield Link(other, INVERSE_RELATIONS[stated.relation], address)

    def _each(self, kind: LinkKind, targets: Callable[[Manifest], Iterable[Manifest]]) -> list[Link]:
        return [
            Link(
                source,
                "akin" if kind != "draft_of" and source in self._drafts else kind,
                target.revision.address,
            )
            for each in self._read
            for source in [each.revision.address]
            for target in targets(each)
        ]

    def _near(self, manifest: Manifest) -> list[Manifest]:
        """Returns those that it may be linked to, the earliest first. None is a draft."""
        found = {
            each.revision.address: each for key in refers_to(manifest) for each in self._by_key.get(key, ())
        }
        others = found.keys() - self._drafts - {manifest.revision.address}
        return sorted((found[address] for address in others), key=in_order)

    def _final_of(self, draft: Manifest) -> list[Manifest]:
        own = draft.lineage
        if not (own.is_draft or own.is_undated):
            return []
        finals = [
            each
            for each in self._near(draft)
            if (each.lineage.role == "amendment") == (own.role == "amendment") and not each.lineage.is_undated
            if own.role != "amendment" or own.number == each.lineage.number
            if (shared_parties(own, each.lineage) > 1 or (len(own.names) < 2 and is_same_issuer(draft, each)))
            # A draft of the next edition, or of next year's contract, is no draft of this one.
            if not (draft.date and each.lineage.dates and max(each.lineage.dates) < draft.date)
            if likeness(draft.sketch, each.sketch)
            >= (
                _LIKE_AN_UNMARKED_DRAFT
                if not own.is_draft
                else _LIKE_A_DRAFT / (1 + is_same_subject(own, each.lineage))
            )
            if own.is_draft or (len(own.names) > 1 or own.role == "edition")
            if is_same_subject(own, each.lineage)
            or likeness(draft.sketch, each.sketch) >= _LIKE_AN_UNMARKED_DRAFT
        ]
        if draft.date and own.role == "edition":
            return finals[:1]
        return sorted(finals, key=lambda each: -likeness(draft.sketch, each.sketch))[:1]

    def _superseded_by(self, later: Manifest) -> list[Manifest]:
        own = later.lineage
        if own.role == "amendment":
            return []
        earlier = [
            each for each in self._near(later) if each.lineage.role != "amendment" and _precedes(each, later)
        ]
        replaced = [
            each for each in own.mentions if (each.is_replaced or own.restates) and not each.is_an_amendment
        ]
        if own.role == "edition":
            editions = [
                each
                for each in earlier
                if each.lineage.role == "edition" and is_same_issuer(later, each)
                if is_same_subject(own, each.lineage)
                or set(own.codes) & set(each.lineage.codes[:1]) & set(own.codes[:1])
                or any(m.subject and m.subject == each.lineage.codes[:1] for m in replaced)
                or any(
                    m.subject
                    and set(m.subject) - set(each.lineage.letterhead).difference(each.lineage.subject)
                    == set(each.lineage.subject)
                    for m in replaced
                )
            ]
            # It may replace several policies, and of each only the latest edition.
            latest = {each.lineage.subject: each for each in editions}
            return [
                each
                for each in latest.values()
                if not any(each in self._superseded_by(other) for other in latest.values())
            ]
        earlier = [
            each for each in earlier if shared_parties(own, each.lineage) >= min(2, len(own.names) or 1)
        ]
        cited = [
            each
            for each in earlier
            if any(
                mention_fit(m, each.lineage) >= _SURE_OF_A_MENTION and (m.date or own.restates)
                for m in replaced
            )
        ]
        return (
            cited[-1:]
            or [each for each in earlier if own.restates and is_same_subject(own, each.lineage)][-1:]
        )

    def _bases_of(self, amendment: Manifest, links: Sequence[Link], renamed: bool = False) -> list[Manifest]:
        if amendment.lineage.role != "amendment":
            return []
        made = amendment.date or since(amendment) or "9"
        fits = [
            (fit, each)
            for each in (self._as_renamed(amendment, links) if renamed else self._near(amendment))
            if each.lineage.role != "amendment"
            and min(each.lineage.dates, default="") <= max(made, since(amendment) or "")
            if (fit := amended_by_fit(amendment, each))
        ]
        best = [each for fit, each in fits if fit == max(fit for fit, _ in fits)]
        # An amendment cites the original's date even after that has been restated.
        for link in sorted(links, key=lambda each: in_order(self._all[each.source])):
            later = self._all[link.source]
            if link.kind == "supersedes" and (since(later) or "9") <= made:
                best = [later if each.revision.address == link.target else each for each in best]
        # Two copies of one contract are both amended. Between two contracts there is no telling.
        return best if len({(each.lineage.subject, each.date) for each in best}) == 1 else []

    def _as_renamed(self, amendment: Manifest, links: Sequence[Link]) -> list[Manifest]:
        """Returns the bases of the amendments between the same parties, each with its parties' later names."""
        near = {each.revision.address for each in self._near(amendment)}
        later = map_reduce(
            (each for each in links if each.kind == "amends" and each.source in near),
            lambda each: each.target,
            lambda each: self._all[each.source].lineage.names,
        )
        bases = [(self._all[address], names) for address, names in later.items()]
        renamed = [
            base.model_copy(
                update={"lineage": replace(base.lineage, names=tuple({*base.lineage.names, *chain(*names)}))}
            )
            for base, names in bases
        ]
        # The parties' other contracts may be meant as well.
        return renamed + [self._all[each] for each in sorted(near - later.keys())]

    def _among_amendments(self, links: Sequence[Link]) -> list[Link]:
        bases = map_reduce(
            (each for each in links if each.kind == "amends"),
            lambda each: each.source,
            lambda each: each.target,
            set,
        )
        found = list[Link]()
        for later in (each for each in self._read if each.lineage.role == "amendment"):
            if (own := later.revision.address) in self._drafts:
                continue
            earlier = [
                each
                for each in self._near(later)
                if each.lineage.role == "amendment" and in_order(each) < in_order(later)
                if bases.get(own) == bases.get(each.revision.address)
                and (own in bases or _have_one_base(later, each))
            ]
            found += (Link(own, "akin", each.revision.address) for each in earlier)
            changed = [each for each in later.lineage.mentions if each.is_changed and each.is_an_amendment]
            found += (
                Link(own, "amends", each.revision.address)
                for mention in changed
                for each in _meant(mention, earlier)
            )
        return found


def _precedes(one: Manifest, other: Manifest) -> bool:
    if since(one) and since(other) and since(one) != since(other):
        return in_order(one) < in_order(other)
    numbers = one.lineage.number, other.lineage.number
    is_restated = other.lineage.restates and not one.lineage.restates
    return (
        numbers[0] < numbers[1]
        if all(numbers)
        else is_restated or (one.lineage.is_withdrawn and not other.lineage.is_withdrawn)
    )


def _have_one_base(one: Manifest, other: Manifest) -> bool:
    dates = [
        {m.date for m in each.lineage.mentions if m.date and not m.is_an_amendment} for each in (one, other)
    ]
    return bool(dates[0] & dates[1]) and shared_parties(one.lineage, other.lineage) > 1


def _meant(mention: Mention, earlier: Sequence[Manifest]) -> list[Manifest]:
    """Returns the earlier amendment that is meant by "the First Variation" or "Amendment No. 1"."""
    fits = {
        at: mention_fit(mention, each.lineage) + 4 * (mention.number == (each.lineage.number or (at + 1,)))
        for at, each in enumerate(earlier)
        if not (mention.number and each.lineage.number and mention.number != each.lineage.number)
    }
    return [earlier[at] for at in sorted(fits, key=lambda at: (fits[at], at))[-1:] if fits[at] > 0]
