"""An identity provider's side of SCIM, against the real routes and the real fold, without Kafka."""

import asyncio
from contextlib import contextmanager

import httpx
import jwt

from query_api.auth.rate_limit import RateLimit
from query_api.auth.scim_tokens import ScimVerifier
from query_api.auth.tokens import LocalVerifier
from query_api.http.app import create_app
from query_api.http.scim.routes import scim_routes
from query_api.scim.log import ScimLog
from tests.support.views import folding

CORE = "urn:ietf:params:scim:schemas:core:2.0"
ENTERPRISE = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User"
_KEY = b"k" * 32


def signed(user="it", roles=("access-admin",), tenant="default"):
    return jwt.encode({"sub": user, "tenant": tenant, "roles": roles, "exp": 2**32}, _KEY)


def values(*ids):
    return [{"value": each} for each in ids]


class Provider:
    def __init__(self, log, runner, per_minute):
        self.log, self.view, self._runner = log, log.view, runner
        self.written, self.crossings = [], 0
        # What another replica does just before the next write, and what is looked at after each event.
        self.meanwhile, self.after_each = [], lambda: None
        local = LocalVerifier(_KEY)
        routes = [scim_routes(ScimLog(self, self._send))]
        self.app = create_app(routes, None, local, RateLimit(per_minute), 0, ScimVerifier(self, local))
        self.http = httpx.AsyncClient(transport=httpx.ASGITransport(self.app), base_url="http://privity")

    async def cross(self, tenants):
        self.crossings += 1
        return self.log.now

    async def _send(self, asker, events):
        while self.meanwhile:
            self.log.send(self.meanwhile.pop())
        offsets = {}
        for event in events:
            offsets[self.log.send(dict(event))] = event
            self.after_each()
        self.written += events
        return offsets

    def request(self, method, path, body=None, token=None, **options):
        headers = {"Authorization": f"Bearer {token or signed()}", "Content-Type": "application/scim+json"}
        path = path if path.startswith("/") else f"/scim/v2/{path}"
        return self._runner.run(self.http.request(method, path, json=body, headers=headers, **options))

    def call(self, method, path, body=None, **options):
        reply = self.request(method, path, body, **options)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def user(self, name, /, **attributes):
        return self.call("POST", "Users", {"schemas": [f"{CORE}:User"], "userName": name} | attributes)["id"]

    def group(self, name, *ids):
        return self.call("POST", "Groups", {"displayName": name, "members": values(*ids)})["id"]

    def patch(self, path, *operations, status=None):
        """Each operation is an op, a path and a value, or the object itself."""
        listed = [
            each if isinstance(each, dict) else dict(zip(("op", "path", "value"), each, strict=False))
            for each in operations
        ]
        body = {"schemas": ["urn:ietf:params:scim:api:messages:2.0:PatchOp"], "Operations": listed}
        reply = self.request("PATCH", path, body)
        assert reply.status_code == (status or (204 if path.startswith("Groups") else 200)), reply.text
        return reply.json() if reply.content else None

    def members(self, group):
        return {each["value"] for each in self.call("GET", f"Groups/{group}")["members"]}

    def found(self, endpoint, filter_):
        return [each["id"] for each in self.call("GET", endpoint, params={"filter": filter_})["Resources"]]

    def reads(self, user, document="d", time=None):
        clearance = self.log.clearance(user, time=time)
        return bool(self.log.gate.admitted(clearance, [("default", document)]))


@contextmanager
def providing(per_minute=10**6):
    with folding() as log, asyncio.Runner() as runner:
        yield Provider(log, runner, per_minute)
