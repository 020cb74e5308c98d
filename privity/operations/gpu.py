"""Checks the models on a GPU against their results on the CPU, and times both."""

import time
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from infra.models.embedder import Embedder
from infra.models.reranker import Reranker
from infra.models.source import Device, ModelSource
from infra.settings import Settings

_SAMPLES = Path(__file__).parents[1] / "demo" / "documents"
_QUESTION = "How much is the break fee, and when must it be paid?"
_CANDIDATES, _ROUNDS = 50, 5
# The CPU's int8 is the coarser of the two, and stays well within these of fp32.
_LEAST_COSINE, _MOST_LOGIT_GAP = 0.98, 0.75


class Speed(BaseModel):
    chunks_a_second: float
    milliseconds_to_rerank_50: float


class Comparison(BaseModel):
    agrees: bool
    least_cosine: float
    widest_logit_gap: float
    gpu: Speed
    cpu: Speed


def compare_devices(settings: Settings) -> Comparison:
    documents = [path.read_text("utf-8") for path in sorted(_SAMPLES.glob("*/*"))]
    texts = [text[at : at + 900] for text in documents for at in range(0, len(text), 450)][:_CANDIDATES]
    vectors, logits, speeds = [], [], []
    devices: tuple[Device, ...] = ("cuda", "cpu")
    for each in devices:
        embedder = Embedder(ModelSource(settings.embedder, settings.cache), each)
        reranker = Reranker(ModelSource(settings.reranker, settings.cache), each)
        vectors.append(embedder.embed_passages(texts))
        logits.append(np.array(reranker.score(_QUESTION, texts)))
        began = time.perf_counter()
        embedder.embed_passages(texts * _ROUNDS)
        embedded = time.perf_counter()
        for _ in range(_ROUNDS):
            reranker.score(_QUESTION, texts)
        speeds.append(
            Speed(
                chunks_a_second=round(len(texts) * _ROUNDS / (embedded - began)),
                milliseconds_to_rerank_50=round((time.perf_counter() - embedded) / _ROUNDS * 1000, 1),
            )
        )
    cosine = float((vectors[0] * vectors[1]).sum(axis=1).min())
    gap = float(np.abs(logits[0] - logits[1]).max())
    agrees = cosine >= _LEAST_COSINE and gap <= _MOST_LOGIT_GAP
    return Comparison(agrees=agrees, least_cosine=cosine, widest_logit_gap=gap, gpu=speeds[0], cpu=speeds[1])
