"""Makes harder questions out of the contracts set's own."""

import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from privity.evaluation.labels import LabelledQuestion
from processors.text.language.words import words_of

_LINES = Path(__file__).with_name("rewordings.tsv").read_text().splitlines()
_REWORDINGS = dict(line.split("\t") for line in _LINES if not line.startswith("#"))
_SUFFIX = re.compile(
    r"(?i),?\s+(?:inc|llc|ltd|limited|corp|corporation|co|company|l\.?p|s\.?a|plc|incorporated)\b.*"
)
_FORMS = (
    "{topic} under the {name} {kind}?",
    "in our {kind} with {name}, {topic}?",
    "{name} {kind} - {topic}",
)
_KINDS = {"contractnli": "NDA", "maud": "deal", "privacy_qa": "privacy policy"}

# Model-written, by a model that had seen neither the product nor its training questions.
OFF_TOPIC = Path(__file__).with_name("off_topic.txt").read_text().splitlines()


@dataclass(frozen=True)
class Parts:
    """A question of the set, which first names its document and then asks."""

    labelled: LabelledQuestion
    naming: str
    topic: str

    @classmethod
    def of(cls, labelled: LabelledQuestion) -> "Parts":
        naming, _, topic = labelled.question.rpartition("; ")
        return cls(labelled, naming.removeprefix("Consider "), topic)

    @property
    def names(self) -> list[str]:
        if quoted := re.findall(r'"([^"]+)"', self.naming):
            return [_SUFFIX.sub("", name.split(":")[0]) for name in reversed(quoted)]
        owner = re.match(r"(?:the )?(.+?)'s? ", self.naming) if " between " not in self.naming else None
        listed = [owner[1]] if owner else re.split(r" and |, ", self.naming.partition(" between ")[2])
        return [short for name in listed if len(short := _SUFFIX.sub("", f" {name}").strip()) > 1]

    @property
    def typed_topic(self) -> str:
        return next((typed for sign, typed in _REWORDINGS.items() if sign in self.topic), self.topic).rstrip(
            "?"
        )

    def typed(self, name: str, rng: random.Random) -> str:
        title = re.search(r"(?i)([\w-]+ )?(?:agreement|contract)", self.naming)
        kind = _KINDS.get(self.labelled.subset) or (
            title[0].lower().removeprefix("the ") if title else "contract"
        )
        question = rng.choice(_FORMS).format(topic=self.typed_topic, name=name, kind=kind)
        return question.lower() if rng.random() < 0.5 else question


def as_people_type(
    labelled: list[LabelledQuestion], texts: Mapping[str, str]
) -> Iterator[tuple[LabelledQuestion, str]]:
    """Those whose document has one of its names in its own text, each with a rewording by that one name."""
    rng = random.Random(0)
    for each in labelled:
        if names := names_in(each, texts):
            yield each, Parts.of(each).typed(names[0], rng)


def names_in(labelled: LabelledQuestion, texts: Mapping[str, str]) -> list[str]:
    """The question's names that its document's text has."""
    return [name for name in Parts.of(labelled).names if mentions(texts[labelled.about], name)]


def mentions(text: str, name: str) -> bool:
    return _spoken(name) in _spoken(text)


@cache
def _spoken(text: str) -> str:
    return f" {' '.join(words_of(text))} "
