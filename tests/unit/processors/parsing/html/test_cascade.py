import pytest

from processors.parsing.errors import ParseError
from processors.parsing.html import cascade
from tests.unit.processors.parsing.html.markup import read_page

CLAUSE = "No vessel may anchor in the channel between dusk and dawn."


@pytest.mark.parametrize(
    ("sheet", "attributes", "is_shown"),
    [
        (".a{display:none} .a{display:block}", "", True),
        ("#b{display:block} p.a{display:none}", "", True),
        ("#b, .c{display:none} p.a{display:block}", "", False),
        (".a{display:none!important} #b{display:block}", 'style="display:block"', False),
        ("#b{display:none}", 'style="display:block"', True),
        ("p{display:block}", "hidden", True),
        (".A{display:none}", "", True),
        (".a::before{display:none} .a:hover{display:none} .a:odd(){display:none}", "", True),
        ('.a{content:"}display:none{"} /* .a{display:none} */', "", True),
        ("@media screen{.a{display:none}}", "", False),
        ("@media not print{.a{display:none}}", "", False),
        ("@media print, (max-width:40em){.a{display:none}}", "", True),
        (".a{display:none} @media only screen and (min-width:768px){.a{display:block}}", "", True),
        ("@media (600px <= width < 2000px){.a{display:none}}", "", False),
        ("@media (prefers-color-scheme:dark){.a{display:none}}", "", True),
        ("p{display:block} @layer base{#b{display:none}}", "", True),
        ("div{visibility:hidden}", "", False),
        ("div{visibility:hidden} .a{visibility:visible}", "", True),
        (".a{position:absolute;left:-9999px}", "", False),
        ("div{font-size:0} .a{font-size:12px}", "", True),
        ("div{max-height:0;overflow:hidden}", "", False),
    ],
)
def test_the_cascade_decides_what_is_shown_and_the_rest_is_counted(sheet, attributes, is_shown):
    parsed = read_page(
        f"<!doctype html><style>{sheet}</style><div><p class=a id=b {attributes}>Two words</div>"
    )
    assert (parsed.text, parsed.left_out.hidden) == (("Two words", 0) if is_shown else ("", 2))


@pytest.mark.parametrize(
    "markup",
    [
        "<style>body{display:none}</style><p>%s",
        "<html class=no-js><style>.no-js p{display:none}</style><p>%s",
        "<button aria-controls=s1></button><div id=s1 hidden>%s</div>",
        "<style>.tab-pane{display:none}</style><div class=tab-pane>%s</div>",
        "<script src=app.js></script><div hidden>Please wait</div><main hidden><div hidden>%s</div></main>",
        "<script>start.style.opacity = 1</script><div style='opacity:0'>%s</div>",
    ],
)
def test_a_body_that_a_click_or_a_script_would_show_is_read(markup):
    assert read_page(markup % CLAUSE + "<h1>Byelaws</h1>").text == f"{CLAUSE}\n\nByelaws"


@pytest.mark.parametrize(
    "markup",
    [
        "<div hidden>%s<script type=application/ld+json>a b</script><nav>c</nav></div>",
        "<script src=app.js></script><a href=#m></a><div id=m class=modal hidden>%s</div>",
        f"<script src=app.js></script><p>{'Shown. ' * 9}<div hidden>%s</div>",
    ],
)
def test_other_hidden_words_stay_hidden(markup):
    parsed = read_page(markup % CLAUSE)
    assert "vessel" not in parsed.text
    assert parsed.left_out.hidden == len(CLAUSE.split())


def test_rules_that_would_take_too_long_to_match_are_refused(monkeypatch):
    monkeypatch.setattr(cascade, "_MAX_TRIES", 10_000)
    with pytest.raises(ParseError, match="too many style rules"):
        read_page(f"<style>{'p{color:red}' * 50}</style>{'<p>a' * 50}")
