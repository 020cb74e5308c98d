"""How long the commands wait for the API."""

import httpx

from privity.client import Client


def test_only_an_answer_is_waited_for_as_long_as_the_api_allows_its_language_model(monkeypatch):
    def echo(_, request):
        return httpx.Response(200, json=request.extensions["timeout"])

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", echo)
    with Client("http://127.0.0.1:1", "token") as client:
        assert [client.post(path, {})["read"] for path in ("/v1/ask", "/v1/search")] == [None, 120]
