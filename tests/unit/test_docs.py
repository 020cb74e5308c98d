"""The manual agrees with the code."""

import re
from pathlib import Path

import pytest

from infra.settings import Settings, env_var
from tests.support.reference import reference

ROOT = Path(__file__).parents[2]


def test_the_reference_is_current():
    assert (ROOT / "docs/reference.md").read_text() == reference(), "Run `make reference`."


@pytest.mark.parametrize(
    "page",
    [
        ROOT / "README.md",
        ROOT / "CHANGELOG.md",
        ROOT / "CONTRIBUTING.md",
        *sorted((ROOT / "docs").glob("*.md")),
    ],
    ids=lambda page: page.name,
)
def test_every_link_and_setting_exists(page):
    text = page.read_text()
    assert [
        link for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text) if not (page.parent / link).exists()
    ] == []
    assert set(re.findall(r"PRIVITY_[A-Z_]*[A-Z]\b", text)) <= set(map(env_var, Settings.model_fields))
