"""Decides, once, what an answer rests on and how far to trust it, and says what it leaves out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from more_itertools import interleave_longest, unique_everseen

from query_api.candidates import Candidate
from query_api.degradation import DegradedPart
from query_api.permitted_index import PermittedIndex
from query_api.query.lists.listing import Listing
from query_api.query.models import Status
from query_api.query.parse.tasks import says_this_contract
from query_api.query.rank.findings import Finding, Statement, clause_looked_up
from query_api.query.rank.ranker import in_turn
from query_api.query.rank.weights import Weights
from query_api.query.resolve.documents import MOST_ANSWERED_APART, ResolvedDocuments
from schemas.events.documents import Revision
from schemas.model.index import ChunkKey
from schemas.names import Address

_PASSAGES_SUPPLIED = 12
_FROM_HISTORY = (
    "The first words are from a message that the email quotes. A later one in it may have changed them."
)


@dataclass(frozen=True)
class Evidence:
    documents: ResolvedDocuments
    status: Status
    # The statements that come closest, the best first, however far off they are.
    closest: Sequence[Statement] = ()
    notes: list[str] = field(default_factory=list)
    # What a language model reads, whatever the status, and whether the names leave a doubt that it cannot lift.
    passages: Sequence[Candidate] = ()
    names_in_doubt: bool = False
    # The candidates that the asker wanted to see beside the answer.
    considered: Sequence[Candidate] = ()
    # Why it is in doubt whether the words apply, and the documents that only a note names.
    doubt: str | None = None
    noted: Sequence[Revision] = ()
    # The cards that told which words apply.
    relatives: Sequence[ChunkKey] = ()
    # What the tags say in a sentence, and the words that they say it of.
    finding: tuple[str, Statement] | None = None
    listing: Listing | None = None

    @property
    def statements(self) -> Sequence[Statement]:
        return () if self.status == "not_found" else self.closest

    @property
    def candidates(self) -> list[Candidate]:
        return [*(each.passage for each in self.closest), *self.passages, *self.considered]

    @property
    def sources(self) -> set[Address]:
        """Returns every document that the answer may rest on."""
        documents = [each.document for each in self.candidates]
        listed = self.listing.documents if self.listing else ()
        return {
            address for each in documents for address in (each.revision.address, *each.standing.family)
        } | {
            (each.citation.tenant, name)
            for each in listed
            for name in (each.document, each.citation.document)
        }


def weigh_evidence(
    documents: ResolvedDocuments, findings: Sequence[Finding], weights: Weights, index: PermittedIndex, k: int
) -> Evidence:
    """Takes a finding for each enquiry. The reply is as sure as the least sure of them."""
    statuses = [status_of(each, weights, index.degraded) for each in findings]
    kept = [each for each, status in zip(findings, statuses, strict=True) if status != "not_found"]
    quoted = interleave_longest(*(clause_looked_up(each) or each.statements for each in kept))
    statements = list(unique_everseen(quoted, lambda each: (each.passage.key, each.span)))
    is_vague = _is_vague(documents, findings)
    is_ambiguous = is_vague or any(
        each.singular and len(each.addresses) > MOST_ANSWERED_APART for each in documents.names
    )
    is_sure = set(statuses) == {"answered"} and not (is_ambiguous or documents.lacks_a_name)
    notes = [*_on_names(documents, statements, index, is_sure), *_on_enquiries(findings, statuses)]
    notes += ["Which contract do you mean? Name a party to ask only that one."] * is_vague
    notes += [_FROM_HISTORY for each in statements[:1] if each.passage.chunk.quoted]
    ranked = in_turn([each.ranking for each in findings])
    return Evidence(
        documents,
        "answered" if is_sure else "unsure" if kept else "not_found",
        statements or [each for finding in findings for each in finding.statements],
        list(dict.fromkeys(notes)),
        ranked[:_PASSAGES_SUPPLIED],
        is_ambiguous or (documents.lacks_a_name and bool(documents.found)),
        ranked[:k],
    )


def status_of(finding: Finding, weights: Weights, degraded: Collection[DegradedPart]) -> Status:
    retrieved = finding.ranking.measures.retrieved
    if not finding.statements:
        # Keywords alone miss too much for their silence to count.
        is_certain = retrieved.terms.only_looks_up or any(
            each.certain for each in retrieved.documents.missing
        )
        return "unsure" if "vectors" in degraded and not is_certain else "not_found"
    best = finding.statements[0].passage
    if retrieved.terms.only_looks_up and best.exact and not retrieved.absent:
        several = len({each.key.document_key for each in retrieved.candidates if each.exact}) > 1
        return (
            "unsure" if several and retrieved.terms.clauses and not retrieved.documents.found else "answered"
        )
    if retrieved.terms.only_looks_up and retrieved.absent and not best.exact:
        return "not_found"
    is_unasked_for = retrieved.documents.is_unasked_for(best.document)
    # "Which law applies to Quenby?" is about a party's contract, and this is some other party's.
    if is_unasked_for and retrieved.documents.strangers.asks_about_a_name and not degraded:
        return "not_found"
    # The confidence was fitted on whole evidence, and with less it would mean something else.
    if degraded or finding.confidence is None:
        return "unsure"
    # What the best passage lacks may be the earlier question's words, or the other side of a comparison.
    is_mixed = (retrieved.documents.earlier and retrieved.documents.found) or retrieved.documents.is_compared
    if finding.hope < weights.hopeless and not (retrieved.documents.across or is_mixed):
        return "not_found"
    in_doubt = retrieved.absent or is_unasked_for
    return "answered" if finding.confidence >= weights.sure and not in_doubt else "unsure"


def is_from_a_policy(evidence: Evidence, surely: bool) -> bool:
    """Returns whether the best words are from no contract, nor from an amendment to one."""
    best = evidence.statements[0].passage.document if evidence.statements else None
    return (evidence.status == "answered" or not surely) and not (
        best is None or best.is_contract or best.standing.provisions
    )


def _is_vague(documents: ResolvedDocuments, findings: Sequence[Finding]) -> bool:
    """Returns whether it says "this contract", and a contract answers that nothing chose from among several."""
    if documents.found or documents.across or not says_this_contract(documents.topic):
        return False
    return any(
        finding.statements[0].passage.document.is_contract
        and len({each.key.document_key for each in finding.ranking.candidates if each.document.is_contract})
        > 1
        for finding in findings
        if finding.statements
    )


def _on_names(
    documents: ResolvedDocuments, statements: Sequence[Statement], index: PermittedIndex, is_sure: bool
) -> Iterator[str]:
    quoted = {each.passage.document.revision.address: each.passage.document for each in statements}
    is_astray = all(documents.is_unasked_for(each.passage.document) for each in statements[:1])
    if not is_sure:
        yield from documents.notes
        if documents.missing and index.filters.documents is not None:
            yield "The filter on documents may be leaving it out."
    if (
        documents.strangers.names
        and not documents.missing
        and (is_astray or (documents.earlier and not is_sure))
    ):
        words = " or ".join(f"“{each}”" for each in documents.strangers.names)
        yield f"No document that you can read mentions {words}."
    for name in documents.found:
        covered = sum(
            any(each in (address, *one.standing.family) for address, one in quoted.items())
            for each in name.addresses
        )
        if name.singular and covered and len(name.addresses) > 1:
            yield (
                f"{len(name.addresses)} documents match “{name.name}”, and this answer quotes {covered} of them. "
                "Which do you mean? Name a party to ask only that one."
            )
    if documents.across and quoted:
        covers = f"{len(quoted)} closest documents" if len(quoted) > 1 else "closest document"
        yield f"This covers the {covers} only. A review asks each of them all."


def _on_enquiries(findings: Sequence[Finding], statuses: Sequence[Status]) -> Iterator[str]:
    for finding, status in zip(findings, statuses, strict=True):
        retrieved = finding.ranking.measures.retrieved
        yield from retrieved.notes
        if status != "answered" and len(set(statuses)) > 1:
            names = retrieved.documents.found
            is_part = len({each.ranking.measures.retrieved.terms.text for each in findings}) > 1
            subject = f"“{retrieved.terms.text}”" if is_part else f"this for “{names[0].name}”"
            yield (
                f"Nothing seems to answer {subject}."
                if status == "not_found"
                else f"The quotations may not answer {subject}."
            )
