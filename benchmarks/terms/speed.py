"""Times lists, the register and its export over many generated contracts, of which one in twenty is amended.

python -m benchmarks.terms.speed [--contracts 10000] [--publish]

They go in the tenant `generated-N`. Each time is the first run's, and then the median of five more.
"""

import argparse
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from statistics import median

from benchmarks.support import corpus
from benchmarks.support.provisions import WRITTEN
from infra.settings import load_settings
from privity.client import connect

_LAWS = ("New York", "Delaware", "England and Wales", "Victoria", "Singapore", "Ontario")
_QUESTIONS = (
    "Which contracts restrict assignment?",
    "Which contracts have a change of control clause?",
    "Which contracts expire in 2029?",
    "How many contracts have no liability cap?",
    "Which contracts are governed by Delaware law and renew automatically?",
    "How many contracts do we have?",
    "Which contracts mention escrow?",
)


def contracts(count: int) -> Iterator[tuple[str, str]]:
    chance = random.Random(7)
    lines = [line.split("|") for line in (WRITTEN / "clauses/main.txt").read_text().splitlines()]
    for number in range(count):
        name = "".join(chance.choice("bdfgklmnprstv") + chance.choice("aeiou") for _ in range(4)).title()
        day, parties = f"1 March {chance.randint(2019, 2026)}", f"Harbour Freight Ltd and {name} Trading Ltd"
        clauses = [
            f"This Agreement starts on {day} and continues for {chance.randint(2, 9)} years.",
            *[
                "It renews automatically for successive one-year terms unless either party gives 60 days' notice."
            ]
            * (number % 3 == 0),
            *["Neither party may assign this Agreement without the other's written consent."]
            * (number % 4 > 0),
            *(words.strip() for _, _, words in chance.sample(lines, 5)),
            f"This Agreement is governed by the laws of {chance.choice(_LAWS)}.",
        ]
        body = "\n\n".join(f"{at}. {each}" for at, each in enumerate(clauses, 1))
        yield (
            f"{number}.txt",
            f"SUPPLY AGREEMENT\n\nThis Agreement is made on {day} between {parties}.\n\n{body}",
        )
        if number % 20 == 0:
            opening = (
                f"This Amendment is made on 1 June 2026 between {parties}, and amends their Supply Agreement"
            )
            change = "1. The term of the Agreement is extended to 30 June 2029.\n\n2. All other terms are unchanged."
            yield f"{number}a.txt", f"AMENDMENT NO. 1\n\n{opening} dated {day}.\n\n{change}"


def timed(title: str, action: Callable[[], object]) -> None:
    seconds = list[float]()
    for _ in range(6):
        began, outcome = time.perf_counter(), action()
        seconds.append(time.perf_counter() - began)
    print(f"{title} ({outcome}): first {seconds[0]:.2f} s, then {median(seconds[1:]):.2f} s", flush=True)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--contracts", type=int, default=10_000)
    options.add_argument("--publish", action="store_true")
    given = options.parse_args()
    tenant = f"generated-{given.contracts}"
    if given.publish:
        with corpus.administrator(tenant) as client:
            corpus.publish(client, dict(contracts(given.contracts)))
        corpus.settle()
    with connect(load_settings(), tenant, user="ana") as client:
        for question in _QUESTIONS:
            timed(question, lambda asked=question: len(client.ask(asked)["documents"]))
        page = {"sort": "current_term_ends", "limit": 200}
        timed("a page of the register", lambda: client.register(**page)["total"])
        call = {"name": "register", "arguments": {"sort": "expires"}}
        over_mcp = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        accepted = {"Accept": "application/json, text/event-stream"}
        timed(
            "a page through MCP",
            lambda: len(client.http.post("/mcp", headers=accepted, json=over_mcp).raise_for_status().content),
        )
        for each in ("csv", "xlsx"):
            timed(f"the whole as {each}", lambda e=each: len(client.export_register(format=e).content))
    command = [sys.executable, "-m", "privity", "register", "--tenant", tenant, "--as", "ana"]
    timed("the whole, printed by the command", lambda: subprocess.check_output(command).count(b"\n"))


if __name__ == "__main__":
    main()
