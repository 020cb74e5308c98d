"""Keeps a suspended user from using their roles.

A leaver's token may last for hours, in which they could undo their leaving, read the audit or purge.
"""

import asyncio
import contextlib

from processors.access.gate import BarrierLike
from processors.access.view import View
from query_api.errors import MissingRoleError
from schemas.errors import UnavailableError
from schemas.model.access import OPERATOR, Asker

_BARRIER_SECONDS = 1


def refuse_suspended(view: View, asker: Asker) -> None:
    """Spares the local stack's operator, who can always reinstate someone."""
    if OPERATOR not in asker.roles and view.is_suspended(asker.tenant, asker.principal):
        raise MissingRoleError(f"{asker.principal} is suspended, and can use no role.")


async def refuse_suspended_promptly(barrier: BarrierLike, asker: Asker) -> None:
    """Goes by what the view has if it lags or fails, since that must not hold up a revocation."""
    with contextlib.suppress(TimeoutError, UnavailableError):
        async with asyncio.timeout(_BARRIER_SECONDS):
            await barrier.cross([asker.tenant])
    with contextlib.suppress(UnavailableError):
        refuse_suspended(barrier.view, asker)
