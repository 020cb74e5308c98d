"""A document and a query that say the same get the same terms."""

import pytest

from infra.elasticsearch.analyzer import analyse


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Terminated obligations", "terminating obligation"),
        ("the Tenant’s", "THE tenant"),
        ("Société Générale, Ørsted, Łódź, Straße", "societe generale orsted lodz strasse"),
        ("cafe\u0301 con\u00adfiden\u00adtial ﬁnal Acme™", "café confidential final acme"),
        ("ＮＤＡ１ ｶﾀｶﾅ", "nda1 カタカナ"),
        ("$250,000¹ a month²³ for 1½ years, 90 m²", "$250,000 1 a month 23 for 1 1/2 years, 90 m2"),
        ("שָׁלוֹם", "שלום"),
        ("العَقـد بالإيجار ٣٠", "عقد ايجار 30"),
        ("non-disclosure", "non disclosure"),
    ],
)
def test_spellings_of_one_text_meet(one, other):
    assert analyse(one) == analyse(other) != ""


def test_numbers_and_abbreviations_stay_whole_and_stop_words_stay_apart_from_stems():
    assert analyse("£4,200,000 under 8.1(a), U.K.") == "4,200,000 under 8.1 A u.k"
    assert analyse("will willing") == "WILL will"


def test_text_without_spaces_is_found_by_pairs_of_characters():
    assert analyse("個人情報") in analyse("この法律は、個人情報の取扱いを定める。")
    assert len(analyse("個人情報").split()) == 3 and len(analyse("अनुबंध").split()) == 1


def test_a_query_is_cut_at_its_limit():
    assert analyse("word " * 500, 200).split() == ["word"] * 200
