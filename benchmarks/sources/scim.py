"""Times what providers send, in a tenant with 50,000 users and a group of 20,000, on the running stack.

python -m benchmarks.sources.scim
"""

import json
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import httpx

from benchmarks.support.timing import percentiles, timed, wait_for
from infra.settings import load_settings
from privity.cli.operation_runner import run_operation
from privity.client import connect
from query_api.scim.log import event
from schemas.model.access import Asker
from topics.declarations import PERMISSION_CHANGES

USERS, MEMBERS = 50_000, 20_000


def person(number: int) -> dict:
    address = f"person{number}@firm.example"
    return {
        "userName": address,
        "externalId": f"e{number}",
        "name": {"givenName": "Person", "familyName": str(number)},
        "emails": [{"value": address, "type": "work", "primary": True}],
    }


def seed(tenant: str) -> list[str]:
    """Writes the users straight to the log, and returns their ids."""
    ids, provision = (
        [str(uuid.uuid4()) for _ in range(USERS)],
        partial(event, Asker(tenant, "seed"), "provision"),
    )
    events = [
        provision(f"user:{person(at)['userName']}", "Seed", scim_id=each, detail=json.dumps(person(at)))
        for at, each in enumerate(ids)
    ]
    run_operation(lambda connections: connections.producer.send(PERMISSION_CHANGES, events))
    return ids


def main() -> None:
    ids = seed(tenant := uuid.uuid4().hex)
    with connect(load_settings(), tenant, ["access-admin"]) as admin, ThreadPoolExecutor(1) as beside:
        wait_for(lambda: admin.http.get("/scim/v2/Users?count=0").is_success)
        headers = {"Authorization": f"Bearer {admin.issue_scim_token('benchmark')['token']}"}
        scim = httpx.Client(base_url=f"{admin.url}/scim/v2", headers=headers, timeout=120, trust_env=False)

        def call(method: str, path: str, body: dict | None = None, **query: object) -> httpx.Response:
            return scim.request(method, path, json=body, params=query).raise_for_status()

        def patch(path: str, op: str, attribute: str, value: object) -> None:
            call("PATCH", path, {"Operations": [{"op": op, "path": attribute, "value": value}]})

        def report(what: str, action: Callable[[int], object], times: int = 100) -> None:
            """Also times a probe beside it, which shows how long the event loop is held."""
            running, probes = beside.submit(lambda: [timed(partial(action, at)) for at in range(times)]), []
            while not wait([running], 0.02).done:
                probes.append(timed(admin.alive))
            print(
                f"{what}: {percentiles(running.result())}; slowest probe {max(probes, default=0) * 1000:.0f} ms"
            )

        members = [{"value": each} for each in ids[:MEMBERS]]
        began, staff = time.perf_counter(), {"displayName": "Staff", "members": members}
        group = f"Groups/{call('POST', 'Groups', staff).json()['id']}"
        print(f"create the group: {time.perf_counter() - began:.1f} s")
        report("create a user", lambda at: call("POST", "Users", person(USERS + at)))
        report(
            "look up a name", lambda at: call("GET", "Users", filter=f'userName eq "Person{at}@firm.example"')
        )
        report("look up an external id", lambda at: call("GET", "Users", filter=f'externalId eq "e{at}"'))
        by_email = 'emails[type eq "work"].value eq "person{}@firm.example"'.format
        report("look up an email", lambda at: call("GET", "Users", filter=by_email(at)), 20)
        report("deactivate", lambda at: patch(f"Users/{ids[at]}", "Replace", "active", "False"))
        report("a page of 100", lambda at: call("GET", "Users", startIndex=at * USERS // 50, count=100), 50)
        report("add a member", lambda at: patch(group, "Add", "members", [{"value": ids[MEMBERS + at]}]))
        report("read the group", lambda _: call("GET", group), 5)
        report("put the group", lambda _: call("PUT", group, staff), 3)
        report("a filter without an index", lambda _: call("GET", "Users", filter="active eq false"), 1)


if __name__ == "__main__":
    main()
