"""A crash, a pause or a second worker changes no final state."""

import random
import signal
from contextlib import ExitStack

from infra.local.stack import SERVERS
from tests.support import chaos


def test_killing_every_process_once_ends_in_the_state_of_a_calm_run(namespace, breakable_servers):
    namespace.run("up")
    firm, events = namespace.firm(), list(chaos.history(seed=1, size=200))
    chaos.run(firm, breakable_servers, events, random.Random(1).sample([*chaos.PROGRAMS, *SERVERS], 8))
    assert chaos.differences(firm, events) == []


def test_second_workers_share_the_load_and_may_leave_or_wake_from_a_long_pause(namespace):
    namespace.run("up")
    firm, events, stages = namespace.firm(), list(chaos.history(seed=2, size=240)), chaos.PROGRAMS[:4]
    first = namespace.local.processes()
    with ExitStack() as running:
        others = [running.enter_context(namespace.process(f"{s}-2", "worker", s))[1] for s in stages]
        chaos.run(firm, None, events[:80], [])
        for stage, word in (("chunker", "chunked"), ("embedder", "embedded"), ("indexer", "indexed")):
            assert all(f'"{word}"' in namespace.local.log(name).read_text() for name in (stage, f"{stage}-2"))
        # They stop in the middle of this work, and it can settle only once they have lost their partitions.
        for route, event in events[80:120]:
            firm.call("POST", f"/v1/{route}", json={"events": [event]})
        for other in others:
            other.send_signal(signal.SIGSTOP)
        chaos.run(firm, None, events[120:160], [])
        for other in others:
            other.send_signal(signal.SIGCONT)
        chaos.run(firm, None, events[160:200], [])
        for other in others:
            other.terminate()
        chaos.run(firm, None, events[200:], [])
        assert [other.wait(120) for other in others] == [0] * len(others)
    assert namespace.local.processes() == first
    assert chaos.differences(firm, events) == []
