import pytest

from processors.parsing.appearance.unseen import is_anchor
from tests.unit.processors.parsing.html.markup import read_page

HOLDER = "<!doctype html><style>.a{position:relative} .a::%s{content:'';position:absolute;%s}</style>"
BAR = "<div style='position:absolute;background:#111;width:200px;height:18px;%s'></div>"
THREE = "<p>One line<p>Two lines<p>Three lines</p>"


@pytest.mark.parametrize(
    "markup",
    [
        HOLDER % ("before", "inset:0;background:teal") + "By <b class=a>Ada</b> alone",
        HOLDER % ("after", "top:0;left:0;width:100%;height:100%;background:#fff")
        + "By <i class=a>Ada</i> alone",
        HOLDER % ("after", "inset:-1px -2px;backdrop-filter:blur(6px)") + "By <b class=a>Ada</b> alone",
        HOLDER % ("after", "inset:0;background:#000;z-index:-1") + "By <b class=a>Ada</b> alone",
        HOLDER % ("after", "inset:0;background:#000") + "By <b class=a><input value=Ada></b> alone",
        "By <b style='position:relative'>Ada<i style='position:absolute;inset:0;background:#000'></i></b> alone",
        "By <span style='filter:blur(.3em)'><b>Ada</b></span> alone",
        "By <span style='filter:brightness(0%)'><mark>Ada</mark></span> alone",
    ],
)
def test_words_under_a_box_or_a_filter_are_covered(markup):
    parsed = read_page(markup)
    assert (parsed.text, parsed.left_out.covered) == ("By [redacted] alone", 1)


@pytest.mark.parametrize(
    ("markup", "kept"),
    [
        (f"<div style='position:relative'>{THREE}{BAR % 'top:0;left:0'}</div>", ["Two", "Three"]),
        (f"<div style='position:relative'>{THREE}{BAR % 'top:34px;left:9px'}</div>", ["One", "Three"]),
        (f"<div style='position:relative'>{THREE}{BAR % 'bottom:0'}</div>", ["One", "Two"]),
        (f"<div style='position:relative'>{THREE}{BAR % 'top:0;right:0'}</div>", ["One", "Two", "Three"]),
        (f"<!doctype html>{THREE}{BAR % 'top:50px;left:8px'}", ["One", "Three"]),
        (f"<p>One line</p>{BAR % ''}<p>Two lines<p>Three lines", ["One", "Three"]),
        (
            "<div style='position:absolute;top:90px;left:0'>One line</div>"
            f"<div style='position:absolute;top:90px;left:300px'>Two lines</div>{BAR % 'top:90px;left:290px'}",
            ["One"],
        ),
    ],
)
def test_a_bar_takes_only_the_paragraphs_that_it_may_lie_over(markup, kept):
    assert [word for word in read_page(markup).text.split() if word.istitle()] == kept


@pytest.mark.parametrize(
    ("box", "inside"),
    [
        ("left:0;right:0;bottom:0;height:2px;background:#000", "Ada"),
        ("left:0;top:0;width:1em;height:1em;background:#000", "Ada"),
        ("left:-70px;top:0;width:60px;height:20px;background:#000", "Ada"),
        ("left:0;top:0;width:40px;height:20px;background:#000", "<p style='padding:0 0 0 3em'>Ada"),
        ("top:0;left:-100%;width:100%;height:100%;background:#000", "Ada"),
        (
            "left:0;top:0;width:40px;height:20px;background:#ccc",
            "<label class=a style='padding-left:3em'>Ada",
        ),
        ("inset:0;background:rgba(0,0,0,.3)", "Ada"),
        ("inset:0;background:#000;opacity:.1", "Ada"),
        ("inset:0;background:#000;transform:scaleX(0)", "Ada"),
        ("inset:0;background:#000;content:none", "Ada"),
        ("inset:0;background:#000;display:none", "Ada"),
        ("inset:0;background:#024;z-index:-1", "<font color=white>Ada"),
        ("inset:0;background:url(sea.jpg);z-index:-1", "<font color=white>Ada"),
        ("inset:0;background:#024", "<span style='position:relative;color:#fff'>Ada"),
        ("", "<img src=sea.jpg style='position:absolute;z-index:-1'><p style='color:#fff'>Ada"),
        ("", "Ada<div hidden><div style='position:absolute;inset:0;background:#000'></div></div>"),
        ("", "Ada<div class=preloader style='position:absolute;inset:0;background:#fff'></div>"),
        ("", "<span style='filter:brightness(0);color:#fff'>Ada"),
        ("", "<p style='background:#000'><span style='filter:brightness(0) invert(1)'>Ada"),
        ("", "<span style='filter:blur(1px)'>Ada"),
    ],
)
def test_icons_underlines_tints_and_backdrops_hide_nothing(box, inside):
    parsed = read_page(f"{HOLDER % ('before', box)}<div class=a>{inside}")
    assert (parsed.text, parsed.left_out.covered) == ("Ada", 0)


def test_a_page_with_covered_words_takes_nothing_from_its_metadata():
    parsed = read_page(
        "<title>Ada's will</title><img alt=Ada><h1 title=Ada><font color=white>Ada's</font> will</h1>"
    )
    assert (parsed.title, parsed.text) == (None, "[redacted] will")


@pytest.mark.parametrize(("ink", "covered"), [("black", 2), ("white", 0)])
def test_covered_words_in_the_navigation_count_though_it_is_left_out(ink, covered):
    parsed = read_page(f"<nav style='background:#000'><nav><p style='color:{ink}'>Ada Byron</nav></nav>Will")
    assert (parsed.text, parsed.left_out.covered, parsed.left_out.hidden) == ("Will", covered, 0)


def test_only_a_signing_services_tags_are_anchors():
    tags = (
        r"\s1\ /sn1/ {{Sig_es_:signer1:signature}} [[s|0]] **signature_1** [sig|req|signer1] <<sig2>> /d1/."
    )
    words = "ada_byron [Ada] [Ada Byron] (Ada) <ada@example.com> **Ada** /Ada/ #4471 [A1] _Ada_ and/ [[Ada]] Sigrid"
    assert [tag for tag in tags.split() if not is_anchor(tag)] == []
    assert [word for word in words.split() if is_anchor(word)] == []
