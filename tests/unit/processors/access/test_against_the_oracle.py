"""The gate, the pre-filter and the audit all agree with an independent reading of the rule."""

from dataclasses import asdict
from itertools import product
from unittest.mock import patch

import pytest
from hypothesis import given, settings

from processors.access.prefilter import access_fields
from processors.audit.questions import AccessQuestion, WhoQuestion, WhyQuestion
from schemas.model.conditions import AllOf, Among, AnyOf, ContainsAny, NotAmong
from tests.support.histories import DOCUMENTS, TENANTS, USERS, Oracle, histories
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
    """After each event, the (tenant, user, document) that the oracle admits."""
    oracles = {tenant: Oracle() for tenant in TENANTS}
    for event in history:
        log.send(event)
        oracles[event["tenant"]].apply(event)
        yield {(t, u, d) for t, u, d in product(TENANTS, PEOPLE, DOCUMENTS) if oracles[t].reads(u, d)}


@pytest.mark.parametrize("longest_list", [1, 64])
@seeded
@given(histories())
def test_the_gate_and_the_prefilter_admit_exactly_what_the_oracle_does(longest_list, history):
    with (
        folding() as log,
        patch("processors.access.following.target_lists.MAX_LISTED", longest_list),
        patch("processors.access.prefilter.MAX_LISTED", longest_list),
    ):
        for truth in played(log, history):
            rows = {
                (tenant, name): asdict(access_fields(tenant, name, standing))
                for tenant in TENANTS
                for name, standing in log.view.permissions_of(tenant, DOCUMENTS, log.now).items()
            }
            for tenant, user in product(TENANTS, PEOPLE):
                clearance = log.clearance(user, tenant)
                expected = {(t, d) for t, u, d in truth if (t, u) == (tenant, user)}
                assert log.gate.admitted(clearance, rows).keys() == expected
                assert {
                    address for address, row in rows.items() if holds(clearance.prefilter, row)
                } == expected


@seeded
@given(histories())
def test_the_audit_agrees_with_the_oracle_at_every_past_offset_and_over_periods(history):
    with folding() as log:
        truths = list(played(log, history))
        periods = [(at, at) for at in range(len(truths))] + [(at, min(at + 5, log.now)) for at in (0, 3, 7)]
        for tenant, (first, last) in product(TENANTS, periods):
            inquiry = log.inquiry(tenant)
            when = {"at": str(last)} if first == last else {"from": str(first), "to": str(last)}
            truth = {(u, d) for state in truths[first : last + 1] for t, u, d in state if t == tenant}
            named = {
                name.removeprefix("user:")
                for event in history[: last + 1]
                for name in (event["target"], *event["principals"])
                if event["tenant"] == tenant
            }
            for document in DOCUMENTS:
                who = inquiry.who(WhoQuestion(document=document, **when))
                assert who.everyone == (("stranger", document) in truth)
                assert who.users == [user for user in USERS if (user, document) in truth and user in named]
            for user in PEOPLE:
                readable = [document for document in DOCUMENTS if (user, document) in truth]
                assert inquiry.access(AccessQuestion(user=user, **when)).documents == readable
                for document in DOCUMENTS:
                    why = inquiry.why(WhyQuestion(user=user, document=document, **when))
                    assert why.allowed == (document in readable)
                    assert all(event.offset <= last for event in why.because)
                    assert why.because or why.verdict == "not allowed"
