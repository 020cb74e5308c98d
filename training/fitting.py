"""Fits the ranker and its confidence to gathered cases, and writes the weights into the source tree.

python -m training.fitting CASES... [--leave-out ESTATE... --into FOLDER]

With --leave-out it also fits once without each of those estates, and writes FOLDER/ESTATE.json.
"""

import argparse
import asyncio
import json
import pickle
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from infra.models.reranker import Reranker
from infra.models.source import ModelSource
from infra.settings import load_settings
from privity.evaluation.estates import shows
from processors.text.language.spans import Span
from query_api.candidates import Candidate
from query_api.query.rank import weights as shipped
from query_api.query.rank.findings import Statement, confidence_signs, read_statements, to_quote
from query_api.query.rank.ranker import CPU_DEPTH, Ranker
from query_api.query.rank.signs import Measures
from query_api.query.rank.weights import Scorer, Weights
from training.gathering import Case
from training.scorers import fit_odds, fit_order

_PUBLIC, _PUBLIC_WORTH = ("contracts", "regulations"), 0.4
# The thresholds are the loosest that give these on the estates that are fitted to.
_RIGHT_WHEN_SURE, _INVENTED, _REFUSED = 0.88, 0.1, 0.01


@dataclass
class RememberingCrossEncoder:
    model: Reranker
    known: dict[tuple[str, str], float] = field(default_factory=dict)

    async def logits(self, question: str, texts: Sequence[str], _: object) -> list[float]:
        new = [text for text in texts if (question, text) not in self.known]
        self.known |= zip(((question, text) for text in new), self.model.score(question, new), strict=True)
        return [self.known[question, text] for text in texts]


async def fit(cases: Sequence[tuple[Case, Measures]], cross_encoder: RememberingCrossEncoder) -> Weights:
    """Fits each scorer on what those before it hand on, by running the product's own ranker."""
    ranker = Ranker(cross_encoder, CPU_DEPTH, Weights.model_construct())

    def having(**scorer: Scorer) -> Ranker:
        return replace(ranker, weights=ranker.weights.model_copy(update=scorer))

    right = {
        case: [_holds(case, each, _whole(each)) for each in measures.retrieved.candidates]
        for case, measures in cases
    }
    ranker = having(shortlist=fit_order([(m.of_passages, right[case]) for case, m in cases], 8, 0.002))

    lists = []
    for case, measures in (each for each in cases if each[0].answers):
        places, logits = await ranker.read(measures, ranker.first_shares(measures), set())
        lists.append((measures.of_read(places, logits), [right[case][at] for at in places]))
    ranker = having(passages=fit_order(lists, 8, 0.003))

    rankings = {case: await ranker.rank(measures, set()) for case, measures in cases}
    read = {case: await read_statements(ranker, ranking, set()) for case, ranking in rankings.items()}
    lists = [
        (signs, [_holds(case, each.passage, each.span) for each in statements])
        for case, (statements, signs) in read.items()
        if any(case.answers.values())
    ]
    ranker = having(statements=fit_order(lists, 0, 0.002))

    quoted = {case: to_quote(ranker, ranking, *read[case]) for case, ranking in rankings.items()}
    outcomes = {
        case: (
            confidence_signs(rankings[case], some),
            is_shown(case, some),
            _PUBLIC_WORTH if case.origin in _PUBLIC else 1,
        )
        for case, some in quoted.items()
    }
    ranker = having(confidence=fit_odds(list(outcomes.values()), 0, 0.015))
    # A hidden document's question may well have an answer in another, so it teaches nothing here.
    known = {case: each for case, each in outcomes.items() if case.kind != "hidden"}
    hopes = [(signs, bool(case.answers), worth) for case, (signs, _, worth) in known.items()]
    weights = having(hope=fit_odds(hopes, 0, 0.005)).weights
    scored = [
        (weights.confidence.probability(signs), weights.hope.probability(signs), shown, bool(case.answers))
        for case, (signs, shown, _) in known.items()
        if case.origin not in _PUBLIC and case.kind != "off-topic"
    ]
    return Weights(**dict(weights), **_thresholds(*map(np.array, zip(*scored, strict=True))))


def is_shown(case: Case, statements: Sequence[Statement]) -> bool:
    if case.origin in _PUBLIC:
        return any(_holds(case, each.passage, each.span) for each in statements)
    cited = [
        each.passage.cite(*(each.passage.chunk.start + at for at in each.span)).model_dump()
        for each in statements
    ]
    return any(shows(cited, *answer) for answer in case.answers.items())


def _holds(case: Case, passage: Candidate, span: Span) -> bool:
    """Returns whether half of the span is labelled, or it has half of a label."""
    if (labelled := case.answers.get(passage.document.revision.document)) is None:
        return False
    first, last = (passage.chunk.start + at for at in span)
    return not labelled or any(
        2 * (min(last, end) - max(first, start)) >= min(end - start, last - first) for start, end in labelled
    )


def _whole(passage: Candidate) -> Span:
    return 0, len(passage.chunk.text)


def _thresholds(
    confidence: np.ndarray, hope: np.ndarray, shown: np.ndarray, answerable: np.ndarray
) -> dict[str, float]:
    sure = next(
        each
        for each in np.sort(confidence)
        if shown[confidence >= each].mean() >= _RIGHT_WHEN_SURE
        and (confidence[~answerable] >= each).mean() <= _INVENTED
    )
    return {"sure": round(sure, 3), "hopeless": round(np.quantile(hope[answerable], _REFUSED), 3)}


def read_cases(paths: Sequence[Path]) -> list[tuple[Case, Measures]]:
    """Leaves out a question in parts, since its label is for only one of them."""
    cases = (case for path in paths for case in pickle.loads(path.read_bytes()))
    return [
        (each, Measures(each.retrieved[0]))
        for each in cases
        if len(each.retrieved) == 1 and each.retrieved[0].candidates
    ]


def write(weights: Weights, path: Path) -> None:
    indented = json.dumps(weights.model_dump(), indent=1)
    path.write_text(re.sub(r"\[[^\]]*\]", lambda match: json.dumps(json.loads(match[0])), indented) + "\n")


async def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("cases", type=Path, nargs="+")
    options.add_argument("--leave-out", nargs="+", default=[])
    options.add_argument("--into", type=Path, default=Path())
    given, settings = options.parse_args(), load_settings()
    cases = read_cases(given.cases)
    cross_encoder = RememberingCrossEncoder(
        Reranker(ModelSource(settings.reranker, settings.cache), settings.device)
    )
    write(await fit(cases, cross_encoder), Path(shipped.__file__).with_suffix(".json"))
    for name in given.leave_out:
        write(
            await fit([each for each in cases if each[0].origin != name], cross_encoder),
            given.into / f"{name}.json",
        )


if __name__ == "__main__":
    asyncio.run(main())
