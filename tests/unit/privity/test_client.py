"""The client agrees with the OpenAPI document, and with what HTTP can do to a request or a reply."""

import datetime
import json
import pickle
import subprocess
import sys
from urllib.parse import unquote

import httpx
import jwt
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import privity.client as api
from infra.settings import Settings
from privity.client import Client, connecting
from privity.wiring import local_tokens
from query_api.http.problems import problem
from schemas.errors import InvalidRequestError, NeedsOperatorError, UnavailableError
from tests.support.openapi.client import generated, written
from tests.support.openapi.document import openapi

URL = "http://127.0.0.1:1"


def answered_by(answer, client=None):
    client = client or Client(URL, "token")
    client.http._transport = httpx.MockTransport(answer)
    return client


def echo(request):
    sent = {
        "target": request.url.raw_path.decode(),
        "body": request.content.decode(),
        "authorization": request.headers["authorization"],
        "timeout": request.extensions["timeout"]["read"],
    }
    return httpx.Response(200, json=sent)


ECHOED = answered_by(echo)


def test_the_client_is_what_the_openapi_document_gives():
    assert written() == generated(openapi()), "Run `make client`."


def test_importing_it_loads_no_server():
    script = "import sys, privity.client; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    ours = ("schemas.", "topics.", "infra.", "processors.", "streams.", "query_api.", "privity.")
    others = {name for name in loaded if name.startswith(ours) and not name.startswith("privity.client")}
    assert others == {"infra.loopback", "schemas.errors"}


@settings(derandomize=True, deadline=None)
@given(st.text("/.%2Ff?#& +\\;é€\n", min_size=1))
@example(".")
@example("..")
@example("../../me")
def test_any_id_is_the_rest_of_the_path_and_nothing_more(id_):
    route, _, rest = ECHOED.delete_document(id_)["target"].rpartition("/")
    assert (route, unquote(rest)) == ("/v1/documents", id_) and not set(rest) & set("?#")


@pytest.mark.parametrize("id_", ["", "abc/export"])
def test_an_id_cannot_lead_to_another_route(id_):
    with pytest.raises(InvalidRequestError, match="no slash"):
        ECHOED.review(id_)


def test_none_leaves_a_field_to_the_server_unless_null_means_something():
    assert json.loads(ECHOED.search("term", k=None, rerank=False)["body"]) == {
        "query": "term",
        "rerank": False,
    }
    assert json.loads(ECHOED.check_cell("r", "a", 0, None)["body"]) == {
        "document": "a",
        "column": 0,
        "state": None,
    }
    assert ECHOED.audit_who("a b", from_="0")["target"] == "/v1/audit/who?from=0&document=a+b"


def test_dates_and_bytes_are_sent_as_the_api_takes_them():
    day = datetime.date(2027, 1, 31)
    assert json.loads(ECHOED.ask("Why?", as_of=day)["body"])["as_of"] == "2027-01-31"
    assert ECHOED.outline("a", as_of=day)["target"].endswith("as_of=2027-01-31")
    sent = ECHOED.publish([{"document": "a", "op": "upsert", "content": b"\xff\x00"}])
    assert json.loads(sent["body"])["events"][0]["content"] == "/wA="


def test_only_an_answer_is_waited_for_as_long_as_the_api_allows_its_language_model():
    assert [ECHOED.ask("Why?")["timeout"], ECHOED.search("why")["timeout"]] == [None, 120]


def test_a_function_gives_each_request_its_token():
    client = answered_by(echo, Client(URL, iter(["first\n", "second"]).__next__))
    assert [client.me()["authorization"] for _ in range(2)] == ["Bearer first", "Bearer second"]


def test_a_broken_token_is_not_quoted_or_taken_for_an_outage():
    with pytest.raises(InvalidRequestError) as caught:
        answered_by(echo, Client(URL, "secret\nmore")).me()
    assert "secret" not in str(caught.value)


def test_a_client_of_the_local_stack_outlives_its_first_token(tmp_path, monkeypatch):
    monkeypatch.setattr(connecting, "_local_api", lambda _: URL)
    monkeypatch.setattr(local_tokens, "TOKEN_SECONDS", -1)
    client = answered_by(echo, api.connect(Settings(home=tmp_path), "acme", user="ana"))
    expired = client.me()["authorization"]
    monkeypatch.undo()

    def claims(header):
        return jwt.decode(header.removeprefix("Bearer "), local_tokens.local_key(tmp_path), ["HS256"])

    assert claims(client.me()["authorization"])["sub"] == "ana"
    with pytest.raises(jwt.ExpiredSignatureError):
        claims(expired)


@pytest.mark.parametrize(
    ("status", "kind"), [(302, api.ApiError), (429, api.BusyError), (500, api.ApiError), (502, api.BusyError)]
)
def test_a_proxys_error_has_its_status_and_only_an_outage_is_worth_repeating(status, kind):
    with pytest.raises(api.ApiError) as caught:
        answered_by(lambda _: httpx.Response(status, html="<h1>No</h1>")).me()
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), error.status, str(error)) == (kind, status, f"{URL}/v1/me answered {status}.")
    assert isinstance(error, UnavailableError) == (kind is api.BusyError)


@pytest.mark.parametrize(
    "call", [Client.me, Client.export_register, lambda client: list(client.ask_stream("Why?"))]
)
def test_a_proxys_sign_in_page_is_not_taken_for_a_reply(call):
    with pytest.raises(api.ApiError, match="sent text/html"):
        call(answered_by(lambda _: httpx.Response(200, html="<h1>Sign in</h1>")))


def streaming(*parts):
    def body():
        for each in parts:
            if isinstance(each, Exception):
                raise each
            yield each

    headers = {"content-type": "text/event-stream"}
    return answered_by(lambda _: httpx.Response(200, content=body(), headers=headers)).ask_stream("Why?")


@pytest.mark.parametrize(
    ("ending", "kind"),
    [
        (b"event: error\ndata: %s\n\n" % problem(NeedsOperatorError("Restore it.")).body, api.StoppedError),
        (httpx.RemoteProtocolError("incomplete chunked read"), UnavailableError),
    ],
)
def test_a_stream_that_fails_halfway_raises_after_the_events_that_came(ending, kind):
    events = streaming(b': ping\n\nevent: sentence\ndata: {"te', b'xt": "a: b"}\n\n', ending)
    assert next(events) == {"event": "sentence", "data": {"text": "a: b"}}
    with pytest.raises(kind):
        next(events)


def test_a_page_is_asked_for_only_when_it_is_wanted():
    cursors = []

    def page(request):
        cursors.append(request.url.params.get("cursor"))
        return httpx.Response(200, json={"next": {None: "b", "b": "c"}.get(cursors[-1])})

    read = api.pages(answered_by(page).published, prefix="x")
    assert (next(read), cursors) == ({"next": "b"}, [None])
    assert (list(read), cursors) == ([{"next": "c"}, {"next": None}], [None, "b", "c"])
