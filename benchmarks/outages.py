"""How long a search takes while each server is paused, on a local stack that holds some documents.

python -m benchmarks.outages
"""

import time

import psutil

from benchmarks.support.timing import reader, wait_for
from infra.local.stack import LocalStack
from infra.settings import load_settings
from tests.support.deployment import suspended

if __name__ == "__main__":
    settings = load_settings()
    processes = LocalStack(settings.home, settings.cache).processes()
    with reader() as client:

        def search() -> tuple[int, object, float]:
            began = time.perf_counter()
            reply = client.http.post("/v1/search", json={"query": "governing law"})
            return reply.status_code, reply.json().get("degraded"), round(time.perf_counter() - began, 2)

        for name in ("vectors", "lexical", "kafka"):
            wait_for(lambda: search()[:2] == (200, []))
            with suspended(psutil.Process(processes[name])):
                print(f"{name} paused (status, degraded, seconds):", search(), search())
