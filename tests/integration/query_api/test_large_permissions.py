"""Lists far longer than a chunk's fields or a store's query can hold."""

import itertools

import pytest

TEXT = "The retainer is paid monthly."


@pytest.fixture(scope="module")
def stack(own_stack):
    """So that no other test's view has to fold these events."""
    return own_stack


def in_both_stores(firm, user, **fields):
    by_keywords, by_vectors = (firm.found(user, "retainer", alpha=alpha, **fields) for alpha in (0, 1))
    assert by_keywords == by_vectors
    return by_keywords


def send_all(firm, events):
    while some := list(itertools.islice(events, 10_000)):
        firm.changes(some)


def test_a_user_in_5000_groups(firm):
    send_all(
        firm, ({"op": "add_member", "target": f"group:{n}", "principals": ["user:ana"]} for n in range(5000))
    )
    firm.change("deny", "document:walled", "group:17")
    firm.publish({"last": TEXT, "walled": TEXT}, ["group:4999"])
    firm.publish({"beyond": TEXT}, ["group:5000"])
    assert in_both_stores(firm, "ana") == {"last"}


def test_a_document_with_20000_allowed_users(firm):
    firm.publish({"handbook": TEXT}, [f"user:{n}" for n in range(20_000)])
    firm.change("revoke", "document:handbook", "user:7")
    found = {user: in_both_stores(firm, user) for user in ("0", "19999", "7", "20000")}
    assert found == {"0": {"handbook"}, "19999": {"handbook"}, "7": set(), "20000": set()}


def test_a_user_denied_100000_documents_one_by_one(firm):
    send_all(
        firm, ({"op": "deny", "target": f"document:{n}", "principals": ["user:ana"]} for n in range(100_000))
    )
    published = {str(n): TEXT for n in range(0, 100_000, 1250)}
    firm.publish(published | {"spared": TEXT}, ["everyone"])
    assert in_both_stores(firm, "ana") == {"spared"}
    assert in_both_stores(firm, "ben") == {*published, "spared"}


def test_a_change_to_a_matter_of_10000_documents(firm):
    send_all(firm, ({"op": "move", "target": f"document:{n}", "matter": "big"} for n in range(10_000)))
    published = {str(n): TEXT for n in (*range(0, 10_000, 125), 9999)}
    firm.publish(published, allow=())
    firm.change("grant", "matter:big", "user:ana", "user:ben")
    firm.deployment.settle()
    assert in_both_stores(firm, "ana") == set(published)
    firm.change("deny", "matter:big", "user:ana")
    assert in_both_stores(firm, "ana") == set()
    assert in_both_stores(firm, "ben") == set(published)
