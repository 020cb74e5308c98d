import struct
from email.message import EmailMessage

from tests.unit.processors.parsing.samples import compound, headings, paragraphs, pdf, tables

NDA = [[(72, 300, "The term is two years.")]]


def mail(subject="Signed NDA", body="See attached."):
    message = EmailMessage()
    message["Subject"], message["From"], message["Bcc"] = subject, "Zoë <zoe@example.com>", "bo@example.com"
    message.set_content(body)
    return message


def attach(message, content, name):
    message.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)


def properties(header, texts, numbers=None):
    fixed = b"".join(struct.pack("<HH4xQ", 3, key, number) for key, number in (numbers or {}).items())
    streams = {f"__substg1.0_{key:04X}001F": text.encode("utf-16-le") for key, text in texts.items()}
    return {"__properties_version1.0": bytes(header) + fixed, **streams}


def test_a_message_is_its_headers_body_and_attachments(parser):
    message = mail()
    attach(message, pdf(NDA), "nda.pdf")
    attach(message, b"Item,Fee\nSupport,100\n", "fees.csv")
    parsed = parser.parse(bytes(message), "a.eml")
    assert paragraphs(parsed)[:4] == [
        "Subject: Signed NDA\nFrom: Zoë <zoe@example.com>",
        *("See attached.", "Attachment: nda.pdf", "The term is two years."),
    ]
    assert headings(parsed) == [("Attachment: nda.pdf", 1), ("Attachment: fees.csv", 1)]
    assert (parsed.title, parsed.page_starts, tables(parsed)) == (
        "Signed NDA",
        (),
        [("Item | Fee", "Support | 100")],
    )


def test_an_unreadable_attachment_is_named_and_the_rest_is_read(parser):
    message = mail()
    attach(message, pdf(NDA, encrypt="secret"), "locked.pdf")
    attach(message, b"Notes", "notes.txt")
    assert paragraphs(parser.parse(bytes(message), "a.eml"))[2:] == [
        *("Attachment: locked.pdf", "[Not read: this attachment is password-protected.]"),
        *("Attachment: notes.txt", "Notes"),
    ]


def test_a_body_sent_in_two_forms_is_read_once_in_its_declared_encoding(parser):
    message = mail(body="Договор")
    message.add_alternative("<p>Договор</p>", subtype="html", charset="koi8-r")
    assert paragraphs(parser.parse(bytes(message), "a.eml"))[1:] == ["Договор"]


def test_forwarded_messages_are_read_ten_deep(parser):
    message = mail(body="Level 12")
    for depth in reversed(range(12)):
        message, inner = mail(body=f"Level {depth}"), message
        message.add_attachment(inner)
    text = parser.parse(bytes(message), "a.eml").text
    assert "Level 10" in text
    assert "Level 11" not in text
    assert text.endswith("[Not read: this attachment is beyond the limit of 500 attachments, 10 deep.]")


def test_a_cut_or_encrypted_message_is_refused(refusal):
    message = mail()
    attach(message, pdf(NDA), "nda.pdf")
    assert "truncated" in refusal(bytes(message)[:-300].rstrip(), "a.eml")
    sealed = b"Subject: A\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nAAAA\n"
    assert "encrypted" in refusal(sealed, "a.eml")


def test_an_outlook_message_is_read_like_any_other(parser):
    sent = (1709294400 + 11644473600) * 10**7
    texts = {0x37: "Signed NDA", 0xC1A: "Zoë", 0x5D01: "zoe@example.com", 0x1000: "See attached.\r\n"}
    file = compound(
        {
            **properties(32, texts, {0x39: sent}),
            "__recip_version1.0_#00000000": properties(
                8, {0x3001: "Al", 0x39FE: "al@example.com"}, {0xC15: 1}
            ),
            "__recip_version1.0_#00000001": properties(8, {0x3001: "Bo"}, {0xC15: 3}),
            "__attach_version1.0_#00000000": {
                **properties(8, {0x3707: "nda.pdf"}),
                "__substg1.0_37010102": pdf(NDA),
            },
            "__attach_version1.0_#00000001": {
                **properties(8, {0x3001: "Draft"}),
                "__substg1.0_3701000D": properties(24, {0x37: "Draft", 0x1000: "Three years?"}),
            },
        }
    )
    assert paragraphs(parser.parse(file, "a.MSG")) == [
        "Subject: Signed NDA\nFrom: Zoë <zoe@example.com>\nTo: Al <al@example.com>\n"
        "Date: Fri, 01 Mar 2024 12:00:00 +0000",
        *("See attached.", "Attachment: nda.pdf", "The term is two years."),
        *("Attachment: Draft", "Subject: Draft", "Three years?"),
    ]
