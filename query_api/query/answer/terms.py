"""Weighs what was tagged at ingest, when a question asks one contract about one of its terms."""

from dataclasses import dataclass, replace

from processors.text.cards.kinds import is_an_nda
from query_api.families.families import Families
from query_api.permitted_index import PermittedIndex
from query_api.query.answer.evidence import Evidence
from query_api.query.models import Status
from query_api.query.parse.asked_terms import asked_term
from query_api.query.parse.directions import NEGATION
from query_api.query.rank.findings import Statement
from query_api.query.rank.statements import spelt_out
from query_api.register.agreement import Agreement, Stated
from query_api.register.gathering import agreements_of
from query_api.register.where import value_in_words
from schemas.model.terms import DOUBT, NDA_POINTS, PERPETUAL, PRESENT, PROVISIONS, TERMS
from schemas.names import Address

_ALL_BUT_CERTAIN = 0.95
_SAYS = {
    "agreement_date": "It is dated {}",
    "effective_date": "It starts on {}",
    "expires": "Its stated term ends on {}",
    "current_term_ends": "With its automatic renewals, the current term ends on {}",
    "renewal_term": "A renewal is for {}",
    "renewal_notice": "Stopping a renewal takes notice of {}",
    "governing_law": "It is governed by the law of {}",
}


@dataclass(frozen=True)
class Verdict:
    """Says what an agreement's tags tell of a term."""

    status: Status
    # The words that state it, or that come nearest.
    stated: Stated | None
    in_words: str | None

    @property
    def value(self) -> str | bool | None:
        return self.stated.value if self.stated and self.stated.tag.probability >= PRESENT else None


def verdict_on(agreement: Agreement, name: str) -> Verdict | None:
    """Returns None if the tags cannot tell, since it is no such contract or its words give no value."""
    entry, stated = agreement.original.entry, agreement.nearest(name)
    if not entry.is_agreement or (name in NDA_POINTS and not is_an_nda(entry.kind)):
        return None
    if name not in PROVISIONS:
        return Verdict("answered", stated, _value_in_words(name, stated)) if stated and stated.value else None
    if stated is None:
        if agreement.lacks_its_base or any(name in each.tags for each in agreement.members):
            # An amendment took the clause away, and its words say so best.
            return None
        return Verdict("not_found", None, f"The agreement does not seem to have {TERMS[name].label}.")
    stances = TERMS[name].stances
    is_sure = stated.tag.probability >= PRESENT + DOUBT
    said = (
        f"The agreement {stances[not stated.value]}"
        if stances and stated.tag.probability >= PRESENT
        else None
    )
    return Verdict("answered" if is_sure else "unsure", stated, said)


async def with_terms(evidence: Evidence, families: Families, index: PermittedIndex) -> Evidence:
    address = _the_contract(evidence, families, index)
    if not (address and (asked := await asked_term(evidence.documents.topic, index))):
        return evidence
    agreement = (await agreements_of([address], [asked.name], index, families.as_of)).get(address)
    if not (agreement and (verdict := verdict_on(agreement, asked.name))):
        return evidence
    # With a part down, or a name in doubt, no reply may be surer than it was.
    is_free = asked.is_plain and not (index.degraded or evidence.names_in_doubt or evidence.documents.missing)
    best = evidence.statements[0] if evidence.status == "answered" else None
    if verdict.stated is None:
        # "You need not buy any minimum" is no minimum commitment, and decides the question.
        denies = (
            evidence.closest and asked.name not in NDA_POINTS and NEGATION.search(evidence.closest[0].words)
        )
        if not is_free or (denies and best):
            return evidence
        status: Status = "unsure" if (denies or best) and asked.name not in NDA_POINTS else "not_found"
        return replace(evidence, status=status, notes=[*evidence.notes, str(verdict.in_words)])
    if not (tagged := await _statement(verdict.stated, families, index)):
        return evidence
    same = next((each for each in evidence.closest if _overlap(each, tagged)), None)
    others = [each for each in evidence.closest if each is not same]
    # The ranker has read this very question, so where it is sure its choice stays first.
    leads = asked.is_plain and (best is None or best is same or asked.name in NDA_POINTS)
    if not leads and (same or evidence.status == "not_found"):
        return evidence
    status = evidence.status
    if leads and is_free:
        status = verdict.status if asked.name in NDA_POINTS or not best else "answered"
        # To overrule the ranker's doubt, the tagger must be all but certain of words that the ranker liked too.
        overrules = same and verdict.stated.tag.probability >= _ALL_BUT_CERTAIN
        status = status if best or overrules or asked.name in NDA_POINTS else "unsure"
    return replace(
        evidence,
        status="unsure" if status == "not_found" else status,
        closest=[same or tagged, *others] if leads else [*others, tagged],
        passages=evidence.passages if same else [tagged.passage, *evidence.passages],
        finding=(verdict.in_words, tagged) if leads and verdict.in_words else None,
    )


def _the_contract(evidence: Evidence, families: Families, index: PermittedIndex) -> Address | None:
    """Returns the one contract that the question is about as it stands, if it is about just one."""
    documents = evidence.documents
    if (
        not documents.interpret
        or len(documents.enquiries()) > 1
        or families.asked.kind
        or families.asked.period
    ):
        return None
    chosen = [(tenant, name) for name in index.filters.documents or () for tenant in index.clearance.tenants]
    addresses = documents.named or [each for each in chosen if families.of(each).members]
    quoted = {each.passage.document.revision.address for each in evidence.closest[:1]}
    is_chosen = documents.is_confined or not documents.named or bool(quoted & set(documents.members))
    return addresses[0] if len(set(addresses)) == 1 and is_chosen else None


async def _statement(stated: Stated, families: Families, index: PermittedIndex) -> Statement | None:
    entry, tag = stated.source.entry, stated.tag
    found = (await index.documents([entry.address])).get(entry.address)
    if found is None or found.revision.order != entry.order:
        return None
    await families.meet([found])
    for passage in (await index.chunks_of([(await families.judged(entry.address), tag.ordinal)])).values():
        span = tag.start - passage.chunk.start, tag.end - passage.chunk.start
        return Statement(replace(passage, score=tag.probability), span, spelt_out(passage.chunk, span))
    return None


def _overlap(one: Statement, other: Statement) -> bool:
    return (
        one.passage.key == other.passage.key and one.span[0] < other.span[1] and other.span[0] < one.span[1]
    )


def _value_in_words(name: str, stated: Stated) -> str:
    if stated.value == PERPETUAL:
        return "It has no fixed end"
    return (
        _SAYS[name].format(value_in_words(name, str(stated.value)))
        if name in _SAYS
        else "It renews automatically"
    )
