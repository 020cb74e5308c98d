"""Puts labelled questions to the API, and averages the measures."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import fmean
from typing import TypedDict

from privity.client import Client, Json
from privity.client.types import Citation, Shown
from privity.evaluation.labels import LabelledQuestion
from privity.evaluation.metrics import ranking, recall_within, touches
from schemas.errors import PrivityError, UnavailableError

Scores = dict[str, float]

_RESULTS = 25


class SearchOptions(TypedDict, total=False):
    alpha: float | None
    rerank: bool
    interpret: bool


@dataclass(frozen=True)
class EvaluationOptions:
    k: int = 10
    budget: int = 4000
    search: bool = True
    ask: bool = True
    options: SearchOptions = field(default_factory=lambda: SearchOptions())


class DocumentTexts:
    """Fetches the documents that citations point into."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._text = lru_cache(32)(self._fetch)

    def span(self, place: Citation | Shown) -> str:
        return self._text(place["tenant"], place["document"], place["version"])[place["start"] : place["end"]]

    def current(self, document: str) -> str:
        return self._text(None, document, None)

    def _fetch(self, tenant: str | None, document: str, version: int | None) -> str:
        try:
            return self._client.document(document, tenant=tenant, version=version)["text"]
        except UnavailableError:
            raise
        except PrivityError as error:
            raise PrivityError(
                f"{document}: {error} Check --prefix, and that the asker (--as) may read it."
            ) from None


def evaluate(
    client: Client,
    labelled: Sequence[LabelledQuestion],
    trial: EvaluationOptions,
    advance: Callable[[int], None],
) -> Json:
    measured: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    texts = DocumentTexts(client)
    # By document, so that each text is fetched once.
    for each in sorted(labelled, key=lambda each: each.about or ""):
        for name, value in _measures(client, texts, each, trial):
            measured[each.subset][name].append(value)
        advance(1)
    subsets = {name: _averaged(measured[name]) for name in sorted(measured)}
    names = dict.fromkeys(name for scores in subsets.values() for name in scores)
    mean = {name: fmean(scores[name] for scores in subsets.values() if name in scores) for name in names}
    return {"questions": len(labelled), "subsets": subsets, "mean": mean}


def _measures(
    client: Client, texts: DocumentTexts, each: LabelledQuestion, trial: EvaluationOptions
) -> Iterator[tuple[str, float]]:
    if trial.search and each.answerable:
        found = client.search(each.question, k=min(max(_RESULTS, 2 * trial.k), 100), **trial.options)
        results = found["results"]
        if each.about and each.spans:
            yield f"recall@{trial.budget}ch", recall_within(results, each.about, each.spans, trial.budget)
        yield from ranking(results, each.documents, trial.k).items()
        yield from (("real citations", texts.span(result) == result["text"]) for result in results[:3])
        yield "degraded", bool(found["degraded"])
    if trial.ask:
        reply = client.ask(each.question)
        cited, is_sure = reply["citations"], reply["status"] == "answered"
        yield ("answered", is_sure) if each.answerable else ("abstained", not is_sure)
        yield "refused" if each.answerable else "not found", not cited
        if cited and each.answerable:
            yield "cites the label", any(touches(citation, each.documents, each.spans) for citation in cited)
        yield from (("real citations", texts.span(citation) == citation["text"]) for citation in cited)
        yield "degraded", bool(reply["degraded"])


def _averaged(measured: dict[str, list[float]]) -> Scores:
    scores = {name: fmean(values) for name, values in measured.items()}
    if "answered" in scores and "abstained" in scores:
        scores["balanced accuracy"] = (scores["answered"] + scores["abstained"]) / 2
    return scores
