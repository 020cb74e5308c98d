"""How soon a change shows, on an idle stack and while 500 documents wait. It publishes to a tenant of its own.

python -m benchmarks.freshness FOLDER

The stack holds the contracts of FOLDER, which the searches during the burst go to.
"""

import sys
import time
import uuid
from pathlib import Path

from benchmarks.support.corpus import administrator, change, labels, publish, settle, texts
from benchmarks.support.timing import load, percentiles, reader, summary, timed, wait_for
from privity.cli.operation_runner import run_operation
from topics.backlog import pending_events

TEN_PAGES, TRIES = 30_000, 20


def main(folder: Path) -> None:
    tenant = uuid.uuid4().hex
    pages = [text[:TEN_PAGES] for text in texts(folder).values() if len(text) > TEN_PAGES]
    searches = [{"query": each.question} for each in labels(folder, 50)]
    with administrator(tenant) as admin, reader("ana", tenant) as ana, reader("ben", tenant) as ben:

        def shows(client, name: str) -> bool:
            only = {"documents": [name]}
            return bool(
                client.search("shall", alpha=0, rerank=False, k=1, interpret=False, filters=only)["results"]
            )

        def arrive(name: str, text: str) -> None:
            publish(admin, {name: text}, ("user:ana",))
            wait_for(lambda: shows(ana, name))

        def grant(name: str) -> None:
            change(admin, [{"op": "grant", "target": f"document:{name}", "principals": ["user:ben"]}])
            wait_for(lambda: shows(ben, name))

        def delete(name: str) -> None:
            admin.call("DELETE", f"/v1/documents/{name}")
            wait_for(lambda: not shows(ana, name))

        names = [f"new-{n}" for n in range(TRIES)]
        print(
            "ten pages, idle:",
            percentiles([timed(lambda n=n, t=t: arrive(n, t)) for n, t in zip(names, pages, strict=False)]),
        )
        settle()
        print("search, idle:", summary(load("/v1/search", searches, 2, 30)))
        began = time.monotonic()
        burst = {f"burst-{n}": pages[n % len(pages)] for n in range(TRIES, TRIES + 600)}
        publish(admin, burst, ("user:cy",))
        print("a grant, behind the burst:", percentiles([timed(lambda n=n: grant(n)) for n in names]))
        print("a delete, behind the burst:", percentiles([timed(lambda n=n: delete(n)) for n in names]))
        print("events still waiting:", run_operation(lambda connections: pending_events(connections.admin)))
        print("search, during the burst:", summary(load("/v1/search", searches, 2, 30)))
        print("events still waiting:", run_operation(lambda connections: pending_events(connections.admin)))
        admin.publish([{"document": name, "op": "purge", "reason": "Measured"} for name in burst])
        settle()
        print(f"over after {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
