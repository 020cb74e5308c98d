"""Publishes 2,000 changes to a stack of its own while every process is killed, 32 times in all.

python -m benchmarks.chaos
"""

import random
import tempfile
import time
from pathlib import Path

from infra.local.stack import SERVERS
from tests.support import chaos
from tests.support.deployment import Deployment

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        deployment, began = Deployment(Path(home), {}), time.monotonic()
        deployment.run("up")
        try:
            firm, events = deployment.firm(), list(chaos.history(seed=3, size=2000))
            victims = random.Random(3).sample([*chaos.PROGRAMS, *SERVERS] * 4, 32)
            chaos.run(firm, deployment, events, victims)
            print(f"{len(events):,} events, {len(victims)} kills, {time.monotonic() - began:.0f} s")
            print("differences from a calm run:", chaos.differences(firm, events))
        finally:
            deployment.local.down()
