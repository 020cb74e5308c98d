"""Calls to a language model, against a server that behaves as the real ones do."""

import json

import pytest

from infra.models.chat import ChatModel
from schemas.errors import UnavailableError
from tests.support.scripted import serving


class Server:
    """Refuses what OpenAI's reasoning models refuse, and gives each status in turn before it answers."""

    def __init__(self, *statuses, ending="stop"):
        self.statuses, self.ending, self.calls = list(statuses), ending, []

    def serve(self, http, body):
        self.calls.append((http.path, http.headers["Authorization"], http.headers["api-key"]))
        if json.loads(body).keys() & {"max_tokens", "temperature"}:
            return http.reply({"error": {"code": "unsupported_parameter"}}, 400)
        if self.statuses:
            return http.reply({}, self.statuses.pop(), **{"retry-after-ms": "1"})
        choices = [
            {"delta": {"reasoning_content": "Hm."}},
            {"delta": {"content": "Yes."}},
            {"finish_reason": self.ending},
        ]
        # Azure opens with a chunk that has no choices.
        chunks = [{"choices": []}, *({"choices": [each]} for each in choices)]
        return http.reply("".join(f"data: {json.dumps(each)}\n\n" for each in chunks).encode())


async def said(server, path="/v1", key=None):
    with serving(server):
        model = ChatModel(server.url + path, "m", key, 30)
        try:
            return "".join([piece async for piece in model.stream("system", "user")])
        finally:
            await model.close()


async def test_a_429_is_tried_again_and_no_key_of_the_environment_is_sent(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-someone-else")
    assert await said(server := Server(429)) == "Yes."
    assert server.calls == [("/v1/chat/completions", None, None)] * 2


async def test_an_azure_deployments_url_works_as_its_portal_gives_it():
    path = "/openai/deployments/d/chat/completions?api-version=2024-10-21"
    assert await said(server := Server(), path, "k") == "Yes."
    assert server.calls == [(path, None, "k")]


@pytest.mark.parametrize("ending", ["length", "content_filter", None])
async def test_a_reply_that_was_cut_off_is_a_failure(ending):
    with pytest.raises(UnavailableError):
        await said(Server(ending=ending))
