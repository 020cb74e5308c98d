"""A publisher is told of words that were left out, and no reader gets a file that holds covered ones."""

import base64

import pytest
from PIL import Image
from pypdfium2 import PdfDocument

from schemas.names import document_key
from tests.support.deployment import until
from tests.support.reviews import finished_review, read_review
from tests.unit.processors.parsing.samples import pdf

HIDDEN = "<p>The fee is ten pounds.</p><p hidden>" + "These words are not shown to anyone. " * 9
BLACKED = '<p>The witness is <span style="color:#000;background:#000">Ottoline Marrable</span> of Leeds.</p>'


def blacked_out(canvas):
    canvas.drawString(72, 700, "The account number is")
    canvas.drawString(220, 700, "Marrable 4471")
    canvas.rect(216, 695, 100, 18, fill=1)


@pytest.fixture(scope="module")
def published(stack, tmp_path_factory):
    """The firm, the folder, and what `publish` said of each file."""
    firm, folder = stack.firm(), tmp_path_factory.mktemp("covered")
    (folder / "deed.pdf").write_bytes(pdf([[(72, 100, "The parties settle their dispute.")], blacked_out]))
    (folder / "plain.pdf").write_bytes(pdf([[(153, 198, "The rent is forty pounds.")]]))
    (folder / "witness.html").write_text(BLACKED)
    (folder / "fee.html").write_text(HIDDEN)
    Image.new("RGB", (300, 200), "teal").save(folder / "logo.png")
    report = firm.json("publish", folder, "--prefix", "", "--allow", "user:ana", "--wait")
    return firm, folder, {each["document"]: each for each in report["files"]}


def get(firm, route, document, user="ana", **more):
    return firm.request("GET", f"/v1/{route}", user, params={"document": document} | more)


def test_the_publisher_is_told_each_time_and_a_logo_is_skipped(published):
    firm, folder, files = published
    (covered,), (hidden,) = files["deed.pdf"]["notices"], files["fee.html"]["notices"]
    assert "2 words" in covered and "on page 2" in covered and "pictures" in covered
    assert "Most of the file's words" in hidden and "only its text" in files["witness.html"]["notices"][0]
    assert files["plain.pdf"]["notices"] == [] and firm.ingest("deed.pdf")[0]["notices"] == [covered]
    again = firm.run("publish", folder, "--prefix", "", "--wait")
    assert covered in again.stderr and "Marrable" not in again.stderr
    assert files["logo.png"]["state"] == "skipped" and "1 skipped, 4 unchanged" in again.stdout
    firm.run("dlq", "dismiss", "--all")


def test_a_reader_gets_pictures_or_the_text_in_place_of_the_file(published):
    firm, folder, _ = published
    pictures = PdfDocument(get(firm, "original", "deed.pdf").content)
    assert [page.get_textpage().get_text_range() for page in pictures] == ["", ""]
    text = get(firm, "original", "witness.html")
    assert text.text == "The witness is [redacted] of Leeds."
    assert text.headers["content-disposition"].endswith("witness.html.txt")
    assert get(firm, "original", "plain.pdf").content == (folder / "plain.pdf").read_bytes()


def test_a_span_has_its_boxes_for_those_who_may_read_it(published):
    firm = published[0]
    found = firm.json("places", "plain.pdf", "--start", 0, "--end", 8, "--as", "ana")
    (box,) = found["boxes"]
    assert box["page"] == 1 and box["left"] == pytest.approx(0.25, abs=0.01) and box["right"] < 0.35
    assert box["top"] < 0.25 < box["bottom"] + 0.005
    assert get(firm, "places", "fee.html").json()["boxes"] == []
    assert get(firm, "places", "plain.pdf", "ben").text == get(firm, "places", "missing.pdf").text
    records = firm.call("GET", "/v1/audit/disclosures", params={"document": "plain.pdf"})["disclosures"]
    (shown,) = next(each["shown"] for each in records if each["route"] == "places")
    assert (shown["end"], shown["revision"]) == (8, found["revision"])
    assert found["revision"] in firm.run("audit", "disclosures", "plain.pdf", "--csv").stdout


def test_lost_pictures_are_an_error_until_they_are_made_again_and_a_purge_erases_them(published):
    firm, folder, _ = published
    content = base64.b64encode((folder / "deed.pdf").read_bytes()).decode()
    firm.change("grant", "document:lost.pdf", "user:ana")
    event = {"content": content, "version": 1, "event_id": "lost"}
    firm.send("lost.pdf", **event)
    firm.deployment.settle()
    key = document_key(firm.tenant, "lost.pdf")
    (blobs,) = firm.deployment.settings.home.glob(f"blobs/*/*/{key}")
    next(blobs.rglob("*.pictures")).unlink()
    assert get(firm, "original", "lost.pdf").status_code == 503
    firm.send("lost.pdf", **event)
    firm.deployment.settle()
    assert len(PdfDocument(get(firm, "original", "lost.pdf").content)) == 2
    firm.send("lost.pdf", op="purge", reason="Ordered")
    until(lambda: not any(each.is_file() for each in blobs.glob("*/*")))


def test_a_confirmed_value_goes_once_its_words_are_covered(firm):
    page = "<p>The settlement sum is <span {}>£913,400</span>, payable at once.</p>"
    firm.publish({"sum.html": page.format("")})
    review = finished_review(firm, [{"question": "How much is the settlement sum?", "type": "amount"}])
    confirmed = {"document": "sum.html", "column": 0, "state": "confirmed"}
    row = firm.call("POST", f"/v1/reviews/{review['id']}/checks", "ana", json=confirmed)
    assert row["cells"][0]["check"]["value"] == "£913400"
    firm.publish({"sum.html": page.format('style="color:#000;background:#000"')})
    (cell,) = read_review(firm, review["id"])["rows"][0]["cells"]
    assert (cell["check"]["is_outdated"], cell["check"]["value"]) == (True, None) and "913,400" not in str(
        cell
    )
