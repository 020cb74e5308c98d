"""The gate, the pre-filter and the audit all agree with an independent reading of the rule."""

from dataclasses import asdict
from itertools import product
from unittest.mock import patch

import pytest
from hypothesis import given, settings

from processors.access.holds import holds_on
from processors.access.prefilter import access_fields
from processors.audit.questions import AccessQuestion, WhoQuestion, WhyQuestion
from schemas.model.conditions import AllOf, Among, AnyOf, ContainsAny, NotAmong
from tests.support.histories import DOCUMENTS, TENANTS, USERS, Oracle, histories, second
from tests.support.views import folding

# The log never names the last one.
PEOPLE = (*USERS, "stranger")
seeded = settings(max_examples=120, deadline=None, derandomize=True, database=None)


def holds(condition, row):
    match condition:
        case AllOf(parts):
            return all(holds(part, row) for part in parts)
        case AnyOf(parts):
            return any(holds(part, row) for part in parts)
        case ContainsAny(field, values):
            return bool(set(row[field]) & set(values))
        case Among(field, values):
            return row[field] in values
        case NotAmong(field, values):
            return row[field] not in values


def played(log, history):
    """Yields each event's oracles, once it is folded."""
    oracles, provisioned = {tenant: Oracle() for tenant in TENANTS}, {}
    for number, event in enumerate(history):
        key = event["tenant"], event.get("scim_id")
        if event["op"] == "provision":
            event = event | {"offset": provisioned.get(key)}
        log.send(event, second(2 * number))
        applied = oracles[event["tenant"]].apply(event)
        assert applied == (log.view.folded(number, number)[0].status == "applied")
        if applied and event["op"].endswith("provision"):
            provisioned[key] = number if event["op"] == "provision" else None
        yield oracles


def admitted(oracles, time):
    return {(t, u, d) for t, u, d in product(TENANTS, PEOPLE, DOCUMENTS) if oracles[t].reads(u, d, time)}


@pytest.mark.parametrize("longest_list", [1, 64])
@seeded
@given(histories(("lists", "until", "directory")))
def test_the_gate_and_the_prefilter_admit_exactly_what_the_oracle_does(longest_list, history):
    with (
        folding() as log,
        patch("processors.access.following.target_lists.MAX_LISTED", longest_list),
        patch("processors.access.prefilter.MAX_LISTED", longest_list),
    ):
        rows = {}
        for oracles in played(log, history):
            before, rows = (
                rows,
                {
                    (tenant, name): asdict(access_fields(tenant, name, standing))
                    for tenant in TENANTS
                    for name, standing in log.view.permissions_of(tenant, DOCUMENTS, log.now).items()
                },
            )
            assert {each for each in before if before[each] != rows[each]} <= log.view.changed_documents(
                log.now, log.now
            )
            truth = admitted(oracles, time := second(2 * log.now + log.now % 2))
            for tenant, user in product(TENANTS, PEOPLE):
                clearance = log.clearance(user, tenant, time)
                expected = {(t, d) for t, u, d in truth if (t, u) == (tenant, user)}
                assert log.gate.admitted(clearance, rows).keys() == expected
                assert {
                    address for address, row in rows.items() if holds(clearance.prefilter, row)
                } == expected


@seeded
@given(histories(("lists", "until", "directory")))
def test_the_audit_agrees_with_the_oracle_at_every_past_offset_and_second_and_over_periods(history):
    with folding() as log:
        truths = [
            admitted(oracles, second(2 * log.now + later))
            for oracles in played(log, history)
            for later in (0, 1)
        ]
        # An even second is asked for by its event's offset, and an odd one by its time.
        periods = [(at, at) for at in range(len(truths)) if at % 4 != 3]
        periods += [(at, min(at + 9, len(truths) - 1)) for at in (0, 7, 14)]
        for tenant, (first, last) in product(TENANTS, periods):
            inquiry = log.inquiry(tenant)
            start, end = (second(at) if at % 2 else str(at // 2) for at in (first, last))
            when = {"at": end} if first == last else {"from": start, "to": end}
            truth = {(u, d) for state in truths[first : last + 1] for t, u, d in state if t == tenant}
            for document in DOCUMENTS:
                who = inquiry.who(WhoQuestion(document=document, **when))
                assert who.everyone == (("stranger", document) in truth)
                readers = [user for user in USERS if (user, document) in truth]
                assert who.users == [
                    user for user in readers if user in named(log, history, tenant, last // 2)
                ]
            for user in PEOPLE:
                readable = [document for document in DOCUMENTS if (user, document) in truth]
                assert inquiry.access(AccessQuestion(user=user, **when)).documents == readable
                for document in DOCUMENTS:
                    why = inquiry.why(WhyQuestion(user=user, document=document, **when))
                    assert why.allowed == (document in readable)
                    assert all(event.offset <= last // 2 for event in why.because)
                    assert why.because or why.verdict == "not allowed"


def named(log, history, tenant, last):
    return {
        name.removeprefix("user:")
        for event, folded in zip(history, log.view.folded(0, last), strict=False)
        for name in (folded.target, *event["principals"])
        if event["tenant"] == tenant and folded.status == "applied"
    }


@seeded
@given(histories(("holds",)))
def test_a_document_is_held_exactly_when_the_oracle_says_now_and_at_any_moment_since(history):
    with folding() as log:
        truths = [
            {(t, d): oracles[t].held_by(d) for t, d in product(TENANTS, DOCUMENTS)}
            for oracles in played(log, history)
        ]
        for (at, truth), (tenant, document) in product(enumerate(truths), product(TENANTS, DOCUMENTS)):
            found = holds_on(log.view, tenant, [document], at)
            assert {(hold.resource, hold.case) for hold in found} == truth[tenant, document]
            since = holds_on(log.view, tenant, [document], log.now, first=at)
            ever = set().union(*(later[tenant, document] for later in truths[at:]))
            assert ever <= {(hold.resource, hold.case) for hold in since}
