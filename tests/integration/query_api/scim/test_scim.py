"""SCIM on the real stack."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from scim2_client.engines.httpx2 import SyncSCIMClient
from scim2_tester import Status, check_server

from privity.wiring.access import follow_log_afresh
from processors.access.provisioned import Provisioned


def provider(url, token):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx2.Client(base_url=f"{url}/scim/v2", headers=headers, timeout=60, trust_env=False)


def replace(path, value):
    return {"Operations": [{"op": "Replace", "path": path, "value": value}]}


@pytest.fixture
def scim(stack, firm):
    with provider(stack.url, firm.call("POST", "/v1/scim/tokens", json={"name": "entra"})["token"]) as client:
        yield client


def test_scim2_tester_passes(scim):
    results = check_server(SyncSCIMClient(scim), seed=1)
    assert [(each.title, each.reason) for each in results if each.status != Status.SUCCESS] == []
    assert {each.resource_type for each in results} >= {"User", "Group"}


def test_a_leaver_is_refused_on_the_very_next_request(firm, scim):
    ana = scim.post("Users", json={"userName": "Ana"}).json()["id"]
    scim.post("Groups", json={"displayName": "Tax", "members": [{"value": ana}]})
    firm.publish({"memo": "The settlement is four million euros."}, ["group:tax"])

    def sees():
        return firm.open("ana", "memo").status_code, firm.found("ana", "settlement")

    for _ in range(3):
        assert sees() == (200, {"memo"})
        assert scim.patch(f"Users/{ana}", json=replace("active", "False")).status_code == 200
        assert sees() == (404, set())
        scim.patch(f"Users/{ana}", json=replace("active", "True"))
    assert scim.delete(f"Users/{ana}").status_code == 204
    assert sees() == (404, set())
    assert scim.post("Users", json={"userName": "ana"}).json()["active"] is True
    assert sees() == (404, set())


def test_requests_at_once_give_a_name_to_one_id_and_lose_no_change_and_the_log_alone_has_it_all(
    stack, firm, scim, tmp_path
):
    changes = {"title": "Partner", "displayName": "Ana", "externalId": "7", "userName": "Ana.New"}
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: scim.post("Users", json={"userName": "ana"}), range(8)))
        assert Counter(each.status_code for each in replies) == {201: 1, 409: 7}
        (ana,) = (each.json()["id"] for each in replies if each.is_success)
        list(pool.map(lambda change: scim.patch(f"Users/{ana}", json=replace(*change)), changes.items()))
    assert scim.get(f"Users/{ana}").json().items() >= changes.items()

    async def afresh(connections):
        async with follow_log_afresh(connections, tmp_path) as log:
            await log.barrier.cross([firm.tenant])
            return list(Provisioned(log.barrier.view, firm.tenant).page(["user"]))

    assert [(each.scim_id, json.loads(each.detail)) for each in stack.operate(afresh)] == [(ana, changes)]


def test_a_token_is_good_for_scim_alone_until_the_request_after_it_is_revoked(stack, firm):
    token = firm.run("scim", "token", "okta").stdout.strip()
    with provider(stack.url, token) as scim:
        assert scim.post("Users", json={"userName": "ana"}).status_code == 201
        for method, path in (("GET", "/v1/me"), ("POST", "/v1/permissions"), ("POST", "/mcp")):
            assert scim.request(method, stack.url + path, json={}).status_code == 401
        assert "okta" in firm.run("scim", "tokens").stdout
        firm.run("scim", "revoke", "okta")
        assert scim.get("Users").status_code == 401
