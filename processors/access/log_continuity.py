"""Tells whether the permission log still holds what was once read from it.

A restored topic keeps its id and soon regains its length, so only its content tells the two histories apart.
"""

import asyncio
import hashlib
import time
from dataclasses import dataclass

from topics.admin import Admin
from topics.declarations import PERMISSION_CHANGES
from topics.reader import MissingRecordsError, Reader, Record

_MISMATCH_SECONDS = 1


@dataclass(frozen=True)
class Bookmark:
    """Says how far the log was read, and the last record on the way.

    The log only grows, and the broker stamps each record, so the same record at the same offset vouches for all
    before it.
    """

    position: int = 0
    last: Record | None = None

    def seal(self) -> bytes:
        return hashlib.sha256(repr((self.position, self.last and self.last.content)).encode()).digest()


class LogContinuity:
    def __init__(self, admin: Admin) -> None:
        self._admin, self._reading = admin, asyncio.Lock()
        self._verdict: tuple[object, bool, float] = (None, False, 0)

    async def holds(self, bookmark: Bookmark) -> bool:
        """Returns whether the log has the bookmark's record, and no other up to its position."""
        return not bookmark.position or await asyncio.to_thread(self._read, bookmark)

    async def still_holds(self, bookmark: Bookmark) -> bool:
        """Does the same in one round trip, by the record's time. It reads the log only if that leaves doubt."""
        if not bookmark.position:
            return True
        last = bookmark.last
        stamp = last.time if last else 0
        at, after = await asyncio.gather(
            *(self._admin.first_since(PERMISSION_CHANGES, 0, moment) for moment in (stamp, stamp + 1))
        )
        # Whatever was written since a restore has a later time. A transaction's marker has one too.
        if last and at and at.time == stamp and (after is None or after.offset >= bookmark.position):
            return True
        async with self._reading:
            question, verdict, expires = self._verdict
            if question != (bookmark, at, after) or time.monotonic() > expires:
                verdict = await self.holds(bookmark)
                expires = float("inf") if verdict else time.monotonic() + _MISMATCH_SECONDS
                self._verdict = ((bookmark, at, after), verdict, expires)
            return verdict

    def _read(self, bookmark: Bookmark) -> bool:
        last = bookmark.last
        try:
            with Reader(self._admin.cluster, PERMISSION_CHANGES, 0, last.offset if last else 0) as reader:
                records = reader.until(bookmark.position)
                if last and ((first := next(records, None)) is None or first.content != last.content):
                    return False
                return next(records, None) is None and reader.position >= bookmark.position
        except MissingRecordsError:
            return False
