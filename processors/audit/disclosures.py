"""Reads from the query log who was actually shown what."""

import heapq
import re
from collections.abc import Mapping
from contextlib import ExitStack
from datetime import datetime
from operator import attrgetter

from infra.background import paced
from processors.audit.findings import Disclosure, Disclosures
from processors.audit.questions import DisclosuresQuestion
from schemas.errors import InvalidRequestError
from schemas.events.internal import UNRECORDED, QueryRecord
from schemas.times import as_time, milliseconds, parse_moment
from topics.admin import Admin
from topics.cluster import Cluster
from topics.declarations import QUERY_LOG
from topics.encoding import UnreadableMessageError
from topics.reader import Reader, Record

_CURSOR = re.compile(r"\d{1,18}(?:-\d{1,18})*")


async def unread_offsets(admin: Admin, question: DisclosuresQuestion) -> dict[int, range]:
    """Returns the offsets of each partition that are still to be read."""
    ends, starts = await admin.ends(QUERY_LOG), await admin.starts(QUERY_LOG)
    if question.start and isinstance(start := parse_moment(question.start), datetime):
        starts = ends | await admin.offsets_at(QUERY_LOG, max(milliseconds(start), 0))
    if question.end and isinstance(end := parse_moment(question.end, whole_day=True), datetime):
        ends |= await admin.offsets_at(QUERY_LOG, max(milliseconds(end) + 1, 0))
    if question.cursor:
        if not _CURSOR.fullmatch(question.cursor):
            raise InvalidRequestError("cursor is not the `next` of an earlier page.")
        starts |= dict(enumerate(map(int, question.cursor.split("-"))))
    return {partition: range(starts[partition], ends[partition]) for partition in sorted(ends)}


def read_page(
    cluster: Cluster, unread: Mapping[int, range], tenant: str, question: DisclosuresQuestion
) -> Disclosures:
    found = Disclosures(disclosures=[], unreadable=[], next=None)
    positions = {partition: offsets.start for partition, offsets in unread.items()}
    with ExitStack() as readers:
        partitions = [
            readers.enter_context(Reader(cluster, QUERY_LOG, partition, offsets.start)).until(offsets.stop)
            for partition, offsets in unread.items()
            if offsets
        ]
        # Avro holds a name as plain bytes, so a record without it need not be decoded.
        name = (question.document or question.user or tenant).encode()
        for record in paced(heapq.merge(*partitions, key=attrgetter("time"))):
            if record.value and name not in record.value and QUERY_LOG.codec.body_start(record.value):
                positions[record.partition] = record.offset + 1
                continue
            try:
                disclosure = _asked_for(record, QUERY_LOG.codec.decode(record.value), tenant, question)
            except UnreadableMessageError:
                found.unreadable.append(f"{record.partition}:{record.offset}")
                disclosure = None
            if disclosure and len(found.disclosures) == question.limit:
                found.next = "-".join(map(str, positions.values()))
                break
            found.disclosures += filter(None, [disclosure])
            positions[record.partition] = record.offset + 1
    return found


def _asked_for(
    record: Record, query: QueryRecord, tenant: str, question: DisclosuresQuestion
) -> Disclosure | None:
    shown = [each for each in query.shown if question.document in (None, each.document)]
    if query.tenant != tenant or question.user not in (None, query.user) or (question.document and not shown):
        return None
    # An offset bounds the permissions that a request ran under.
    start, end = (parse_moment(text) if text else None for text in (question.start, question.end))
    offset = query.permissions_offset
    if (isinstance(start, int) and offset < start) or (isinstance(end, int) and offset > end):
        return None
    return Disclosure(
        **query.model_dump(include={"user", "route", "request_id", "permissions_offset"}),
        time=as_time(record.time),
        question=query.question if question.questions else None,
        shown=[
            each.model_copy(update={"revision": UNRECORDED}) if each.end and not each.revision else each
            for each in shown
        ],
    )
