"""Fits the two models that tell which term a question asks about, and writes them into the source tree.

python -m training.asking
"""

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.support.provisions import WRITTEN
from infra.models.embedder import Embedder
from infra.models.source import DEFAULT_EMBEDDER, ModelSource
from infra.settings import load_settings
from processors.text.terms.sentences import Sentence
from query_api.query.parse import asked_terms
from training.tagging import Matrix


def written_questions() -> list[tuple[str, str]]:
    """Returns each with its term. A sign after that says whether a yes means that the contract has the term."""
    lines = (
        line for path in sorted(WRITTEN.glob("questions/*.txt")) for line in path.read_text().splitlines()
    )
    return [(name.strip(), words.strip()) for name, _, words in (line.partition("|") for line in lines)]


def fit(questions: list[tuple[str, str]], embedder: Embedder) -> asked_terms.TermModel:
    names = [name.rstrip("+-") for name, _ in questions]
    subjects = [asked_terms.subject_of(words) for _, words in questions]
    matrix = Matrix([Sentence(each) for each in subjects], np.ones(len(subjects)), 1)
    by_words = LogisticRegression(C=500, max_iter=500).fit(matrix.rows, names)
    by_meaning = LogisticRegression(C=30, max_iter=500).fit(embedder.embed_passages(subjects), names)
    fits = zip(by_words.classes_.tolist(), zip(by_words.coef_, by_words.intercept_, strict=True), strict=True)
    weights = np.vstack([by_meaning.coef_.T, by_meaning.intercept_])
    return asked_terms.TermModel(matrix.model(dict(fits)), weights, DEFAULT_EMBEDDER)


def main() -> None:
    model = fit(written_questions(), Embedder(ModelSource(DEFAULT_EMBEDDER, load_settings().cache), "cpu"))
    model.by_words.save(asked_terms.BY_WORDS)
    np.savez(asked_terms.BY_MEANING, weights=model.by_meaning.astype(np.float16), embedder=model.embedder)


if __name__ == "__main__":
    main()
