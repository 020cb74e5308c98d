"""Keeps a token bucket for each user, so that one runaway agent cannot crowd out the others."""

import time
from collections.abc import Callable

from query_api.errors import OverloadError
from schemas.model.access import Asker


class RateLimit:
    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute, self._clock = per_minute, clock
        # When each user's bucket will be full again.
        self._full_at: dict[tuple[str, str], float] = {}

    def spend(self, asker: Asker) -> None:
        now, user = self._clock(), (asker.tenant, asker.user)
        full_at = max(self._full_at.get(user, now), now) + 60 / self._per_minute
        if (excess := full_at - now - 60) > 1e-6:
            raise OverloadError(f"You are over the limit of {self._per_minute:,} requests a minute.", excess)
        self._full_at[user] = full_at
