"""Tunes the default embedder or cross-encoder, and writes its adapter into the source tree.

python -m training.tuning embedder|reranker DATA
"""

import argparse
import random
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from more_itertools import chunked, interleave, map_reduce, take, unique_everseen
from rich.progress import track
from torch.nn import functional

from infra.models.source import BASE_EMBEDDER, BASE_RERANKER, DEFAULT_EMBEDDER, DEFAULT_RERANKER, adapter_of
from query_api.query.rank.statements import spelt_out, split_statements
from training.encoder import Encoder
from training.examples import Example, all_examples, overlap

_SHARPNESS, _WARM_UP_STEPS = 25, 30
_RIVALS_KEPT = 10


def tune_embedder(examples: Sequence[Example], rng: random.Random, epochs: int = 3) -> Encoder:
    """Teaches it to put each question nearer to its passage than to the others of its batch."""
    encoder, answerable = Encoder(BASE_EMBEDDER), [each for each in examples if each.answers]
    rivals = _rivals(answerable, encoder)

    def loss(batch: Sequence[Example]) -> torch.Tensor:
        by_answer = {(each.pool, each.answers[0]): each for each in batch}
        hard = [(each.pool, rng.choice(rivals[each][:4])) for each in by_answer.values() if rivals[each]]
        passages = list(dict.fromkeys([*by_answer, *hard]))
        vectors = encoder.embed([pool.embedded[at] for pool, at in passages])
        scores = encoder.embed([each.question for each in batch]) @ vectors.T * _SHARPNESS
        # Another contract's clause, or a second passage that answers too, is not a wrong answer.
        spared = [
            [pool is not each.pool or at in each.answers[1:] for pool, at in passages] for each in batch
        ]
        right = [passages.index((each.pool, each.answers[0])) for each in batch]
        return functional.cross_entropy(scores.masked_fill(torch.tensor(spared), -1e4), torch.tensor(right))

    batches = []
    for epoch in range(epochs):
        some = _epoch(answerable, epoch, epochs, rng)
        by_answer = map_reduce(some, lambda each: (each.pool, each.answers[0]))
        by_pool = map_reduce(by_answer.values(), lambda group: group[0].pool)
        ordered = [each for groups in by_pool.values() for group in groups for each in group]
        batches += _shuffled(list(chunked(ordered, 48)), rng)
    _descend(list(encoder.adapter.values()), batches, loss, 1e-3)
    return encoder


def tune_reranker(examples: Sequence[Example], rng: random.Random, epochs: int = 2) -> Encoder:
    """Teaches it to score the answer above its rivals, and above zero, and all else below zero."""
    encoder = Encoder(BASE_RERANKER)
    rivals = _rivals(examples, Encoder(BASE_EMBEDDER))
    # The published model's logits are too wide and too low for that. The ranker needs neither value.
    scale, shift = torch.tensor(0.5, requires_grad=True), torch.tensor(2.0, requires_grad=True)

    def loss(batch: Sequence[Example]) -> torch.Tensor:
        groups = [_texts(each, rivals[each], rng) for each in batch]
        pairs = [(each.question, text) for each, group in zip(batch, groups, strict=True) for text in group]
        total = torch.zeros(())
        for each, logits in zip(
            batch, (encoder.score(pairs) * scale + shift).split(list(map(len, groups))), strict=True
        ):
            wrong = logits[bool(each.answers) :].logsumexp(0)
            if each.answers:
                total += functional.softplus(wrong - logits[0]) + 0.5 * functional.softplus(-logits[0])
            total += (0.25 if each.answers else 1) * functional.softplus(wrong)
        return total / len(batch)

    usable = [each for each in examples if rivals[each]]
    batches = [batch for epoch in range(epochs) for batch in chunked(_epoch(usable, epoch, epochs, rng), 12)]
    _descend([*encoder.adapter.values(), scale, shift], batches, loss, 1e-3)
    return encoder


def _rivals(examples: Sequence[Example], embedder: Encoder) -> dict[Example, list[int]]:
    """Returns each question's wrong passages that retrieval would find first, by meaning and by words in turn."""
    found = {}
    for pool, some in map_reduce(examples, lambda each: each.pool).items():
        rankings = [[np.argsort(-pool.by_words(each.question))[:40] for each in some]]
        if pool.is_estate:
            with torch.no_grad():
                scores = embedder.embed([each.question for each in some]) @ embedder.embed(pool.embedded).T
            rankings.insert(0, np.argsort(-scores.numpy()))
        for each, *orders in zip(some, *rankings, strict=True):
            wrong = (int(at) for at in unique_everseen(interleave(*orders)) if at not in each.answers)
            found[each] = take(_RIVALS_KEPT, wrong)
    return found


def _texts(example: Example, rivals: list[int], rng: random.Random) -> list[str]:
    """Returns the answer, if there is one, and then wrong texts. They are whole passages, or else statements."""
    count = 3 if example.pool.is_estate else 2
    chosen = sorted(range(len(rivals)), key=lambda rank: (rank + 1) * rng.random())[:count]
    passages = [example.pool.passages[at] for at in (*example.answers[:1], *(rivals[n] for n in chosen))]
    if rng.random() < 0.5 or (example.answers and not example.spans):
        return [each.captioned() for each in passages]

    def labelled(span: tuple[int, int]) -> int:
        return overlap(*(passages[0].chunk.start + each for each in span), example.spans)

    spans = [split_statements(each.chunk) for each in passages]
    statements = [(each, rng.choice(some)) for each, some in zip(passages, spans, strict=True)]
    if example.answers:
        statements[0] = passages[0], max(spans[0], key=labelled)
        if beside := [span for span in spans[0] if not labelled(span)]:
            statements.append((passages[0], rng.choice(beside)))
    return [each.captioned(spelt_out(each.chunk, span)) for each, span in statements]


def _descend(parameters: list[torch.Tensor], batches: list, loss: Callable, rate: float) -> None:
    optimiser = torch.optim.AdamW(parameters, rate)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / len(batches))
    )
    for batch in track(batches, "Tuning"):
        loss(batch).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()


def _epoch(examples: Sequence[Example], epoch: int, epochs: int, rng: random.Random) -> list[Example]:
    """Uses each question of the public sets in one epoch only, as they are there just to prevent forgetting."""
    return _shuffled(
        [each for at, each in enumerate(examples) if each.pool.is_estate or at % epochs == epoch], rng
    )


def _shuffled(items: list, rng: random.Random) -> list:
    return rng.sample(items, len(items))


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model", choices=["embedder", "reranker"])
    options.add_argument("data", type=Path, help="the folder of the unpacked contracts and regulations")
    given, seeded = options.parse_args(), random.Random(0)
    torch.manual_seed(0)
    tune, name = {
        "embedder": (tune_embedder, DEFAULT_EMBEDDER),
        "reranker": (tune_reranker, DEFAULT_RERANKER),
    }[given.model]
    tune(all_examples(given.data, seeded), seeded).save(adapter_of(name))
