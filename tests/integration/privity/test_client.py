"""The client works on the real API, whose replies are exactly what its types say."""

import inspect
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import get_args, get_origin

import pytest
from pydantic import TypeAdapter

import privity.client as api
from privity.client import Client, File, pages
from privity.client.transport import Transport
from privity.wiring.local_tokens import local_token
from tests.support.deployment import ALL_ROLES, until
from tests.support.openapi.document import ROOT, openapi

NDA = Path(ROOT, "privity/demo/documents/project-heron/mutual-nda.md")
QUESTION = "Which law governs the agreement?"


def client_of(firm, user, roles=()):
    home = firm.deployment.settings.home
    return Client(firm.deployment.url, partial(local_token, home, user, firm.tenant, roles))


class Checked:
    """Calls a client's methods, and fails on a reply with a field that is missing, unknown or of another type."""

    def __init__(self, client):
        self.client = client
        self.uncalled = {name for name in set(dir(Client)) - set(dir(Transport)) if name[0] != "_"}

    def __getattr__(self, name):
        method = getattr(self.client, name)
        kind = inspect.signature(method).return_annotation

        def checked(*arguments, **options):
            self.uncalled.discard(name)
            reply = method(*arguments, **options)
            if kind is File:
                assert reply.content
                return reply
            if get_origin(kind) is Iterator:
                return TypeAdapter(list[get_args(kind)[0]]).validate_python(
                    list(reply), strict=True, extra="forbid"
                )
            return TypeAdapter(kind).validate_python(reply, strict=True, extra="forbid")

        return checked


def test_the_client_is_made_from_the_document_that_the_api_serves(firm):
    assert firm.http.get("/openapi.json").json() == openapi()


def test_every_method_gives_what_its_type_says(firm):
    with client_of(firm, "ana", ALL_ROLES) as client:
        ana = Checked(client)
        publishing(ana, firm)
        asking(ana)
        reading(ana)
        reviewing(ana)
        administering(ana, firm)
        auditing(ana)
    assert ana.uncalled == set(), "Call each new method here."


def publishing(ana, firm):
    assert ana.alive() and ana.ready() and ana.me()["user"] == "ana"
    ana.change_permissions(
        [
            {"event_id": name, "op": "grant", "target": f"document:{name}", "principals": ["user:ana"]}
            for name in ("nda.md", "memo")
        ]
    )
    ana.put_document("nda.md", NDA.read_bytes(), tags=["a", "b"])
    ana.publish(
        [{"document": "memo", "op": "upsert", "content": b"The rent is due in May.", "filename": "m.txt"}]
    )
    ana.carry_permissions([{"old": ["memo"], "new": "note"}])
    firm.deployment.settle()
    until(lambda: ana.rechecks()["indexed"])
    assert [each["state"] for each in ana.ingest(["nda.md", "memo"])["events"]] == ["indexed"] * 2
    assert len(ana.published()["documents"]) == 2 and ana.guards(["memo"])["documents"]


def asking(ana):
    assert ana.search("confidential information", filters={"tags": ["b"]})["results"]
    *sentences, done = ana.ask_stream(QUESTION)
    assert sentences and done["data"]["answer"] == ana.ask(QUESTION, k=2)["answer"]
    assert ana.ask("Which contracts are governed by English law?")["documents"] is not None
    ana.feedback(QUESTION, right=True)
    assert ana.register()["rows"] and ana.export_register(format="csv").name == "register.csv"


def reading(ana):
    assert [len(page["documents"]) for page in pages(ana.cards, limit=1)][:2] == [1, 1] and ana.any_cards()[
        "any"
    ]
    whole = ana.document("nda.md")
    assert ana.outline("nda.md")["outline"] and ana.definition("nda.md", whole["definitions"][0]["term"])
    assert ana.text("nda.md", start=0, end=20)["text"] and ana.places("nda.md", start=0, end=20)
    assert ana.original("nda.md")[:2] == ("nda.md", NDA.read_bytes())


def reviewing(ana):
    questions = [QUESTION, {"question": "Is there a non-compete?", "type": "yes_no"}]
    rows = [each["data"] for each in ana.review_stream(questions) if each["event"] == "row"]
    assert len(rows) == 2 and ana.review_workbook(questions, rows).headers["X-Rows-Left-Out"] == "0"
    ana.save_playbook("A & B?", questions)
    id_ = ana.create_review(playbook=ana.playbooks()["playbooks"][0]["name"])["id"]
    until(lambda: len(ana.review(id_)["rows"]) == 2)
    assert ana.check_cell(id_, "nda.md", 0, "confirmed")["cells"][0]["check"]
    assert ana.check_cell(id_, "nda.md", 0, None)["cells"][0]["check"] is None
    assert ana.reviews()["reviews"] and ana.export_review(id_).name == "review.xlsx"
    ana.delete_review(id_)
    ana.delete_playbook("A & B?")
    assert not ana.reviews()["reviews"] and not ana.playbooks()["playbooks"]


def administering(ana, firm):
    ana.change_permissions(
        [{"event_id": "hold", "op": "hold", "target": "document:nda.md", "reason": "A claim"}]
    )
    assert ana.holds(resource="document:nda.md")["holds"]
    assert ana.delete_document("memo")["events"][0]["op"] == "delete"
    ana.publish([{"document": "memo", "op": "purge", "reason": "The client asked"}])
    firm.deployment.settle()
    ana.issue_scim_token("entra")
    assert ana.scim_tokens()["tokens"] and ana.revoke_scim_token("entra")


def auditing(ana):
    questions = {
        "log": (),
        "who": ("nda.md",),
        "explain": ("nda.md", "ana"),
        "access": ("ana",),
        "disclosures": (),
        "history": ("memo",),
        "certificate": ("memo",),
        "checkpoint": (),
        "verify": (ana.audit_checkpoint(),),
    }
    for tool, arguments in questions.items():
        getattr(ana, f"audit_{tool}")(*arguments)
        getattr(ana, f"audit_{tool}_csv")(*arguments)


def test_an_id_names_its_own_document_whatever_its_characters(firm):
    ids = ["a", "a\n", "a\nb", ".", "..", "b/../a", "/a//", "a%2Fb", "a/b", "a?b=1#c", " a + é ", "a\\b"]
    firm.changes({"op": "grant", "target": f"document:{each}", "principals": ["user:ana"]} for each in ids)
    with client_of(firm, "ana", ["publisher"]) as ana:
        for number, each in enumerate(ids):
            ana.put_document(each, b"Memo number %d." % number, filename="memo.txt")
        firm.deployment.settle()
        assert [ana.document(each)["text"].strip() for each in ids] == [
            f"Memo number {n}." for n in range(len(ids))
        ]
        assert [ana.delete_document(each)["events"][0]["document"] for each in ids] == ids


def test_refusals_can_be_told_apart(firm):
    firm.publish({"memo": "The rent is due in May."})
    with client_of(firm, "ana") as ana, Client(ana.url, "forged") as stranger:
        refusals = [
            (stranger.me, api.UnauthenticatedError, 401, "token"),
            (ana.rechecks, api.ForbiddenError, 403, "access-admin"),
            (lambda: ana.original("other"), api.NotFoundError, 404, "no such document"),
            (lambda: ana.document("memo", version=1), api.ConflictError, 409, "not the current one"),
            (lambda: next(ana.ask_stream(" ")), api.InvalidError, 422, "question"),
            (lambda: ana.search("half \ud800"), api.InvalidError, 422, "query"),
        ]
        for call, kind, status, words in refusals:
            with pytest.raises(kind, match=words) as caught:
                call()
            assert caught.value.status == status and caught.value.request_id


def test_the_manuals_example_runs(firm):
    (example,) = re.findall(r"(?ms)^```python\n(.*?)^```", (ROOT / "docs/client.md").read_text())
    token = partial(local_token, firm.deployment.settings.home, tenant=firm.tenant)
    variables = {
        "API": firm.deployment.url,
        "ADMIN_TOKEN": token("compliance", roles=["publisher", "access-admin"]),
        "ANA_TOKEN": token("ana"),
    }
    printed = subprocess.check_output([sys.executable, "-c", example], env=os.environ | variables, text=True)
    assert (
        "48,000 euros" in printed
        and "leases/Mill Lane #2.txt 1" in printed
        and "\n404 There is no" in printed
    )
