"""When current permissions cannot be established, nothing is read, and there is a way back."""

import pytest

from tests.support.deployment import until
from tests.support.kafka import Outsider, delete_topic
from topics.declarations import PERMISSION_CHANGES

TEXT = "The escrow is released on completion."


def statuses(firm):
    replies = [
        firm.request("POST", "/v1/search", "ana", json={"query": "escrow"}),
        firm.request("POST", "/v1/ask", "ana", json={"question": "When is the escrow released?"}),
        firm.open("ana", "memo"),
    ]
    for reply in replies:
        assert reply.is_success or "completion" not in reply.text
        assert reply.status_code != 503 or reply.headers["retry-after"]
    return {reply.status_code for reply in replies}


@pytest.fixture
def firm(firm):
    firm.publish({"memo": TEXT, "other": TEXT})
    return firm


def test_an_open_transaction_cannot_hide_a_revocation_behind_it(firm):
    slow = Outsider(firm.deployment, transactional=True)
    slow.producer.begin_transaction()
    slow.change(firm.tenant, "revoke", "document:other", "user:ana")
    Outsider(firm.deployment).change(firm.tenant, "revoke", "document:memo", "user:ana")
    assert statuses(firm) == {503}
    slow.producer.commit_transaction(60)
    until(lambda: statuses(firm) == {200, 404})
    assert firm.found("ana", "escrow") == set()


def test_an_aborted_transaction_grants_nothing_and_blocks_nothing(firm):
    aborted = Outsider(firm.deployment, transactional=True)
    aborted.producer.begin_transaction()
    aborted.change(firm.tenant, "grant", "document:memo", "user:ben")
    aborted.producer.abort_transaction(60)
    firm.deployment.settle()
    until(lambda: statuses(firm) == {200})
    assert firm.open("ben", "memo").status_code == 404


def test_an_unreadable_event_closes_the_document_in_its_key_until_it_is_dismissed(firm):
    offset = Outsider(firm.deployment).write(PERMISSION_CHANGES, f"{firm.tenant}/document:memo", b"revoke?")
    assert firm.found("ana", "escrow") == {"other"}
    firm.change("grant", "document:memo", "user:ana")
    assert firm.open("ana", "memo").status_code == 404
    firm.run("dismiss", offset)
    firm.deployment.settle()
    assert firm.found("ana", "escrow") == {"memo", "other"}


@pytest.mark.parametrize("value", [b"leave?", None], ids=["unreadable", "tombstone"])
def test_an_unreadable_event_of_a_group_closes_its_own_tenant_alone(firm, value):
    other = firm.deployment.firm()
    other.publish({"memo": TEXT})
    offset = Outsider(firm.deployment).write(PERMISSION_CHANGES, f"{firm.tenant}/group:team", value)
    try:
        assert (statuses(firm), statuses(other)) == ({503}, {200})
        assert f"privity dismiss {offset}" in firm.open("ana", "memo").json()["detail"]
        assert "no unreadable event of yours" in other.change("dismiss", None, offset=offset)["notes"][0]
        assert statuses(firm) == {503}
        assert "refused in one tenant" in firm.deployment.run("status", code=1).stderr
    finally:
        firm.deployment.settle()
        firm.run("dlq", "dismiss", "--all")
    assert statuses(firm) == {200}


def test_an_event_that_names_no_tenant_is_dismissed_by_each_for_itself_or_by_the_operator(firm):
    other = firm.deployment.firm()
    other.publish({"memo": TEXT})
    offset = Outsider(firm.deployment).write(PERMISSION_CHANGES, None, b"leave?")
    try:
        assert (statuses(firm), statuses(other)) == ({503}, {503})
        other.run("dismiss", offset)
        assert (statuses(firm), statuses(other)) == ({503}, {200})
    finally:
        firm.deployment.run("dismiss", offset)
    firm.deployment.settle()
    assert statuses(firm) == {200}
    assert f"permission-changes:0:{offset}" not in [letter.id for letter in firm.deployment.dead_letters()]


def test_without_kafka_every_read_is_refused(firm, breakable_servers):
    with breakable_servers.paused("kafka"):
        assert statuses(firm) == {503}
    until(lambda: statuses(firm) == {200})


def test_a_recreated_permission_topic_is_refused_until_it_is_adopted(namespace):
    namespace.run("up")
    firm = namespace.firm()
    firm.publish({"memo": TEXT, "other": TEXT})
    delete_topic(namespace, PERMISSION_CHANGES)
    namespace.operate(lambda connections: connections.admin.create_topics(4, 1))
    # Longer than the old log, so that no offset gives the change away.
    outsider = Outsider(namespace)
    for user in ("ben", "cy", "di"):
        outsider.change(firm.tenant, "grant", "document:other", f"user:{user}")
    assert statuses(firm) == {503}
    until(lambda: "--adopt-permission-log" in firm.open("ana", "memo").json()["detail"])

    namespace.run("rebuild", "--adopt-permission-log", "--wait")
    namespace.wait_until_ready()
    assert (firm.found("ana", "escrow"), firm.found("ben", "escrow")) == (set(), {"other"})
    firm.change("grant", "document:memo", "user:ana")
    namespace.settle()
    assert firm.found("ana", "escrow") == {"memo"}
