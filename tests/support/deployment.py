"""A running Privity, driven as its users drive it."""

import asyncio
import json
import os
import signal
import ssl
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import httpx
import psutil

from infra.local.stack import LocalStack
from infra.settings import env_var, load_settings
from privity.wiring.connections import Connections, connected, secret_value, settings_for
from privity.wiring.local_tokens import local_token
from topics import backlog

ALL_ROLES = ("publisher", "access-admin", "records-admin", "auditor", "question-auditor")


def until(condition, seconds=120, failure="the condition never came true"):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, failure
        time.sleep(0.05)
    return value


def meanwhile(work, look):
    """All that `look` returned while `work` ran."""
    with ThreadPoolExecutor(1) as beside:
        working, seen = beside.submit(work), [look()]
        while not wait([working], 0.1).done:
            seen.append(look())
        working.result()
    return seen


@contextmanager
def suspended(*processes):
    """Their children too, since Elasticsearch runs under a launcher."""
    parents = [psutil.Process(each.pid) for each in processes]
    family = [each for parent in parents for each in (parent, *parent.children(recursive=True))]
    for process in family:
        process.suspend()
    try:
        yield
    finally:
        for process in family:
            process.resume()


def files_with(folder, word):
    """Those that hold the word, in any letter case."""
    found = []
    # Unlike rglob, a walk goes on when Kafka removes a folder under it.
    for path in (Path(parent, name) for parent, _, names in os.walk(folder) for name in names):
        with suppress(FileNotFoundError):  # A merge has replaced it.
            if path.is_file() and word.encode() in path.read_bytes().lower():
                found.append(path)
    return found


def running(variables, tmp_path_factory):
    """For a fixture: yields a deployment that is up, and stops it afterwards."""
    deployment = Deployment(tmp_path_factory.mktemp("home"), variables)
    try:
        deployment.run("up")
        yield deployment
    finally:
        deployment.local.down()


def _run(coroutine):
    # On a thread of its own, since Playwright keeps an event loop running on the main one.
    with ThreadPoolExecutor(1) as beside:
        return beside.submit(asyncio.run, coroutine).result()


class Deployment:
    """The stages and the API in a home and a namespace of their own, on the servers that `variables` name."""

    def __init__(self, home, variables):
        clean = {name: value for name, value in os.environ.items() if not name.startswith("PRIVITY_")}
        mine = {"PRIVITY_HOME": str(home), "PRIVITY_NAMESPACE": f"t{uuid.uuid4().hex[:8]}"}
        if "PRIVITY_KAFKA" in variables:
            mine["PRIVITY_BLOBS"] = str(home / "blobs")
        self.environment = clean | {"PRIVITY_CACHE": os.environ.get("PRIVITY_CACHE", "")} | mine | variables
        self.settings = load_settings(self.environment)
        self.local = LocalStack(self.settings.home, self.settings.cache)

    @property
    def url(self):
        return self.local.addresses().api

    def variables(self, *servers):
        """Those that point another deployment at these servers of this one."""
        return {
            env_var(name): value
            for each in servers
            for name, value in self.local.client_settings(each).items()
        }

    def kafka_config(self):
        return Connections(self.settings, 10).cluster.client_config()

    def elasticsearch(self):
        settings = settings_for(self.settings, "elasticsearch")
        user, password = settings.elasticsearch_username, secret_value(settings.elasticsearch_password)
        trust = ssl.create_default_context(cafile=settings.elasticsearch_ca_file)
        return httpx.Client(
            base_url=settings.elasticsearch, auth=user and (user, password), verify=trust, timeout=60
        )

    def run(self, *arguments, code=0, variables=None):
        command = [sys.executable, "-P", "-m", "privity", *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment | (variables or {}), capture_output=True, text=True
        )
        assert code in (None, done.returncode), done.stdout + done.stderr
        return done

    def json(self, *arguments, code=0):
        return json.loads(self.run(*arguments, "--json", code=code).stdout)

    def operate(self, operation):
        """Runs `await operation(connections)` against Kafka and the stores themselves."""

        async def run():
            async with connected(self.settings) as connections:
                return await operation(connections)

        return _run(run())

    def settle(self):
        self.operate(lambda connections: asyncio.wait_for(backlog.wait_until_drained(connections.admin), 300))

    def dead_letters(self):
        return self.operate(lambda connections: backlog.open_dead_letters(connections.admin))

    def paused(self, *names):
        """For short waits: the supervisor replaces a program that is silent for 60 s. See `local.stopped`."""
        return suspended(*(psutil.Process(self.local.processes()[name]) for name in names))

    def kill(self, name):
        """Returns once the supervisor has started it again."""
        pid = self.local.processes()[name]
        os.kill(pid, signal.SIGKILL)
        until(lambda: self.local.processes()[name] not in (None, pid))

    def wait_until_ready(self, url=None, path="/readyz"):
        def ready():
            try:
                return httpx.get(f"{url or self.url}{path}", timeout=10).is_success
            except httpx.TransportError:
                return False

        until(ready)

    @contextmanager
    def process(self, name, *arguments, variables=None, entry=("-m", "privity")):
        """Another `serve` or `worker`, on a port of its own. Yields its URL and the process."""
        port = self.local.port(name)
        command = [sys.executable, "-P", *entry, *arguments, "--port", str(port)]
        with self.local.log(name).open("a") as log:
            process = subprocess.Popen(
                command, env=self.environment | (variables or {}), stdout=log, stderr=log
            )
        try:
            self.wait_until_ready(f"http://127.0.0.1:{port}")
            yield f"http://127.0.0.1:{port}", process
        finally:
            process.kill()
            process.wait()

    def firm(self, tenant=None, url=None):
        return Firm(self, tenant or f"firm-{uuid.uuid4().hex[:8]}", url or self.url)


class Firm:
    """One tenant, over HTTP."""

    def __init__(self, deployment, tenant, url):
        self.deployment, self.tenant = deployment, tenant
        self.http = httpx.Client(base_url=url, timeout=120, verify=False)

    def headers(self, user, roles=()):
        return {
            "Authorization": f"Bearer {local_token(self.deployment.settings.home, user, self.tenant, roles)}"
        }

    def request(self, method, path, user="compliance", roles=None, **options):
        roles = (ALL_ROLES if user == "compliance" else ()) if roles is None else roles
        return self.http.request(method, path, headers=self.headers(user, roles), **options)

    def call(self, method, path, user="compliance", **options):
        reply = self.request(method, path, user, **options)
        assert reply.is_success, reply.text
        return reply.json()

    def change(self, op, target, *principals, **fields):
        event = {"event_id": uuid.uuid4().hex, "op": op, "target": target, "principals": principals} | fields
        return self.call("POST", "/v1/permissions", json={"events": [event]})

    def changes(self, events):
        events = [{"event_id": uuid.uuid4().hex} | event for event in events]
        return self.call("POST", "/v1/permissions", json={"events": events})

    def send(self, document, text=None, op="upsert", **fields):
        event = {"document": document, "op": op, "text": text} | fields
        return self.call("POST", "/v1/documents", json={"events": [event]})["events"][0]

    def publish(self, texts, allow=("user:ana",), **fields):
        """Returns once the texts, by document id, are searchable."""
        if allow:
            self.changes({"op": "grant", "target": f"document:{name}", "principals": allow} for name in texts)
        events = [{"document": name, "op": "upsert", "text": text} | fields for name, text in texts.items()]
        self.call("POST", "/v1/documents", json={"events": events})
        self.deployment.settle()

    def ingest(self, document):
        return self.call("GET", "/v1/ingest", params={"document": document})["events"]

    def search(self, user, query, **fields):
        """With an `alpha` above 0 it waits for a reply that used vectors, since keywords would pass most checks."""

        def reply():
            found = self.call("POST", "/v1/search", user, json={"query": query} | fields)
            return None if fields.get("alpha") and "vectors" in found["degraded"] else found

        return until(reply, 30, "the search did without vectors")

    def found(self, user, query, **fields):
        results = self.search(user, query, **{"k": 100, "rerank": False} | fields)["results"]
        return {each["document"] for result in results for each in (result, *result["copies"])}

    def ask(self, user, question, **fields):
        return self.call("POST", "/v1/ask", user, json={"question": question} | fields)

    def open(self, user, document, **parameters):
        return self.request("GET", f"/v1/documents/{quote(document, safe='')}", user, params=parameters)

    def run(self, *arguments, code=0):
        return self.deployment.run(*arguments, "--tenant", self.tenant, code=code)

    def json(self, *arguments, code=0):
        return self.deployment.json(*arguments, "--tenant", self.tenant, code=code)
