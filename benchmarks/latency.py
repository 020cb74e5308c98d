"""Latency under load, on a stack that holds the data set of FOLDER.

python -m benchmarks.latency FOLDER
"""

import json
import sys
from pathlib import Path
from statistics import fmean

import httpx
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.support.corpus import labels
from benchmarks.support.timing import load, percentiles, reader, summary, timed
from privity.evaluation.metrics import ranking


def step_seconds(url: str) -> dict[str, float]:
    samples = (
        s
        for family in text_string_to_metric_families(httpx.get(f"{url}/metrics").text)
        for s in family.samples
    )
    return {each.labels["step"]: each.value for each in samples if each.name == "privity_step_seconds_sum"}


def searching(folder: Path) -> None:
    bodies = [{"query": each.question} for each in labels(folder, 75)]
    load("/v1/search", [each | {"rerank": False} for each in bodies], 20, 10)
    print(
        "search without reranking, 10 a second:",
        summary(load("/v1/search", [each | {"rerank": False} for each in bodies], 10, 60)),
    )
    with reader() as client:
        before = step_seconds(client.url)
        times = [timed(lambda each=each: client.search(**each)) for each in bodies[:150]]
        shares = {
            name: (spent - before.get(name, 0)) / sum(times)
            for name, spent in step_seconds(client.url).items()
        }
    print(
        "default search, one at a time:",
        percentiles(times),
        {name: f"{share:.1%}" for name, share in shares.items()},
    )
    with reader() as client:
        asks = [timed(lambda each=each: client.ask(each["query"])) for each in bodies[:150]]
    print("an ask, one at a time:", percentiles(asks))
    with reader(cached=True) as client:
        for path, method in (("/v1/search", client.search), ("/v1/ask", client.ask)):
            some = [each["query"] for each in bodies[:20]]
            assert all(method(each) and method(each)["cached"] for each in some)
            print(
                f"a cache hit of {path}:",
                percentiles([timed(lambda e=e, m=method: m(e)) for e in some * 15]),
            )


def peak(folder: Path, rate: int = 50, seconds: int = 120) -> None:
    asked = labels(folder, rate * seconds)
    load("/v1/ask", [{"question": each.question} for each in asked], 20, 10)
    replies = load(
        "/v1/ask", [{"question": each.question, "stream": True, "k": 12} for each in asked], rate, seconds
    )
    print(
        f"{rate} asks a second:",
        summary(replies),
        "; first sentence",
        percentiles([each.first for each in replies]),
    )
    done = [
        (json.loads(r.body.rpartition(b"\ndata: ")[2]), asked[n % len(asked)])
        for n, r in enumerate(replies)
        if r.status == 200
    ]
    recall = fmean(ranking(reply["passages"], each.documents, 10)["recall@10"] for reply, each in done)
    print(
        f"their recall@10 {recall:.3f}; without vectors {fmean('vectors' in r['degraded'] for r, _ in done):.0%}"
    )


if __name__ == "__main__":
    given = Path(sys.argv[1])
    (peak if (given / "passages.jsonl").exists() else searching)(given)
