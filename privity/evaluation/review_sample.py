"""Draws a sample of real questions and their answers, for people to judge."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import cast

from more_itertools import interleave_longest, take

from privity.client.types import Shown
from privity.evaluation.scoring import DocumentTexts
from processors.audit.findings import Disclosure, Row
from schemas.errors import PrivityError, UnavailableError

COLUMNS = ("stratum", "time", "user", "question", "documents", "quoted", "right? (yes or no)", "comment")


def stratified(disclosures: Sequence[Disclosure], size: int, seed: int) -> list[tuple[str, Disclosure]]:
    """Takes from each kind in turn, so that the rare kinds are not drowned by the common one."""
    requests: dict[str, Disclosure] = {}
    for each in disclosures:
        # A streamed answer has a record for each sentence.
        shown = requests[each.request_id].shown if each.request_id in requests else []
        requests[each.request_id] = each.model_copy(update={"shown": [*shown, *each.shown]})
    doubted = {(each.user, each.question) for each in requests.values() if each.route == "marked wrong"}
    strata = defaultdict(list)
    for each in requests.values():
        if each.route == "ask":
            documents = len({shown.document for shown in each.shown})
            name = ("not found", "one document", "several documents")[min(documents, 2)]
            name = "marked wrong" if (each.user, each.question) in doubted else name
            strata[name].append((name, each))
    piles = [random.Random(seed).sample(some, len(some)) for _, some in sorted(strata.items())]
    return sorted(take(size, interleave_longest(*piles)), key=lambda pair: pair[0])


def rows(sample: Sequence[tuple[str, Disclosure]], texts: DocumentTexts) -> Iterator[Row]:
    """Yields the table's rows. The quoted text comes through the gate, as the reviewer."""
    for stratum, each in sample:
        try:
            quoted = "\n\n".join(texts.span(cast(Shown, shown.model_dump())) for shown in each.shown)
        except UnavailableError:
            raise
        except PrivityError:
            quoted = "(You may not read it, or it has changed since.)"
        documents = ", ".join(dict.fromkeys(shown.document for shown in each.shown))
        yield stratum, each.time, each.user, each.question, documents, quoted, None, None
