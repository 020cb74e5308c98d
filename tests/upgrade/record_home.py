"""Writes the stored home of a format version. Run it with the Python of that version's checkout:

    CHECKOUT/.venv/bin/python -P tests/upgrade/record_home.py tests/upgrade/format-1.tar.xz

Beside the home, the archive holds what that release said of it, which every later one must say too.
"""

import base64
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from pathlib import Path

import httpx
from confluent_kafka import Producer
from reportlab.pdfgen.canvas import Canvas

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


def blacked_out():
    file = io.BytesIO()
    page = Canvas(file, pagesize=(612, 792))
    lines = (
        "The parties have agreed to end their dispute about the orchard.",
        "The warning was given by Ottoline Marrable of the packing shed.",
        "The grower shall pay the costs of the mediation within ten days.",
        "Neither party admits any fault by signing this deed.",
    )
    for at, line in enumerate(lines):
        page.drawString(72, 700 - 40 * at, line)
    left = 72 + page.stringWidth("The warning was given by ")
    page.rect(left - 1, 656, page.stringWidth("Ottoline Marrable") + 2, 16, stroke=0, fill=1)
    page.save()
    return file.getvalue()


def redline(*paragraphs):
    """Makes a Word file in which the words between tildes are struck through."""
    styles = ("", "<w:rPr><w:strike/></w:rPr>")
    runs = (
        "".join(
            f'<w:r>{styles[at % 2]}<w:t xml:space="preserve">{words}</w:t></w:r>'
            for at, words in enumerate(each.split("~"))
        )
        for each in paragraphs
    )
    body, schemas = "".join(f"<w:p>{each}</w:p>" for each in runs), "http://schemas.openxmlformats.org"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as zipped:
        kind = f"{schemas}/officeDocument/2006/relationships/officeDocument"
        link = f'<Relationship Id="a" Type="{kind}" Target="word/document.xml"/>'
        zipped.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        zipped.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>',
        )
    return file.getvalue()


def cite_marked_files():
    """Returns the citations and disclosures of files that a later parser reads differently."""
    http = client("compliance", "south")
    hire = redline(
        "The Hirer returns the barge within ~thirty (30) ~sixty (60) days of a demand.",
        "The Owner insures the barge against fire and sinking.",
        "~The Hirer may moor the barge at any public wharf.~",
        "The Hirer may moor the barge only at the home wharf.",
    )
    files = [
        ("deed.pdf", 1, blacked_out()),
        ("hire.docx", 1, hire),
        ("void.docx", 1, redline("The first offer for the quarry stands open until June.")),
        ("void.docx", 2, redline("~The second offer for the quarry stands open until July.~")),
    ]
    for name, version, content in files:
        grant = {"event_id": name, "op": "grant", "target": f"document:{name}", "principals": ["everyone"]}
        http.post("/v1/permissions", json={"events": [grant]}).raise_for_status()
        event = {"document": name, "op": "upsert", "version": version}
        event["content"] = base64.b64encode(content).decode()
        http.post("/v1/documents", json={"events": [event]}).raise_for_status()
        settle()
    questions = (
        "Who gave the warning?",
        "Who pays the costs of the mediation?",
        "Does any party admit fault?",
        "When must the barge be returned?",
        "Who insures the barge?",
        "Where may the barge be moored?",
    )
    replies = [client("eve", "south").post("/v1/ask", json={"question": each}).json() for each in questions]
    return {
        "citations": [each for reply in replies for each in reply["citations"]],
        "disclosures": http.get("/v1/audit/disclosures").json()["disclosures"],
        "texts": {name: http.get(f"/v1/documents/{name}").json()["text"] for name, _, _ in files},
    }


def testimony():
    names, said = [*(f"acme/{name}" for name in FILES), "twin", "highest"], {}
    for tenant, user in [*(("default", user) for user in ("ana", "ben", "cy")), ("north", "di")]:
        http = client(user, tenant)
        opened = {name: http.get(f"/v1/documents/{name}") for name in (*names, "memo")}
        said[f"{tenant}/{user}"] = {name: reply.json() for name, reply in opened.items() if reply.is_success}
    admin = client("compliance")
    return {
        "marked": cite_marked_files(),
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
