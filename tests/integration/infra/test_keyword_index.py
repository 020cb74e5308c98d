"""The keyword index's shortcuts change no result."""

import random

from privity.operations.rebuild.generations import wanted_generation
from processors.indexing.index_format import BM25
from schemas.events.documents import Revision
from schemas.model.access import AccessFields
from schemas.model.conditions import ContainsAny
from schemas.model.index import (
    CardWords,
    KeywordWeights,
    LabelledRevision,
    Manifest,
    QueryTerms,
    Searchable,
    StoredChunk,
)
from schemas.model.terms import Entry


def test_optional_phrases_beside_a_filter_score_as_in_an_exhaustive_search(namespace):
    rng, words = random.Random(0), [f"w{n}" for n in range(40)]

    def some(count):
        return " ".join(rng.choices(words, [1 / n for n in range(1, 41)], k=count))

    def document(number):
        manifest = Manifest(revision=Revision("north", str(number), 1, 1), chunks=2)
        chunks = [StoredChunk(text=some(rng.randint(3, 30)), start=0, end=1) for _ in range(2)]
        return (
            LabelledRevision(manifest, AccessFields(allow=(rng.randrange(30),))),
            Searchable(CardWords(*[[]] * 6, True), Entry(*[False] * len(Entry._fields)), {}, chunks),
        )

    async def differing(connections):
        stores, generation = connections.stores, await wanted_generation(namespace.settings, None)
        await stores.create(generation, 1, 1, BM25)
        keywords, found = stores.of(generation).keywords, []
        await keywords.add([document(number) for number in range(4000)])
        search = keywords._elastic.search
        for _ in range(100):
            terms = QueryTerms(
                text := some(3),
                text,
                text,
                KeywordWeights(0.3, 0.15, 0.3, 0.4),
                synonyms=tuple(some(2) for _ in range(4)),
            )
            where, scores = ContainsAny("allow", rng.sample(range(30), rng.choice([1, 3, 10]))), []
            for exhaustive in (False, True):
                keywords._elastic.search = lambda index, body, every=exhaustive: search(
                    index, body | {"track_total_hits": every}
                )
                scores.append([round(hit.score, 3) for hit in await keywords.search(terms, where, 20)])
            found += [terms] if scores[0] != scores[1] or not scores[0] else []
        return found

    assert namespace.operate(differing) == []
