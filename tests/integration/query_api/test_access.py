"""Who gets what, through the API."""

import pytest

SECRET = "The settlement is four million euros."
QUESTION = "How much is the settlement?"

# Each takes away Ana's access, which she has through the group `team` and the matter `open`.
REVOCATIONS = {
    "revoke": ("revoke", "matter:open", ["group:team"], {}),
    "wall": ("deny", "matter:open", ["user:ANA"], {}),
    "deny": ("deny", "document:memo", ["user:ana"], {}),
    "set": ("set", "matter:open", ["user:ben"], {}),
    "restrict": ("restrict", "document:memo", ["user:ben"], {}),
    "leave": ("remove_member", "group:team", ["user:ana"], {}),
    "move": ("move", "document:memo", [], {"matter": "closed"}),
    "suspend": ("suspend", "user:ana", [], {}),
}


def disclosed(firm, user):
    replies = firm.search(user, "settlement"), firm.ask(user, QUESTION), firm.open(user, "memo").json()
    return ["four million" in str(reply) for reply in replies]


def test_a_document_with_no_grant_is_for_nobody_whatever_their_roles(firm):
    firm.publish({"memo": SECRET}, allow=())
    assert not any(disclosed(firm, "ana") + disclosed(firm, "compliance"))
    assert firm.ask("ana", QUESTION)["status"] == "not_found"


@pytest.mark.parametrize("kind", REVOCATIONS)
def test_a_revocation_holds_on_the_next_request_while_the_indexes_stand_still(firm, kind):
    firm.change("add_member", "group:team", "user:ana")
    firm.change("grant", "matter:open", "group:team")
    firm.change("move", "document:memo", matter="open")
    firm.publish({"memo": SECRET}, allow=["user:ben"])
    assert all(disclosed(firm, "ana"))
    op, target, principals, fields = REVOCATIONS[kind]
    with firm.deployment.paused("indexer", "access"):
        offset = firm.change(op, target, *principals, **fields)["offset"]
        assert not any(disclosed(firm, "ana"))
        assert firm.search("ana", "settlement")["permissions_offset"] >= offset
        assert all(disclosed(firm, "ben"))


def test_a_retried_grant_does_not_undo_a_revocation(firm):
    firm.publish({"memo": SECRET}, allow=())
    firm.change("grant", "document:memo", "user:ana", event_id="g1")
    firm.change("revoke", "document:memo", "user:ana")
    assert firm.change("grant", "document:memo", "user:ana", event_id="g1")["ignored"] == ["g1"]
    firm.deployment.settle()
    assert not any(disclosed(firm, "ana"))


def test_a_later_grant_makes_a_document_searchable_in_both_stores(firm):
    firm.publish({"memo": SECRET}, allow=())
    firm.change("grant", "document:memo", "user:ana")
    firm.deployment.settle()
    assert firm.found("ana", "settlement", alpha=0) == firm.found("ana", "settlement", alpha=1) == {"memo"}


def test_tenants_with_the_same_names_share_nothing(firm, stack):
    other = stack.firm()
    firm.publish({"memo": SECRET}, allow=["everyone"])
    other.publish({"memo": "The settlement is off."}, allow=["user:ben"])
    assert not any(disclosed(other, "ana") + disclosed(other, "ben"))
    assert other.open("ana", "memo", tenant=firm.tenant).status_code == 404
    assert other.found("ana", "settlement") == set()


def test_a_forbidden_document_looks_like_a_missing_one(firm):
    def replies():
        only = {"filters": {"documents": ["memo"]}}
        requests = [
            firm.open("ben", "memo"),
            firm.open("ben", "memo", version=1),
            firm.open("ben", "memo", version=7),
            firm.request("POST", "/v1/search", "ben", json={"query": "settlement"} | only),
            firm.request("POST", "/v1/search", "ben", json={"query": "settlement"}),
            firm.request("POST", "/v1/ask", "ben", json={"question": QUESTION} | only),
            firm.request("POST", "/v1/ask", "ben", json={"question": "What does the Zanzibar memo say?"}),
        ]
        varying = ("permissions_offset", "conversation")
        return [
            (
                each.status_code,
                sorted(each.headers),
                {k: v for k, v in each.json().items() if k not in varying},
            )
            for each in requests
        ]

    firm.publish({"notice": "A settlement needs a partner's consent."}, allow=["user:ben"])
    missing = replies()
    firm.publish({"memo": SECRET}, version=1, title="Zanzibar memo")
    assert replies() == missing


def test_revoked_documents_do_not_crowd_out_a_permitted_one_while_the_indexes_lag(firm):
    walled = {f"walled-{n}": "settlement settlement" for n in range(150)}
    firm.changes({"op": "move", "target": f"document:{name}", "matter": "big"} for name in walled)
    firm.publish(walled | {"mine": "A long note on other things, which names a settlement once."})
    with firm.deployment.paused("indexer"):
        firm.change("deny", "matter:big", "user:ana")
        for alpha in (0, 1):
            assert firm.found("ana", "settlement", alpha=alpha, k=8) == {"mine"}


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("POST", "/v1/documents"),
        ("PUT", "/v1/documents/memo"),
        ("DELETE", "/v1/documents/memo"),
        ("GET", "/v1/ingest?document=memo"),
        ("POST", "/v1/permissions"),
    ],
)
def test_a_change_needs_a_token_and_its_role(firm, method, path):
    assert firm.http.request(method, path, json={}).status_code == 401
    refused = firm.request(method, path, "ana", ["auditor"], json={})
    assert (refused.status_code, refused.headers["content-type"]) == (403, "application/problem+json")


def test_groups_come_from_the_log_at_any_depth(firm):
    firm.change("add_member", "group:a", "user:Ana", "group:b")
    firm.change("add_member", "group:b", "group:a")
    assert firm.call("GET", "/v1/me", "ana")["groups"] == ["a", "b"]
