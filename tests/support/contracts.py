"""Contracts that resemble each other, as a firm's do."""


def nda(party, years, law="England and Wales"):
    return f"""MUTUAL NON-DISCLOSURE AGREEMENT

This Agreement is made on 3 March 2025 between Larkfield Instruments Ltd ("Larkfield") and {party} GmbH ("{party}").

1. Definitions
"Confidential Information" means all technical and commercial information that a party discloses.

2. Duties
2.1 The Recipient shall not:
(a) disclose Confidential Information to any third party; or
(b) copy any prototype,
unless the Discloser has agreed in writing.

3. Term
3.1 The duty of confidence lasts for {years} years from the date of disclosure.
However, trade secrets stay protected without limit.

4. Non-Solicitation
4.1 Neither party shall solicit the other's employees. This restriction lasts for {years + 10} months after signing.

5. Governing Law
5.1 This Agreement is governed by the laws of {law}.
"""


NDAS = {
    "1.txt": nda("Voltaris", 3),
    "2.txt": nda("Quenby", 7, "Bavaria"),
    "3.txt": nda("Ostrander", 9, "Ohio"),
}
