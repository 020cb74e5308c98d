"""Who may use SCIM."""

import pytest

from query_api.auth.scim_tokens import digest_of, new_secret
from query_api.http import parameters
from schemas.errors import UnavailableError
from tests.unit.query_api.scim.provider import providing, signed

TOKENS = "/v1/scim/tokens"


def test_a_token_is_shown_once_and_acts_under_its_own_name_in_its_own_tenant(scim):
    north = signed(tenant="nörd.1")
    secret = scim.call("POST", TOKENS, {"name": "Entra"}, token=north)["token"]
    scim.call("POST", "Users", {"userName": "ana"}, token=secret)
    assert (scim.written[-1].tenant, scim.written[-1].actor) == ("nörd.1", "SCIM token entra")
    listed = scim.call("GET", TOKENS, token=north)["tokens"]
    assert [(each["name"], each["issued_by"]) for each in listed] == [("entra", "it")]
    assert secret not in repr([listed, scim.written])
    assert scim.call("GET", TOKENS)["tokens"] == []
    refusal = scim.request("POST", TOKENS, {"name": "another"}, secret).json()
    assert (refusal["status"], refusal["detail"]) == (401, "A SCIM token is good only under /scim/v2.")


def test_a_name_is_not_issued_again_until_it_is_revoked(scim):
    first = scim.call("POST", TOKENS, {"name": "okta"})["token"]
    assert scim.request("POST", TOKENS, {"name": "okta"}).status_code == 409
    assert scim.request("GET", "Users", token=first).status_code == 200
    assert [scim.request("DELETE", f"{TOKENS}/Okta").status_code for _ in range(2)] == [200, 404]
    second = scim.call("POST", TOKENS, {"name": "okta"})["token"]
    assert [scim.request("GET", "Users", token=each).status_code for each in (first, second)] == [401, 200]


def test_a_name_that_is_no_word_is_refused_with_an_example(scim):
    assert "such as entra-2" in scim.request("POST", TOKENS, {"name": "Entra ID"}).json()["detail"]


def test_a_token_stops_at_its_end(scim):
    secret = new_secret("default")
    for until, status in (("2999-01-01", 200), ("2020-01-01", 401)):
        scim.log.change("issue_token", "token:t", detail=digest_of(secret), until=until)
        assert scim.request("GET", "Users", token=secret).status_code == status
    assert scim.request("POST", TOKENS, {"name": "late", "until": "2020-01-01"}).status_code == 422


def test_a_mistyped_token_is_refused_without_asking_kafka(scim):
    reply = scim.request("GET", "Users", token=new_secret("default")[:-1])
    assert (reply.status_code, reply.headers["www-authenticate"], scim.crossings) == (401, "Bearer", 0)
    assert scim.request("GET", "Users", token=new_secret("default")).status_code == 401


def test_scim_is_for_access_administrators_who_have_not_left(scim):
    admin = scim.user("it")
    assert scim.request("GET", "Users", token=signed("ana", ["publisher"])).json()["status"] == "403"
    scim.patch(f"Users/{admin}", ("replace", "active", False))
    scim.patch(f"Users/{admin}", ("replace", "active", True), status=403)
    assert scim.request("POST", TOKENS, {"name": "mine"}).status_code == 403


def _needing(scim, kind):
    async def route(_: kind):
        pass

    scim.app.get("/v1/work")(route)
    return lambda user, *roles: scim.request("GET", "/v1/work", token=signed(user, roles)).status_code


@pytest.mark.parametrize(
    ("kind", "role"),
    [
        (parameters.Publisher, "publisher"),
        (parameters.AccessAdmin, "access-admin"),
        (parameters.PermissionSender, "access-admin"),
        (parameters.DocumentSender, "records-admin"),
        (parameters.HoldReader, "records-admin"),
        (parameters.Auditor, "auditor"),
    ],
)
def test_a_leavers_token_has_no_role_left_even_under_their_former_name(scim, kind, role):
    status, ana = _needing(scim, kind), scim.user("ana")
    assert status("ana", role) == 200
    scim.patch(f"Users/{ana}", ("Replace", "userName", "0a1bana"), ("Replace", "active", "False"))
    assert (status("ana", role), status("ben", role), status("ana", role, "operator")) == (403, 200, 200)


def test_a_view_that_lags_holds_up_no_administrator_and_still_refuses_a_leaver_whom_it_knows(scim):
    async def unknown(_):
        raise UnavailableError("Current permissions are unknown.")

    status, scim.cross = _needing(scim, parameters.PermissionSender), unknown
    scim.log.change("suspend", "user:ana")
    assert (status("ana", "access-admin"), status("ben", "access-admin")) == (403, 200)


def test_a_provider_is_told_in_scims_words_when_to_try_again():
    async def unknown(_):
        raise UnavailableError("Current permissions are unknown.")

    with providing(per_minute=1) as scim:
        scim.cross = unknown
        replies = [scim.request("GET", "Users") for _ in range(2)]
    assert [(each.json()["status"], "retry-after" in each.headers) for each in replies] == [
        ("503", True),
        ("429", True),
    ]
