"""Lets long work show that it is still getting somewhere, so that a hung worker can be told from a busy one."""

import time
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass
class Heartbeat:
    """Tracks the progress of one task, and of the tasks and threads that it starts."""

    last: float = field(default_factory=time.monotonic)
    # The outage that the task is waiting out, if any.
    outage: str | None = None

    def listen(self) -> None:
        """Makes this the current task's."""
        _current.set(self)

    def silence(self) -> float:
        return time.monotonic() - self.last


_current = ContextVar[Heartbeat | None]("heartbeat", default=None)


def beat() -> None:
    if heartbeat := _current.get():
        heartbeat.last = time.monotonic()


def note_outage(cause: str | None) -> None:
    """Records that the task waits for a server. That is no hang, and a new process would only wait too."""
    if heartbeat := _current.get():
        heartbeat.last, heartbeat.outage = time.monotonic(), cause
