"""The web page, in real Chromium."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from openpyxl import load_workbook
from playwright.sync_api import expect, sync_playwright

from tests.support.contracts import NDAS
from tests.support.families import FIRST, lease
from tests.support.mail import email
from tests.support.scripted import IdentityProvider, serving

MARKUP = "<img src=x onerror=alert(1)>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed.")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, troubles = context.new_page(), []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("dialog", lambda dialog: troubles.append(dialog.message))
    page.on("request", lambda r: r.url.startswith(("http://127.0.0.1:", "blob:")) or troubles.append(r.url))
    yield page
    context.close()
    assert troubles == []


@pytest.fixture
def firm(firm):
    # Characters outside the basic plane come before the clause, since JavaScript counts each as two.
    firm.publish(
        {"quenby.txt": NDAS["2.txt"].replace("1. Def", f"𝔸𝔹 {MARKUP}\n\n1. Def")}, title=f"NDA {MARKUP}"
    )
    firm.publish({"voltaris.txt": NDAS["1.txt"]})
    return firm


def sign_in(page, firm, user, *roles):
    page.goto(firm.run("token", user, "--link", *(f"--role={role}" for role in roles)).stdout.strip())
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def ask(page, question):
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")
    expect(page.locator(".turn").last.get_by_text("Was this right?")).to_be_visible()
    return page.locator(".turn").last


def assert_accessible(page):
    found = Axe().run(page)
    assert found.violations_count == 0, found.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_citation_opens_at_its_exact_words_until_access_is_revoked(page, firm):
    sign_in(page, firm, "ana")
    assert "token" not in page.url
    question = "Which law governs the Quenby NDA?"
    ask(page, question)
    citation = page.locator(".cite").first
    citation.focus()
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_be_in_viewport()
    assert page.locator("mark").text_content() == firm.ask("ana", question)["citations"][0]["text"]
    assert (
        MARKUP in page.locator(".paper").text_content()
        and MARKUP in page.locator("#reader h2").text_content()
    )
    assert_accessible(page)
    page.locator("#reader").get_by_role("button", name="Copy citation").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").endswith("dated 3 March 2025, clause 5.1")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Original file").click()
    assert saved.value.suggested_filename == "quenby.txt" and "Bavaria" in saved.value.path().read_text()
    page.keyboard.press("Escape")
    expect(citation).to_be_focused()

    expect(ask(page, "what about the Voltaris one?")).to_contain_text("England")
    expect(ask(page, MARKUP).locator("h2")).to_have_text(MARKUP)
    assert page.locator("main img, aside img").count() == 0
    firm.change("revoke", "document:quenby.txt", "user:ana")
    citation.click()
    expect(page.locator("#reader")).to_contain_text("no longer available")
    assert "Bavaria" not in page.locator("#reader").text_content()


def test_search_and_review_work_on_a_phone(page, firm):
    page.set_viewport_size({"width": 375, "height": 700})
    sign_in(page, firm, "ana")
    page.get_by_role("link", name="Search").click()
    page.get_by_text("Filters").click()
    page.get_by_label("Document id").fill("voltaris.txt")
    page.get_by_label("Search for").fill("governing law")
    page.keyboard.press("Enter")
    expect(page.locator(".results li").first).to_contain_text("England")
    assert "Bavaria" not in page.locator(".results").text_content()
    assert_accessible(page)

    page.get_by_role("link", name="Review").click()
    page.get_by_label("Questions, one a line").fill("Which law governs?\nHow do I bake bread?")
    page.get_by_role("button", name="Start review").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Export to Excel").click()
    with saved.value.path().open("rb") as file:
        _, *rows = load_workbook(file).active.values
    assert [(row[0], row[4]) for row in rows] == [("quenby.txt", "not found"), ("voltaris.txt", "not found")]
    assert_accessible(page)


def test_an_auditor_sees_access_over_time_and_why_and_who_was_shown_it(page, firm):
    firm.open("ana", "quenby.txt")
    firm.change("deny", "document:quenby.txt", "user:ana", reason=MARKUP)
    sign_in(page, firm, "ida", "auditor")
    expect(page.get_by_text("no documents that you can read")).to_be_visible()
    page.get_by_role("link", name="Audit").click()
    page.get_by_label("Document id").fill("quenby.txt")
    page.keyboard.press("Enter")
    page.locator(".span.ended").click()
    expect(page.get_by_text("ana: allowed")).to_be_visible()
    page.get_by_label("User").fill("ana")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="The events")).to_contain_text(MARKUP)
    expect(page.get_by_role("region", name="Disclosures")).to_contain_text("ana")
    assert_accessible(page)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Export CSV").first.click()
    assert "user:ana" in saved.value.path().read_text("utf-8-sig")


def test_signing_in_through_an_identity_provider(page, firm, stack):
    with serving(IdentityProvider()) as provider:
        provider.claims = {"sub": "ana", "tenant": firm.tenant}
        names = {"ISSUER": provider.url, "AUDIENCE": "privity", "CLIENT_ID": "page"}
        names |= {"USER_CLAIM": "sub", "TENANT_CLAIM": "tenant"}
        with stack.process("oidc", "serve", variables={f"PRIVITY_OIDC_{k}": v for k, v in names.items()}) as (
            url,
            _,
        ):
            page.goto(f"{url}/?code=planted&state=planted")
            expect(page.get_by_role("alert")).to_contain_text("not started here")
            assert_accessible(page)
            page.get_by_role("button", name="Sign in").click()
            expect(ask(page, "Which law governs the Quenby NDA?")).to_contain_text("Bavaria")


def test_signing_in_is_no_disclosure(page, firm):
    sign_in(page, firm, "ana")
    assert firm.call("GET", "/v1/audit/disclosures")["disclosures"] == []


def test_changed_words_are_marked_and_lead_to_what_changed_them(page, firm):
    firm.publish({"lease": lease(), "first": FIRST})
    sign_in(page, firm, "ana")
    for question in ("Which law governs the Quenby NDA?", "What is the rent under the lease?"):
        turn = ask(page, question)
        expect(turn).to_contain_text("judged by the documents that you may read")
    expect(page.locator(".validity")).to_have_count(1)
    expect(turn.locator(".validity")).to_contain_text("Amended by DEED OF VARIATION")
    turn.locator(".validity").get_by_role("button").click()
    expect(page.locator("mark")).to_contain_text("£91,500")
    expect(page.locator("#reader")).to_contain_text("amends DEED OF LEASE")
    assert_accessible(page)


def test_a_quotation_runs_in_its_own_direction_and_history_is_named_as_such(page, firm):
    hebrew = "השוכר ישלם את דמי השכירות בתוך 45 ימים."
    firm.publish({"hebrew.txt": hebrew, "mill.eml": email("Re: Mill", "Noted.", "The deposit is £9,000.")})
    sign_in(page, firm, "ana")
    turn = ask(page, "מתי ישלם השוכר את דמי השכירות?")
    for words in (turn.locator("h2"), turn.get_by_text(hebrew).last):
        expect(words).to_have_css("direction", "rtl")
    source = ask(page, "How much is the deposit for the mill?").locator(".source").first
    expect(source).to_contain_text("quoting Ilsabet Crowmarsh, 9 March 2026")
