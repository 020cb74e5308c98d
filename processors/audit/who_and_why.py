"""Answers who could read a document, why, and what a user could read."""

import heapq
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from itertools import chain, groupby, islice

from more_itertools import chunked

from infra.background import paced
from processors.access.view import View
from processors.audit.access_history import (
    AccessHistory,
    Principals,
    ResourceHistory,
    periods_of,
    readable_periods,
)
from processors.audit.explanation import verdict_at
from processors.audit.findings import Access, Span, Who, Why
from processors.audit.periods import (
    ALWAYS,
    NEVER,
    Periods,
    difference,
    intersection,
    offset_of,
    time_after_event,
)
from processors.audit.permission_log import PermissionLog
from processors.audit.questions import AccessQuestion, WhoQuestion, WhyQuestion
from schemas.names import EVERYONE
from schemas.times import as_time

_DOCUMENTS_A_READ = 500


class AccessAudit:
    def __init__(self, view: View, tenant: str, now: int) -> None:
        self.log = PermissionLog(view, tenant, now)
        self._history = AccessHistory(view, tenant, now, self.log.last_by)
        self._span = cache(self._span_of)

    def who(self, question: WhoQuestion) -> Who:
        history, (first, last) = self._history, self.log.moments(question)
        document, matters = self._with_matters(question.document)
        listed = {
            name
            for resource in (document, *matters.values())
            for kind in ("allow", "deny", "restriction")
            for name in resource.lists.get(kind, ())
        }
        holders, bars, outages = history.holders(listed), history.bars(), periods_of(history.outages)

        @cache
        def spans(held: tuple[tuple[str, Periods], ...], barred: Periods) -> list[Span]:
            principals = dict(held) | {EVERYONE: ALWAYS}
            return self._spans(_periods(document, matters, principals, barred + outages), first, last)

        # Nobody is a member of anything under the name `everyone`, so it stands for a user the log never named.
        names = [EVERYONE, *(name for name in history.users(last) if EVERYONE in listed or name in holders)]
        readers = {
            name: found
            for name in paced(names)
            if (found := spans(tuple(holders.get(name, {}).items()), periods_of(bars.get(name, ()))))
        }
        users = [name.removeprefix("user:") for name in readers if name != EVERYONE]
        return Who(
            users=users,
            everyone=EVERYONE in readers,
            spans=readers,
            offset=offset_of(last),
            known=bool(document.facts),
        )

    def access(self, question: AccessQuestion) -> Access:
        page = dict(islice(self._readable(question), question.limit + 1))
        more = page.popitem()[0] if len(page) > question.limit else None
        return Access(documents=list(page), spans=list(page.values()), next=more)

    def why(self, question: WhyQuestion) -> Why:
        """Explains one moment. Of a period, that is the first with access, or else its end."""
        history, user, (first, last) = self._history, f"user:{question.user}", self.log.moments(question)
        principals, bars = history.principals(user), history.bars(user).get(user, []) + history.outages
        document, matters = self._with_matters(question.document, principals)
        held = [each for each in _periods(document, matters, principals, periods_of(bars)) if each[0] <= last]
        at = next((max(since, first) for since, until in held if until > first), last)
        facts = [fact for resource in (document, *matters.values()) for fact in resource.facts]
        verdict, grounds = verdict_at(at, user, facts, bars, history.groups_of)
        offsets = []
        if verdict != "allowed" and held:
            end, memberships = held[-1][1], chain(*map(history.groups_of, principals))
            if time_after_event(end):
                grounds += (fact for fact in chain(facts, memberships) if fact.until == end)
            else:
                offsets.append(offset_of(end))
        because = self.log.events(chain(offsets, *map(history.origins, grounds)))
        return Why.model_validate(
            {"allowed": verdict == "allowed", "verdict": verdict, "because": because, "offset": offset_of(at)}
        )

    def _readable(self, question: AccessQuestion) -> Iterator[tuple[str, list[Span]]]:
        """Yields the documents in order. Only those that a list or a matter offers to the user are looked at."""
        history, user, (first, last) = self._history, f"user:{question.user}", self.log.moments(question)
        principals, bars = (
            history.principals(user),
            periods_of(history.bars(user).get(user, []) + history.outages),
        )
        unbarred = difference(((first, last + 1),), bars)
        held = [name for name, periods in principals.items() if intersection(periods, unbarred)]
        of_matters: dict[str, tuple[Periods, Periods]] = {}

        def judge(matters: set[str]) -> None:
            for name, matter in paced(history.resources(matters - of_matters.keys(), principals).items()):
                of_matters[name] = matter.verdicts(principals)

        judge(set(chain(*history.listing("allow", held, first, last, "matter:"))))
        open_matters = [
            name.removeprefix("matter:")
            for name, (allowed, barred) in paced(of_matters.items())
            if intersection(difference(allowed, barred), unbarred)
        ]
        start = f"document:{question.cursor or ''}"
        offered = heapq.merge(
            *history.listing("allow", held, first, last, start),
            *history.listing("matter", open_matters, first, last, start),
        )
        targets = (target for target, _ in groupby(offered) if target.startswith("document:"))
        for some in chunked(targets, _DOCUMENTS_A_READ):
            documents = history.resources(some, principals)
            judge({matter for document in documents.values() for matter in document.matters})
            for target, document in paced(documents.items()):
                if found := self._spans(
                    readable_periods(document, principals, of_matters, bars), first, last
                ):
                    yield target.removeprefix("document:"), found

    def _with_matters(
        self, name: str, only: Principals | None = None
    ) -> tuple[ResourceHistory, dict[str, ResourceHistory]]:
        (document,) = self._history.resources([f"document:{name}"], only).values()
        return document, self._history.resources(document.matters, only)

    def _spans(self, periods: Periods, first: int, last: int) -> list[Span]:
        return [
            self._span(since, until) for since, until in paced(periods) if since <= last and until > first
        ]

    def _span_of(self, since: int, until: int) -> Span:
        (first, start), (end, end_time) = (
            self._edge(since),
            (None, None) if until == NEVER else self._edge(until),
        )
        return Span(
            since=first,
            since_time=start,
            until=end if until <= self.log.present else None,
            until_time=end_time,
        )

    def _edge(self, at: int) -> tuple[int, datetime]:
        offset, time = offset_of(at), time_after_event(at)
        return (offset + 1, as_time(time)) if time else (offset, self.log.time_of(offset))


def _periods(
    document: ResourceHistory, matters: dict[str, ResourceHistory], principals: Principals, bars: Periods
) -> Periods:
    of_matters = {name: matter.verdicts(principals) for name, matter in matters.items()}
    return readable_periods(document, principals, of_matters, bars)
