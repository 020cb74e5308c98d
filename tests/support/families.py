"""A lease with its variations and its draft, an unrelated licence, and three editions of a policy."""

_PARTIES = 'Hexworth Estates Limited (the "Landlord") and Larkfield Instruments Ltd (the "Tenant")'
_SIGNED = "\nSigned for the Landlord: Ines Varga\n\nSigned for the Tenant: Omar Haddad\n"


def lease(rent="£84,000", top="", dated="1 May 2021", signed=_SIGNED):
    return f"""{top}DEED OF LEASE

This Lease is dated {dated} and is made between {_PARTIES}.

1. Term
1.1 The Lease runs from 1 June 2021 and expires on 31 May 2026.

2. Rent
2.1 The rent is {rent} a year.
2.2 The Tenant shall pay each instalment to the Estate Surveyor on the first day of the quarter.

3. Deposit
3.1 The Tenant shall lodge a deposit equal to nine months' rent.

4. Signs
4.1 The Tenant must not put up any sign or flag on the building.

5. Parking
5.1 The Tenant may park twelve cars in the yard.

6. Governing law
6.1 This Lease is governed by the law of Scotland.
{signed}"""


def variation(changes, title="DEED OF VARIATION", made="9 February 2023", base="Lease dated 1 May 2021"):
    return f"""{title}

This Deed is made on {made} between {_PARTIES}, and is supplemental to the {base}.

{changes}

In all other respects the Lease is unchanged. This Deed is governed by the law of England.
{_SIGNED}"""


def policy(cap, effective, top=""):
    return f"""# Travel Policy

Larkfield Instruments Ltd. {top}Effective {effective}.

## 1. Hotels

1.1 You may spend up to {cap} a night on a hotel.

## 2. Claims

2.1 Send in each claim within thirty days, with its receipts.
"""


FIRST = variation("""The parties agree, with effect from 1 March 2023:

1. Clause 3.1 is deleted and replaced with: "The Tenant shall lodge a deposit equal to six months' rent."

2. In clause 2.1, "£84,000" is replaced by "£91,500".

3. Clause 4.1 is deleted.

4. The following is added after clause 5.1: "5.2 The Tenant may install two charging points for electric vans."
""")
SECOND = variation(
    """1. In paragraph 1 of the First Variation, "six months'" is replaced by "four months'".

2. The term of the Lease is extended and will now run until 31 May 2091.
""",
    "SECOND DEED OF VARIATION",
    "4 August 2025",
)
LETTER = """Hexworth Estates Limited

12 January 2026

Larkfield Instruments Ltd

Dear Omar

Thank you for your call about the lease of 1 May 2021. From today we can find room for fifteen vehicles of yours.

Everything else stays as it is. Please countersign below.

Yours sincerely
(signed) Ines Varga

Agreed for Larkfield Instruments Ltd: Omar Haddad
"""
LICENCE = f"""STORAGE LICENCE

This Licence is dated 7 July 2022 and is made between {_PARTIES}.

1. Grant
1.1 The Tenant may keep crates in the basement.

2. Fee
2.1 The storage fee is £3,000 a year.
{_SIGNED}"""

DOCUMENTS = {
    "lease": lease(),
    "draft": lease("£70,000", "DRAFT of 2 April 2021\n\n", "[date]", ""),
    "first": FIRST,
    "second": SECOND,
    "letter": LETTER,
    "licence": LICENCE,
    "travel-old": policy("£95", "1 April 2020"),
    "travel": policy("£140", "1 April 2024"),
    "travel-next": policy("£175", "1 April 2090"),
}
LINKS = {
    ("draft", "draft_of", "lease"),
    ("first", "amends", "lease"),
    ("second", "amends", "lease"),
    ("second", "amends", "first"),
    ("letter", "amends", "lease"),
    ("travel", "supersedes", "travel-old"),
    ("travel-next", "supersedes", "travel"),
}
