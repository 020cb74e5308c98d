"""A firm's supply agreements, with an amendment to one, and an NDA."""


def supply(supplier, term, law, *clauses, made="3 March 2020"):
    body = [
        f"Term. {term}",
        "Price. The Buyer shall pay £12,500 for each pallet within 45 days of the invoice.",
        *clauses,
    ]
    numbered = (
        f"{n}. {each}" for n, each in enumerate([*body, f"Law. This Agreement is governed by {law}."], 1)
    )
    parties = f'{supplier} Limited (the "Supplier") and Larkfield Instruments Ltd (the "Buyer")'
    return f"SUPPLY AGREEMENT\n\nThis Agreement is made on {made} between {parties}.\n\n" + "\n\n".join(
        numbered
    )


def amendment(supplier, *changes, effective="1 July 2024"):
    numbered = "\n\n".join(f"{n}. {each}" for n, each in enumerate(changes, 1))
    return f"""AMENDMENT NO. 1

This Amendment is made on 2 June 2024 between {supplier} Limited and Larkfield Instruments Ltd, and amends the Supply \
Agreement dated 3 March 2020 with effect from {effective}.

{numbered}

All other terms of the Agreement are unchanged. This Amendment is governed by the law of Ireland."""


EXCLUSIVE = "Exclusivity. The Buyer shall purchase all of its requirements for the Goods exclusively from the Supplier."
INSURED = "Insurance. The Supplier shall maintain public liability insurance of at least £5,000,000 during the term."
UNASSIGNABLE = (
    "Assignment. Neither party may assign this Agreement without the prior written consent of the other."
)
FORCE_MAJEURE = (
    "Force majeure. Neither party is in breach while a flood, a fire or a strike prevents it from performing."
)
RENEWS = "It then renews automatically for successive periods of one year, unless either party gives 90 days' notice."

NDA = """MUTUAL NON-DISCLOSURE AGREEMENT

This Agreement is made on 5 May 2022 between Dunmore Optics Limited and Larkfield Instruments Ltd.

1. The Recipient shall use the Confidential Information solely for the purpose of evaluating the Project.

2. The Recipient may disclose Confidential Information to its employees and professional advisers who need to know it.

3. The Recipient shall not copy or reproduce any Confidential Information without the Discloser's written consent.

4. This Agreement is governed by the laws of the State of New York.
"""

AGREEMENTS = {
    "ashby": supply(
        "Ashby Glass",
        "This Agreement starts on 1 April 2020 and continues for five years.",
        "Scots law",
        EXCLUSIVE,
        UNASSIGNABLE,
    ),
    "ashby-1": amendment(
        "Ashby Glass",
        'In clause 1, "five years" is replaced by "eight years".',
        "Clause 3 is deleted.",
        f'A new clause 6 is added: "{INSURED}"',
    ),
    "ashby-draft": "DRAFT for discussion\n\n"
    + supply(
        "Ashby Glass", "This Agreement expires on 31 December 2028.", "Scots law", INSURED, made="[date]"
    ),
    "birch": supply(
        "Birchall Steel",
        f"This Agreement starts on 1 January 2021 and expires on 31 December 2022. {RENEWS}",
        "the laws of New South Wales",
        EXCLUSIVE,
        FORCE_MAJEURE,
        made="9 December 2020",
    ),
    "corvid": supply(
        "Corvid Resins",
        "This Agreement continues until terminated.",
        "the laws of the State of New York",
        UNASSIGNABLE,
        made="14 August 2023",
    ),
    "nda": NDA,
    "policy": "# Contracts Policy\n\nContracts worth more than £50,000 need the approval of the board.",
}
