import struct
from email.message import EmailMessage
from io import BytesIO

import compressed_rtf
import pytest
from PIL import Image

from processors.parsing.mail.message import PartReader
from processors.parsing.mail.mime import read_mime
from schemas.model.text import LeftOut, ParsedText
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


def picture(width, height):
    Image.new("L", (width, height), 255).save(file := BytesIO(), "PNG")
    return file.getvalue()


def read_by_name(message, parts):
    """Reads a message whose parts are given by name, and returns it with the names that were asked for."""
    asked = []

    def read(content, name):
        asked.append(name)
        return parts.get(name, ParsedText("Words."))

    return read_mime(bytes(message), PartReader(read, ("utf_8",))), asked


def test_a_pasted_page_is_read_and_no_ocr_is_spent_on_a_logo():
    sizes = {
        "scan": (850, 1100),
        "screen": (900, 420),
        "logo": (180, 60),
        "banner": (600, 150),
        "crest": (900, 700),
    }
    message = mail()
    message.add_alternative('<img src="cid:scan"><img width="90" src="cid:crest">', subtype="html")
    for name, size in sizes.items():
        message.get_payload()[1].add_related(
            picture(*size), "image", "png", cid=f"<{name}>", filename=f"{name}.png", disposition="inline"
        )
    attach(message, picture(300, 100), "receipt.png")
    assert read_by_name(message, {})[1] == ["body.html", "scan.png", "screen.png", "receipt.png"]


def test_words_that_are_left_out_count_even_when_none_remain():
    message = mail(body="The old price.")
    message.add_alternative("<s>The old price.</s>", subtype="html")
    attach(message, b"x", "a.pdf")
    gone = {
        "body.html": ParsedText("", left_out=LeftOut(struck=3)),
        "a.pdf": ParsedText("", left_out=LeftOut(covered=7)),
    }
    parsed, asked = read_by_name(message, gone)
    assert (parsed.left_out, asked) == (LeftOut(covered=7, struck=3), ["body.html", "a.pdf"])


def test_flowed_lines_are_joined_within_their_own_quotation(parser):
    head = b"Subject: A\r\nContent-Type: text/plain; format=flowed; delsp=yes\r\n\r\n"
    body = b"We pay in in \r\nstalments  \r\nonly.\r\n>> An old  \r\n>> offer. \r\n> No.\r\n-- \r\nAl\r\n"
    assert paragraphs(parser.parse(head + body, "a.eml"))[1] == (
        "We pay in instalments only.\n>> An old offer.\n> No.\n-- \nAl"
    )


WRAPPED = (
    rb"{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f0 Arial;}}{\*\htmltag64 <p>}\htmlrtf {\b x\htmlrtf0 Pay \'a35 "
    rb"{\*\htmltag84 <del>}now{\*\htmltag92 </del>}\u8364?\htmlrtf\par}\htmlrtf0{\*\htmltag72 </p>}}"
)


@pytest.mark.parametrize(
    ("stream", "content"),
    [("1013", "<p>Pay £5 <del>now</del>€</p>".encode()), ("1009", compressed_rtf.compress(WRAPPED))],
    ids=["html", "html in rtf"],
)
def test_an_outlook_message_is_read_from_its_html_and_not_its_plain_body(parser, stream, content):
    file = compound(
        {**properties(32, {0x1000: "Pay £5 now€"}, {0x3FDE: 65001}), f"__substg1.0_{stream}0102": content}
    )
    assert parser.parse(file, "a.msg").text == "Pay £5 €"
