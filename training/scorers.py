"""Fits one of the ranker's scorers, to put the right items of each list first or to give the odds of an outcome."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch.nn import functional

from query_api.query.rank.weights import Scorer, Signs, as_matrix

_STEPS, _STARTS = 150, 4


def fit_order(lists: Sequence[tuple[Signs, Sequence[bool]]], units: int, decay: float) -> Scorer:
    """Takes each list's signs, and which of its items are right. One with none right teaches nothing."""
    lists = [each for each in lists if any(each[1])]
    right = torch.nn.utils.rnn.pad_sequence([torch.tensor(each[1]) for each in lists], batch_first=True)
    present = torch.arange(right.shape[1]) < torch.tensor([len(each[1]) for each in lists])[:, None]

    def loss(scores: torch.Tensor) -> torch.Tensor:
        table = torch.full(right.shape, -1e4).masked_scatter(present, scores)
        return (table.logsumexp(1) - table.masked_fill(~right, -1e4).logsumexp(1)).mean()

    return _fit([each[0] for each in lists], loss, units, decay)


def fit_odds(outcomes: Sequence[tuple[Signs, bool, float]], units: int, decay: float) -> Scorer:
    happened, weights = (torch.tensor([float(each[at]) for each in outcomes]) for at in (1, 2))

    def loss(scores: torch.Tensor) -> torch.Tensor:
        return functional.binary_cross_entropy_with_logits(scores, happened, weights / weights.mean())

    return _fit([each[0] for each in outcomes], loss, units, decay)


def _fit(
    signs: Sequence[Signs], loss: Callable[[torch.Tensor], torch.Tensor], units: int, decay: float
) -> Scorer:
    names = list(signs[0])
    values = np.concatenate([as_matrix(each, names) for each in signs])
    # The floor keeps a rare sign from being blown up, and so from escaping the decay.
    mean, spread = values.mean(0), values.std(0).clip(0.1)
    scaled = torch.tensor((values - mean) / spread, dtype=torch.float32)
    # Hidden units settle differently from each start, so the scorer is the mean of several fits.
    fits = [_fit_once(scaled, loss, units, decay, seed) for seed in range(_STARTS if units else 1)]
    # The first column is the plain sum, which is averaged. The others are the units, which are all kept.
    inner, biases = (
        np.concatenate([np.mean([each[..., :1] for each in part], 0), *(each[..., 1:] for each in part)], -1)
        for part in list(zip(*fits, strict=True))[:2]
    )
    weights = inner / spread[:, None]
    return Scorer(
        weights=dict(zip(names, weights.round(4).tolist(), strict=True)),
        biases=(biases - mean @ weights).round(4).tolist(),
        units=(np.concatenate([each[2] for each in fits]) / len(fits)).round(4).tolist(),
    )


def _fit_once(
    scaled: torch.Tensor, loss: Callable[[torch.Tensor], torch.Tensor], units: int, decay: float, seed: int
) -> list[np.ndarray]:
    """Returns the signs' weights, the biases and the units' weights."""
    torch.manual_seed(seed)
    inner, biases, outer = (
        0.1 * torch.randn(size) for size in ((scaled.shape[1], 1 + units), (1 + units,), (units,))
    )
    optimiser = torch.optim.LBFGS(
        [each.requires_grad_() for each in (inner, biases, outer)],
        max_iter=_STEPS,
        line_search_fn="strong_wolfe",
    )

    def step() -> torch.Tensor:
        optimiser.zero_grad()
        mixed = scaled @ inner + biases
        total = loss(mixed[:, 0] + mixed[:, 1:].tanh() @ outer) + decay * (
            inner.square().sum() + outer.square().sum()
        )
        total.backward()
        return total

    optimiser.step(step)
    return [each.detach().double().numpy() for each in (inner, biases, outer)]
