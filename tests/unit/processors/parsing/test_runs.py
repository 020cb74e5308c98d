import random

import pytest

from processors.parsing.appearance.runs import Look, spell_runs
from processors.parsing.appearance.unseen import Unseen


def spelt(text):
    """Spells text whose struck runs lie between bars."""
    runs = [(part, Look.STRUCK if at % 2 else Look.PLAIN) for at, part in enumerate(text.split("|")) if part]
    return spell_runs(runs, Unseen())


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("|un|reasonable", "reasonable"),
        ("$|100 |200", "$200"),
        ("(|one| two |three|)", "(two)"),
        ("Ada, |Bo|, Cy", "Ada, Cy"),
        ("at |1| .5 points", "at .5 points"),
        ("|1.5| 2.5", "2.5"),
        ("2.5 |1.5|", "2.5"),
        ("12.50 |plus VAT|", "12.50"),
        ("2.5 |It lapses|.", None),
    ],
)
def test_words_close_up_where_struck_ones_stood(text, shown):
    assert (spelt(text) and spelt(text).strip()) == shown


def test_whichever_run_holds_the_spaces_the_kept_words_are_one_space_apart():
    chance = random.Random(1)
    for _ in range(300):
        struck = [False, *(chance.random() < 0.5 for _ in range(6))]
        runs = [("w0", Look.PLAIN)]
        for at in range(1, 7):
            look = Look.STRUCK if struck[at] else Look.PLAIN
            runs += [(" ", chance.choice([look, runs[-1][1]])), (f"w{at}", look)]
        kept = " ".join(f"w{at}" for at in range(7) if not struck[at])
        assert spell_runs([*runs, (".", Look.PLAIN)], Unseen()) == f"{kept}."
