"""Writes the stored home of a format version. Run it with the Python of that version's checkout:

    CHECKOUT/.venv/bin/python -P tests/upgrade/record_home.py tests/upgrade/format-1.tar.xz

Beside the home, the archive holds what that release said of it, which every later one must say too.
"""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import httpx
from confluent_kafka import Producer

KEPT = (
    "servers/kafka/data",
    "servers/lexical/data",
    "servers/vectors/milvus.db",
    "blobs",
    "views",
    "token.key",
)
FILES = {
    "lease.md": "# Lease\n\n## 1. Rent\n\nThe Tenant pays a rent of £48,000 a year for the café.",
    "nda.txt": "The Recipient keeps the recipe for rhubarb cordial secret for five years.",
    "deleted.txt": "This memo on the rent was withdrawn.",
    "purged.txt": "The xylophonic rent was ordered destroyed.",
    "broken.pdf": "%PDF-1.7\n1 0 obj\n<< /Type /Cat",
}


def privity(*arguments):
    done = subprocess.run([sys.executable, "-P", "-m", "privity", *arguments, "--json"], capture_output=True)
    return json.loads(done.stdout)


def settle():
    while privity("status")["pending"]:
        time.sleep(0.2)


def client(user, tenant="default"):
    roles = ("publisher", "access-admin", "auditor", "question-auditor")
    token = privity("token", user, "--tenant", tenant, *(f"--role={role}" for role in roles))["token"]
    return httpx.Client(base_url=privity("status")["api"], headers={"Authorization": f"Bearer {token}"})


def fill(work):
    (work / "acme").mkdir()
    for name, text in FILES.items():
        (work / "acme" / name).write_text(text)
    privity("publish", work / "acme", "--matter", "heron", "--wait")
    admin = client("compliance")

    def send(route, *events, by=admin):
        events = [{"event_id": f"{time.time_ns()}-{at}"} | each for at, each in enumerate(events)]
        by.post(f"/v1/{route}", json={"events": events}).raise_for_status()

    def change(op, target, *principals, **fields):
        return {"op": op, "target": target, "principals": principals} | fields

    send(
        "permissions",
        change("add_member", "group:team", "user:ana", "user:ben", "user:cy"),
        change("grant", "matter:heron", "group:team"),
        change("deny", "document:acme/nda.txt", "user:ben", reason="Conflict"),
        change("suspend", "user:cy"),
        # Later releases refuse to make such ids, and such a version.
        change("grant", "matter:Heron", "user:ben"),
        change("grant", "matter: heron", "user:ana"),
        change("move", "document:twin", matter="Heron"),
        change("move", "document:highest", matter=" heron"),
    )
    send(
        "documents",
        {"document": "twin", "op": "upsert", "version": 1, "text": "The twin's first rent."},
        {"document": "twin", "op": "upsert", "version": 2, "text": "The twin's second rent."},
        {"document": "highest", "op": "upsert", "version": 2**63 - 1, "text": "The highest rent."},
    )
    north = client("compliance", "north")
    send("permissions", change("grant", "document:memo", "everyone"), by=north)
    send("documents", {"document": "memo", "op": "upsert", "text": "The northern rent."}, by=north)
    producer = Producer({"bootstrap.servers": privity("status")["kafka"]})
    for key in ("default/group:team", None):
        producer.produce("privity.permission-changes", b"unreadable", key)
    producer.flush()
    settle()
    privity("dlq", "dismiss", *(letter["id"] for letter in privity("dlq", "list")))
    privity("ask", "How much is the rent?", "--as", "ana")
    privity("search", "rhubarb", "--as", "ana")
    privity("delete", "acme/deleted.txt")
    privity("purge", "acme/purged.txt")
    settle()


def testimony():
    names, said = [*(f"acme/{name}" for name in FILES), "twin", "highest"], {}
    for tenant, user in [*(("default", user) for user in ("ana", "ben", "cy")), ("north", "di")]:
        http = client(user, tenant)
        opened = {name: http.get(f"/v1/documents/{name}") for name in (*names, "memo")}
        said[f"{tenant}/{user}"] = {name: reply.json() for name, reply in opened.items() if reply.is_success}
    admin = client("compliance")
    return {
        "readable": said,
        "ingest": admin.get("/v1/ingest", params={"document": names}).json()["events"],
        "log": admin.get("/v1/audit/log").json()["events"],
        "disclosures": admin.get("/v1/audit/disclosures", params={"questions": True}).json()["disclosures"],
        "checkpoint": privity("audit", "checkpoint"),
    }


def main(archive):
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        os.environ |= {"PRIVITY_HOME": str(work / "home"), "LOGNAME": "operator"}
        privity("up")
        try:
            fill(work)
            (work / "said.json").write_text(json.dumps(testimony(), indent=1))
        finally:
            privity("down")
        with tarfile.open(archive, "w:xz") as tar:
            for name in ("said.json", *(f"home/{path}" for path in KEPT)):
                tar.add(
                    work / name,
                    name,
                    filter=lambda entry: entry.replace(uid=0, gid=0, uname="", gname="", deep=False),
                )


if __name__ == "__main__":
    main(sys.argv[1])
