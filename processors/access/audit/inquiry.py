"""Who could read a document, why, and what a user could read."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from itertools import islice

from processors.access.audit.findings import Access, Span, Who, Why
from processors.access.audit.journal import Journal
from processors.access.audit.past import Fact, Past, Person, in_force, spans, standing
from processors.access.audit.questions import AccessQuestion, WhoQuestion, WhyQuestion
from processors.access.view import View
from schemas.names import EVERYONE

# The lists that bring about each verdict.
_DECIDING = {
    "allowed": ("allow", "restricted", "restriction"),
    "closed": ("closed",),
    "denied": ("deny",),
    "restricted": ("restricted",),
    "not allowed": (),
}


class Inquiry:
    def __init__(self, view: View, tenant: str, now: int) -> None:
        self._knows = partial(view.knows, tenant)
        self.journal, self._past, self._now = Journal(view, tenant, now), Past(view, tenant), now

    def who(self, question: WhoQuestion) -> Who:
        first, last = self.journal.offsets(question)
        # Nobody is a member of anything under the name `everyone`, so it stands for a user the log never named.
        names = [EVERYONE, *self._past.possible_readers(question.document, last)]
        readers = {
            name: found
            for name in names
            if (found := self._spans(self._past.person(name), question.document, first, last))
        }
        users = [name.removeprefix("user:") for name in readers if name != EVERYONE]
        return Who(
            users=users,
            everyone=EVERYONE in readers,
            spans=readers,
            offset=last,
            known=self._knows(f"document:{question.document}", self._now),
        )

    def access(self, question: AccessQuestion) -> Access:
        first, last = self.journal.offsets(question)
        person = self._past.person(f"user:{question.user}")
        possible = self._past.possible_documents(person.ever)
        readable = (
            (document, found)
            for document in possible[bisect_left(possible, question.cursor or "") :]
            if (found := self._spans(person, document, first, last))
        )
        page = dict(islice(readable, question.limit + 1))
        more = page.popitem()[0] if len(page) > question.limit else None
        return Access(documents=list(page), spans=list(page.values()), next=more)

    def why(self, question: WhyQuestion) -> Why:
        """Over a period, explains the first moment with access, or else the period's end."""
        first, last = self.journal.offsets(question)
        person = self._past.person(f"user:{question.user}")
        history = self._past.bearing_on(question.document, person.ever)
        held = list(spans(person, history, last))
        at = next((max(since, first) for since, until in held if until is None or until > first), last)
        if bars := [bar for bar in person.bars if bar.holds(at)]:
            verdict, offsets = bars[0].kind, [bar.since for bar in bars]
        else:
            facts = in_force(history, at)
            verdict = standing(facts).refusal(person.routes(at).keys()) or "allowed"
            offsets = [fact.since for fact in _grounds(person, facts, verdict, at)]
        if verdict != "allowed" and held:
            offsets.append(held[-1][1] or 0)
        because = self.journal.events(offsets)
        return Why.model_validate(
            {"allowed": verdict == "allowed", "verdict": verdict, "because": because, "offset": at}
        )

    def _spans(self, person: Person, document: str, first: int, last: int) -> list[Span]:
        time_of = self.journal.time_of
        return [
            Span(
                since=since,
                since_time=time_of(since),
                until=until,
                until_time=time_of(until) if until else None,
            )
            for since, until in spans(person, self._past.bearing_on(document, person.ever), self._now)
            if since <= last and (until is None or until > first)
        ]


def _grounds(person: Person, facts: list[Fact], verdict: str, at: int) -> Iterator[Fact]:
    routes = person.routes(at)
    listed_on = {fact.target for fact in facts if fact.kind == "restriction" and fact.value in routes}
    for fact in facts:
        about_them = fact.kind in ("closed", "restricted") or fact.value in routes
        if (
            fact.kind in _DECIDING[verdict]
            and about_them
            and not (verdict == "restricted" and fact.target in listed_on)
        ):
            yield fact
            yield from routes.get(fact.value, ())
            if fact.target.startswith("matter:"):
                yield from (move for move in facts if move.kind == "matter")
