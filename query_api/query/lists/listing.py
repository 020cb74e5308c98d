"""Answers a question that asks for a list: from the register, or else by searching one document after another."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from infra import background
from query_api.candidates import Candidate
from query_api.families.families import Families
from query_api.permitted_index import PermittedIndex
from query_api.query.lists.each_document import search_each
from query_api.query.lists.list_question import ListQuestion
from query_api.query.models import ListedDocument
from query_api.query.rank.cross_encoder import CrossEncoderQueue
from query_api.register.agreement import Agreement
from query_api.register.gathering import Gathered
from query_api.register.matching import matching
from query_api.register.where import KIND, Condition, Filter, names_in, value_in_words
from schemas.model.terms import OPENING, TERMS, VALUES
from schemas.names import Address

INCOMPLETE = "No term of the register fits this, so the documents were searched one by one. The list may be incomplete."
_BY_A_MODEL = "A model finds such clauses, and misses or mistakes about one in eight, so check the citations."
_UNKNOWN = "An agreement for which this cannot be worked out from its words is not listed."
_LEADING_WORDS = re.compile(
    r"(?i)^(?:\W|(?:that|which|do|does|we|have|has|with|contain|include|mention|refer to|cover|an?|any|the)s?\b)+"
)
_MOST_SEARCHED = 2000


@dataclass(frozen=True)
class Listing:
    # How the question was read, in words that follow "as".
    reading: str
    noun: str
    documents: Sequence[ListedDocument]
    notes: list[str]
    is_sure: bool


async def list_for(
    asked: ListQuestion,
    excluded: Collection[Address],
    families: Families,
    index: PermittedIndex,
    cross_encoder: CrossEncoderQueue,
) -> Listing:
    conditions, subject, agreements = list(asked.conditions), asked.subject, None
    shown = [asked.shown] if asked.shown else []
    unapplied = list(asked.further_words) * (not asked.is_plain)
    conditions[:0] = [Condition(KIND, (asked.noun,))] * bool(asked.noun)
    # A provision is cited before any date or law.
    cited = sorted(names_in([each for each in conditions if _cites(each)]), key=VALUES.__contains__)
    if asked.of_agreements and (conditions or asked.kinds or not subject):
        agreements = await matching(conditions, shown if cited else [*shown, OPENING], index, families.as_of)
        agreements = [each for each in agreements if each.original.entry.address not in excluded]
    if agreements and asked.kinds:
        kind = await _kind_among(asked.kinds, agreements)
        if kind is None and asked.conditions:
            kind = await _kind_among(asked.kinds, await matching([], [], index, families.as_of))
        if kind:
            conditions.insert(0, kind)
            agreements = await background.run(partial(_kept, kind, agreements))
        elif conditions:
            # No title says "property lease" or "contractor agreement", though some are.
            unapplied += asked.kinds
        else:
            subject, agreements = f"{' '.join(asked.kinds)} {subject}", None
    noun = "agreement" if asked.of_agreements else "document"
    reading = " ".join([f"{noun}s", " and ".join(map(str, conditions))]).strip()
    if subject:
        found = await _searched(subject, agreements, asked.of_agreements, families, index, cross_encoder)
        kept = [each for each in found if (each.citation.tenant, each.document) not in excluded]
        return Listing(f"{reading} that speak of “{_tidy(subject)}”", noun, kept, [INCOMPLETE], False)
    documents = await background.run(
        lambda: [_listed(each, (*shown, *cited)) for each in background.paced(agreements or ())]
    )
    notes = [_BY_A_MODEL] * any(each not in VALUES for each in names_in(conditions))
    notes += [_UNKNOWN] * any(TERMS[each].type != "yes_no" for each in cited)
    notes[:0] = [f"The list is not narrowed by “{', '.join(unapplied)}”."] * bool(unapplied)
    is_sure = asked.is_plain and not unapplied
    reading = (reading if conditions else "all agreements") + ", but for those that you left out" * bool(
        excluded
    )
    reading += "".join(f", each with {TERMS[name].label} where that is known" for name in shown)
    return Listing(reading, noun, documents, notes, is_sure)


async def _kind_among(words: Sequence[str], agreements: list[Agreement]) -> Condition | None:
    """Returns the most of the last words that some agreement's title has."""
    kinds = [Condition(KIND, (" ".join(words[first:]),)) for first in range(len(words))]
    return await background.run(lambda: next((each for each in kinds if _kept(each, agreements)), None))


def _kept(kind: Condition, agreements: list[Agreement]) -> list[Agreement]:
    return [each for each in background.paced(agreements) if kind.holds(each)]


def _cites(condition: Filter) -> bool:
    """Returns whether every match has words that show it."""
    if not isinstance(condition, Condition):
        return all(map(_cites, condition.options))
    if condition.name not in TERMS:
        return False
    return not condition.is_negated or (TERMS[condition.name].type != "yes_no" and bool(condition.values))


def _listed(agreement: Agreement, names: Sequence[str]) -> ListedDocument:
    """Cites the first of these terms that it has, and else its opening sentence."""
    found = [(name, stated) for name in names if (stated := agreement.term(name))]
    original = agreement.original
    return ListedDocument(
        document=original.entry.document,
        version=original.entry.version,
        title=original.entry.title,
        parties=original.entry.parties,
        values={name: each.value for name, each in found if isinstance(each.value, str)},
        citation=agreement.cite(found[0][1])
        if found
        else original.cite(original.tags[OPENING][0], agreement.as_of),
    )


async def _searched(
    subject: str,
    among: Sequence[Agreement] | None,
    of_agreements: bool,
    families: Families,
    index: PermittedIndex,
    cross_encoder: CrossEncoderQueue,
) -> list[ListedDocument]:
    members = None if among is None else {one.entry.address for each in among for one in each.members}
    within = members if members is not None and len(members) <= _MOST_SEARCHED else None
    statements = await search_each(_tidy(subject), within, families, index, cross_encoder)
    passages = [each.passage for each in statements]
    rows = await _rows_of(passages, index, families.as_of) if of_agreements else None
    listed = dict[Address, ListedDocument]()
    for each in statements:
        own = each.passage.document
        row = own.revision.address if rows is None else rows.get(own.revision.address)
        if row and row not in listed and (members is None or row in members):
            manifest = own.standing.family.get(row, own.manifest)
            listed[row] = ListedDocument(
                document=row[1],
                version=manifest.revision.version,
                title=manifest.title,
                parties=list(replace(own, manifest=manifest).parties),
                citation=each.passage.cite(*each.place),
            )
    return list(listed.values())


async def _rows_of(
    passages: Sequence[Candidate], index: PermittedIndex, as_of: str
) -> dict[Address, Address]:
    """Returns, for each of their documents that belongs to an agreement, that agreement's original."""
    gathered = Gathered(index, as_of, ())
    found = await index.entries.of({each.document.revision.address for each in passages})
    await gathered.add(found)
    addresses = [each.entry.address for each in found]
    await gathered.link(addresses)
    return {
        each: row for each in addresses for row in (each, *gathered.bases_of(each)) if gathered.has_a_row(row)
    }


def _tidy(subject: str) -> str:
    return _LEADING_WORDS.sub("", subject).strip(" ?.!") or subject


def values_in_words(document: ListedDocument) -> str:
    return ", ".join(value_in_words(name, value) for name, value in document.values.items())
