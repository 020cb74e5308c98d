import random
import time

import pytest

from schemas.model.text import Heading, Quoted
from tests.unit.processors.text.drafting import read

HEADER = "Subject: Re: Offer\nFrom: Tom Vale <tom@vale.example>\nDate: Thu, 13 Mar 2025 15:20:00 +0000\n\n"
REPLY = "Ana,\n\nThe offer is now $47,500.\n\nTom\n\n"
OLD = "The offer is $62,000."
ANA = Quoted(author="Ana Ruiz", date="2025-03-04")
ADDRESS = "Ana Ruiz <ana@ruiz.example>"
OUTLOOK = f"From: {ADDRESS}\nSent: Tuesday, March 4, 2025 9:05 AM\nTo: Tom Vale\nSubject: Offer"
ATTRIBUTIONS = [
    f"On Tue, 4 Mar 2025 at 09:05, {ADDRESS} wrote:",
    "On Tue, Mar 4, 2025 at 9:05\u202fAM Ana Ruiz <\nana@ruiz.example> wrote:",
    f"On Mar 4, 2025, at 9:05 AM, {ADDRESS}\nwrote:",
    "On 3/4/25 9:05 AM, Ana Ruiz wrote:",
    f"On Tuesday, March 4, 2025 at 09:05:11 AM EST, {ADDRESS} wrote:",
    "On Tue, Mar 04, 2025 at 09:05:11AM +0100, Ana Ruiz wrote:",
    "Ana Ruiz/Madrid/Acme wrote on 04/03/2025 09:05:11:",
    f"2025-03-04 9:05 GMT+01:00 {ADDRESS}:",
    f"Am Di., 4. März 2025 um 09:05 Uhr schrieb {ADDRESS}:",
    "Am 04.03.25 um 09:05 schrieb Ana Ruiz:",
    f"{ADDRESS} schrieb am Di., 4. März 2025, 09:05:",
    f"Le mar. 4 mars 2025 à 09:05, {ADDRESS} a écrit\xa0:",
    "El mar, 4 mar 2025 a las 9:05, Ana Ruiz (<ana@ruiz.example>) escribió:",
    f"Op di 4 mrt 2025 om 09:05 schreef {ADDRESS}:",
    f"Op 4 mrt. 2025 om 09:05 heeft {ADDRESS} het volgende geschreven:",
    f"Il giorno mar 4 mar 2025 alle ore 09:05 {ADDRESS} ha scritto:",
    f"2025年3月4日(火) 9:05 {ADDRESS}:",
    f"2025/03/04 9:05、{ADDRESS}のメール:",
]
BLOCKS = [
    OUTLOOK,
    OUTLOOK.replace("\n", " "),
    OUTLOOK.replace("\n", "\n\n"),
    OUTLOOK.replace(": ", ": | "),
    f"-----Original Message-----\n{OUTLOOK}",
    f"________________________________\n{OUTLOOK}",
    "**From:** Ana Ruiz [mailto:ana@ruiz.example]\n**Sent:** 04 March 2025 09:05\n**To:** Tom\n**Subject:** Offer",
    f"---------- Forwarded message ---------\nFrom: {ADDRESS}\nDate: Tue, Mar 4, 2025 at 9:05 AM\nSubject: Offer",
    f"Begin forwarded message:\n\nFrom: {ADDRESS}\nSubject: Offer\nDate: 4 March 2025 at 09:05:11 GMT\nTo: Tom",
    f"-------- Forwarded Message --------\nSubject: Offer\nDate: Tue, 4 Mar 2025 09:05:11 +0100\nFrom: {ADDRESS}",
    "----- Forwarded by Tom Vale/HOU/Acme on 03/13/2025 03:20 PM -----\n\n"
    "Ana Ruiz/MAD/Acme@Acme\n03/04/2025 09:05 AM\n\nTo: Tom Vale/HOU/Acme\ncc:\nSubject: Offer",
    "Ana Ruiz@ACME on 03/04/2025 09:05:11 AM\nTo: Tom Vale\ncc:\nSubject: Offer",
    "------- Forwarded by Tom Vale/Acme on 03/13/2025\n03:20 PM -------\n\n\n"
    f"{ADDRESS} on 03/04/2025 09:05:11 AM\n\nPlease respond to ana@ruiz.example\n\nTo: Tom\ncc:\n\nSubject: Offer",
    "From:\tAna Ruiz/MAD/Acme on 03/04/2025 09:05 AM\nTo:\tTom Vale\ncc:\nSubject:\tOffer",
    f"From:\n{ADDRESS}\nTo:\nTom Vale\nDate:\n04/03/2025 09:05\nSubject:\nOffer",
    f">>> {ADDRESS} 3/4/2025 9:05 AM >>>",
    f"Von: {ADDRESS}\nGesendet: Dienstag, 4. März 2025 09:05\nAn: Tom\nBetreff: Angebot",
    f"De : {ADDRESS}\nEnvoyé : mardi 4 mars 2025 09:05\nÀ : Tom\nObjet : Offre",
    f"De: {ADDRESS}\nEnviado el: martes, 4 de marzo de 2025 9:05\nPara: Tom\nAsunto: Oferta",
    f"Van: {ADDRESS}\nVerzonden: dinsdag 4 maart 2025 09:05\nAan: Tom\nOnderwerp: Bod",
    f"Da: {ADDRESS}\nInviato: martedì 4 marzo 2025 09:05\nA: Tom\nOggetto: Offerta",
    f"差出人: {ADDRESS}\n送信日時: 2025年3月4日 9:05\n宛先: Tom\n件名: 提案",
]
NO_HISTORY = [
    "12. Notices\n\nHead a notice:\n\nFrom: legal@acme.example\nTo: the Company\nSubject: Notice\n\nIt binds.",
    "MEMORANDUM\n\nTo: Staff\nFrom: ana@acme.example\nDate: 4 March 2025\nSubject: Leave\n\n> Leave is earned.",
    f"FAX COVER\n\nTo: Tom\nFrom: Bo\nDate: 5 March 2025 10:15\nPages: 2\n\nPlease see over.\n\n{OUTLOOK}\n\n{OLD}",
    "# Policy\n\nAsk hr@a.example.\n\nOn 4 March 2025, the Chair wrote:\n\n> We pay on time.\n\nSo we do.",
    f"COMPLAINT\n\n12. They spoke.\n\nOn March 4, 2025 at 9:05 AM, {ADDRESS} wrote:\n\n{OLD}\n\n13. It was false.",
    f"Tom Vale\n\n{OUTLOOK}\n\n{OLD}",
    f"{HEADER}On 4 March 2025, the judge wrote:\n\nThe claim fails.\n\nSo we should settle.",
    f"{HEADER}The discount is for terms of\n> 5 years only.",
    f"{HEADER}My note follows.\n\nTo: File\nFrom: Tom\nDate: 4 March 2025\nSubject: Call\n\nWe spoke.",
]


def source(text: str, words: str, **structure) -> Quoted | None:
    at = text.index(words)
    [chunk] = [each for each in read(text, **structure).chunks if each.start <= at < each.end]
    return chunk.quoted


@pytest.mark.parametrize("opening", [*ATTRIBUTIONS, *BLOCKS])
def test_history_is_its_own_authors_on_its_own_day(opening):
    text = f"{HEADER}{REPLY}{opening}\n\n{OLD}\n"
    assert (source(text, "47,500"), source(text, "Tom\n\n"), source(text, "62,000")) == (None, None, ANA)


@pytest.mark.parametrize("opening", ATTRIBUTIONS)
def test_unmarked_lines_below_a_marked_quotation_are_the_senders(opening):
    text = f"{HEADER}{opening}\n> {OLD}\n\nToo much.\n\n> Pay by May.\nBy June.\n\n-- \nTom Vale, Partner"
    assert [source(text, each) for each in ("62,000", "May.", "Too much", "June", "Partner")] == [
        *(ANA, ANA, None, None, None)
    ]


@pytest.mark.parametrize("text", NO_HISTORY)
def test_what_only_looks_like_history_is_the_documents_own(text):
    assert not any(chunk.quoted for chunk in read(text).chunks)


def test_a_reply_that_was_saved_without_its_header_has_history():
    assert source(f"{REPLY}{OUTLOOK}\n\n{OLD}", "62,000") == ANA


def test_a_signature_below_an_unmarked_quotation_is_the_senders():
    text = f"{HEADER}{REPLY}{ATTRIBUTIONS[0]}\n\n{OLD}\n\n--\nAna Ruiz, Buyer\n\n--\nTom Vale, Partner"
    assert (source(text, "Buyer"), source(text, "Partner")) == (ANA, None)


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("1/2/2025", None),
        ("Sat 1/2/2025", "2025-02-01"),
        ("3/4/2025", "2025-03-04"),
        ("13/2/25", "2025-02-13"),
    ],
)
def test_a_date_with_two_readings_is_not_guessed(written, day):
    text = f"{HEADER}On {written} 09:05, Ana Ruiz wrote:\n> {OLD}"
    assert source(text, "62,000") == Quoted(author="Ana Ruiz", date=day)


def test_history_ends_at_an_attached_file_and_an_attached_message_is_its_authors():
    text = f"{HEADER}{REPLY}{OUTLOOK}\n\n{OLD}\n\nAttachment: a.md\n\n> Rent is due.\n\nAttachment: b.eml\n\n"
    text += f"{OUTLOOK}\n\nSee below.\n\nOn 1 Mar 2025 at 08:00, Bo Li wrote:\n> We ask $90,000."
    headings = tuple(
        Heading(at, text.index("\n", at), 1) for at in map(text.index, ("Attachment: a", "Attachment: b"))
    )
    found = [source(text, each, headings=headings) for each in ("Rent", "See below", "90,000")]
    assert found == [None, ANA, Quoted(author="Bo Li", date="2025-03-01")]


def test_the_history_of_an_exhibit_ends_with_it():
    text = (
        "I say so. " * 400
        + f"\n\nEXHIBIT A\n\n{HEADER}{REPLY}{OUTLOOK}\n\n{OLD}\n\nEXHIBIT B\n\nRent is due."
    )
    assert (source(text, "47,500"), source(text, "62,000"), source(text, "Rent")) == (None, ANA, None)


def test_clauses_and_the_card_are_not_taken_from_history():
    own = "From: Tom Vale\nSent: Thursday, 13 March 2025 15:20\nTo: Ana\nSubject: Re: Offer\n\nNo, thank you.\n\n"
    old = "1. Clause 4 of the Lease is deleted.\n\n2. Clause 5 is deleted. All other terms remain unchanged."
    analysis = read(f"{own}{OUTLOOK.replace('Sent', 'Date')}\n\n{old}")
    assert (analysis.card.date, analysis.lineage.role) == ("2025-03-13", "original")
    assert not any(chunk.clauses for chunk in analysis.chunks)


def test_an_accepted_offer_in_the_history_still_amends():
    offer = "Clause 4 of the Lease is deleted."
    assert read(f"{HEADER}Agreed on behalf of Vale Ltd.\n\n{OUTLOOK}\n\n{offer}").lineage.role == "amendment"


@pytest.mark.parametrize("seed", range(20))
def test_no_chunk_holds_the_words_of_two_messages(seed):
    rng = random.Random(seed)

    def words(who: int) -> str:
        return "\n\n".join(
            f"It is said by P{who}x. " * rng.choice((1, 3, 70)) for _ in range(rng.randint(1, 3))
        )

    body = words(4)
    for who in (4, 3, 2, 1):
        opening = rng.choice([*ATTRIBUTIONS, *BLOCKS])
        is_marked = opening in ATTRIBUTIONS and rng.random() < 0.7
        quoted = "\n".join(f"> {line}" for line in body.split("\n")) if is_marked else body
        parts = [words(who - 1), f"{opening.replace('Ana Ruiz', f'Name{who} Ruiz')}\n\n{quoted}"]
        body = "\n\n".join(parts[:: rng.choice((1, -1)) if is_marked else 1])
    text = HEADER + body
    for chunk in read(text).chunks:
        speakers = {who for who in range(5) if f"P{who}x" in text[chunk.start : chunk.end]}
        assert speakers <= {int(chunk.quoted.author[4]) if chunk.quoted else 0}


@pytest.mark.parametrize(
    "line", ["\n", "> a\nb\n", "From: a\n", ">" * 500 + "\n", f"{OUTLOOK}\n", "On wrote " * 99]
)
def test_a_hostile_history_is_read_quickly(line):
    started = time.process_time()
    read(HEADER + OUTLOOK + "\n" + line * (20_000 // len(line)))
    assert time.process_time() - started < 5


def test_the_last_message_of_a_printed_conversation_is_the_senders():
    text = f"Offer\n2 messages\n\n{ADDRESS} Tue, Mar 4, 2025 at 9:05 AM\nTo: Tom\n\n{OLD}\n\n"
    text += f"Tom Vale <tom@vale.example> Tue, Mar 4, 2025 at 3:20 PM\nTo: Ana\n\n{REPLY}"
    assert (source(text, "62,000"), source(text, "47,500")) == (ANA, None)


def test_a_file_after_the_history_keeps_its_name_and_its_clauses():
    text = f"{HEADER}{REPLY}{OUTLOOK}\n\n{OLD}\n\nAttachment: a.txt\n\n1. Rent. It is due.\n2. Term. A year."
    at = text.index("Attachment")
    last = read(text, headings=(Heading(at, text.index("\n", at), 1),)).chunks[-1]
    assert (last.clause, last.headings, last.quoted) == ("2", ("Attachment: a.txt", "Term"), None)
