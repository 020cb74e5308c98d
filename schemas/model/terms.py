"""Names the terms that are read from a contract, and defines what is stored of them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from schemas.names import Address

ValueType = Literal["yes_no", "date", "amount", "duration", "text"]
PERPETUAL = "perpetual"
# A clause counts as there from this probability on. Within `DOUBT` of it, a reply is unsure either way.
PRESENT, DOUBT = 0.5, 0.12


@dataclass(frozen=True, slots=True)
class Term:
    # What it is called in a sentence.
    label: str
    type: ValueType = "yes_no"
    # For a point of an NDA, what the agreement does when the value is true, and when it is false.
    stances: tuple[str, str] | None = None


def _point(label: str, if_true: str, if_false: str) -> Term:
    return Term(f"a clause on {label}", stances=(if_true, if_false))


VALUES = {
    "agreement_date": Term("the date of the agreement", "date"),
    "effective_date": Term("the start", "date"),
    "expires": Term("the end of the stated term", "date"),
    "current_term_ends": Term("the end of the current term", "date"),
    "renews_automatically": Term("automatic renewal"),
    "renewal_term": Term("the length of a renewal", "duration"),
    "renewal_notice": Term("the notice to stop a renewal", "duration"),
    "governing_law": Term("the governing law", "text"),
}
MAIN_PROVISIONS = {
    "anti_assignment": Term("a restriction on assignment"),
    "audit_rights": Term("a right to audit"),
    "change_of_control": Term("a change-of-control clause"),
    "exclusivity": Term("an exclusivity clause"),
    "insurance": Term("a duty to insure"),
    "ip_assignment": Term("an assignment of intellectual property"),
    "liability_cap": Term("a limit on liability"),
    "license_grant": Term("a grant of a licence"),
    "minimum_commitment": Term("a minimum commitment"),
    "non_compete": Term("a non-compete clause"),
    "revenue_share": Term("a share of revenue or profit"),
    "right_of_first_refusal": Term("a right of first refusal, offer or negotiation"),
    "termination_for_convenience": Term("a right to terminate without cause"),
}
OTHER_PROVISIONS = {
    "affiliate_license_licensee": Term("a licence that extends to the licensee's affiliates"),
    "affiliate_license_licensor": Term("a licence of the rights of the licensor's affiliates"),
    "competitive_restriction_exception": Term("an exception to a restriction on competing"),
    "covenant_not_to_sue": Term("a covenant not to sue"),
    "joint_ip_ownership": Term("joint ownership of intellectual property"),
    "liquidated_damages": Term("liquidated damages or a termination fee"),
    "most_favored_nation": Term("a most-favoured-nation clause"),
    "no_solicit_of_customers": Term("a ban on soliciting customers"),
    "no_solicit_of_employees": Term("a ban on soliciting staff"),
    "non_disparagement": Term("a non-disparagement clause"),
    "non_transferable_license": Term("a non-transferable licence"),
    "perpetual_license": Term("an irrevocable or perpetual licence"),
    "post_termination_services": Term("a duty to provide services after termination"),
    "price_restrictions": Term("a restriction on prices"),
    "source_code_escrow": Term("an escrow of source code"),
    "third_party_beneficiary": Term("a third-party beneficiary"),
    "uncapped_liability": Term("uncapped liability"),
    "unlimited_license": Term("an unlimited licence"),
    "volume_restriction": Term("a restriction on volume"),
    "warranty_duration": Term("a warranty period"),
}
# These are read from NDAs alone.
NDA_POINTS = {
    "compelled_disclosure_notice": _point(
        "notice of a disclosure that the law compels",
        "requires notice of a disclosure that the law compels",
        "does not require notice of a disclosure that the law compels",
    ),
    "confidential_agreement": _point(
        "keeping the agreement or the talks secret",
        "forbids disclosing the agreement or the talks",
        "allows disclosing the agreement or the talks",
    ),
    "copies": _point("copying", "allows some copying", "forbids copying without consent"),
    "independent_development": _point(
        "independent development",
        "allows developing similar information independently",
        "forbids developing similar information independently",
    ),
    "limited_use": _point(
        "the purposes of use", "forbids use for any other purpose", "allows use for other purposes"
    ),
    "marking": _point(
        "marking information as confidential",
        "requires information to be identified as confidential",
        "does not require information to be identified as confidential",
    ),
    "no_license": _point(
        "rights in the information", "grants no rights in the information", "grants rights in the information"
    ),
    "oral_information": _point(
        "oral information", "covers oral information", "does not cover oral information"
    ),
    "retention": _point(
        "keeping information after its return",
        "allows keeping some information after its return or destruction",
        "forbids keeping information after its return or destruction",
    ),
    "return_or_destruction": _point(
        "return or destruction when it ends",
        "requires return or destruction when it ends",
        "does not require return or destruction when it ends",
    ),
    "reverse_engineering": _point(
        "reverse engineering", "forbids reverse engineering", "allows reverse engineering"
    ),
    "sharing_with_employees": _point(
        "sharing with employees", "allows sharing with some employees", "forbids sharing with employees"
    ),
    "sharing_with_third_parties": _point(
        "sharing with third parties",
        "allows sharing with some third parties, such as advisers",
        "forbids sharing with third parties",
    ),
    "survival": _point(
        "what survives termination",
        "keeps some obligations alive after it ends",
        "does not keep its obligations alive after it ends",
    ),
    "technical_only": _point(
        "the kinds of information that it covers",
        "covers technical information only",
        "covers more than technical information",
    ),
    "third_party_acquisition": _point(
        "information from third parties",
        "allows acquiring similar information from a third party",
        "forbids acquiring similar information from a third party",
    ),
}
PROVISIONS = MAIN_PROVISIONS | OTHER_PROVISIONS | NDA_POINTS
TERMS = VALUES | PROVISIONS
# Beside its terms, a contract stores the sentence that names its parties, and an amendment those of its changes.
OPENING, CHANGES = "opening", "changes"
# The end of the current term depends on the day, so it is worked out for each request.
STORED = (*(name for name in TERMS if name != "current_term_ends"), OPENING, CHANGES)


class Tag(NamedTuple):
    """Points to the words of one document that state a term. It is a tuple, since a list reads thousands."""

    # None where the words give none that can be worked out. False for a point of an NDA that goes the other way.
    value: str | bool | None
    probability: float
    ordinal: int
    start: int
    end: int
    clause: str | None
    page: int | None
    text: str
    # The day from which an expiry was counted, or how many times at most an agreement renews.
    basis: str | int | None = None


class Sought(NamedTuple):
    """Narrows the candidates to those that have the term, with a value between these two if it has one."""

    name: str
    low: str = ""
    high: str = "\uffff"


class Entry(NamedTuple):
    """Holds what the register needs of a document, in a form that is quick to read."""

    tenant: str
    document: str
    version: int
    # Those of its `Revision`.
    key: str
    order: str
    text_hash: str
    title: str
    kind: str | None
    parties: list[str]
    aliases: list[str]
    date: str | None
    url: str | None
    # Its terms were read, which those of a policy or an email are not.
    has_terms: bool
    # It is a contract, or an amendment to one.
    is_agreement: bool
    is_amendment: bool
    # It is an amendment, or its publisher has related it to another document.
    changes_others: bool
    # By its own words and its publisher's, it is in force as a whole from this day on.
    is_plain_since: str | None
    known_as: list[str]
    refers_to: list[str]
    has_covered_words: bool = False

    @property
    def address(self) -> Address:
        return self.tenant, self.document
