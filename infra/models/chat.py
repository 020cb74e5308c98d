"""Calls a language model behind any OpenAI-compatible server.

It sends no limit on tokens and no temperature, since servers disagree on their names and reasoning models refuse
them. A reply is bounded here, by its length and its time.
"""

import asyncio
import json
import time
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack
from urllib.parse import parse_qsl

import httpx2
import openai
from openai.types.chat import ChatCompletionMessageParam

from infra.loopback import is_loopback
from schemas.errors import UnavailableError

# It leaves room for a model that puts its thinking in the text.
_MOST_CHARACTERS = 60_000
# A model that writes on and on gets this many times its timeout for one reply.
_WHOLE_REPLY = 3
_CONNECT_SECONDS, _RETRIES = 5, 2
# The last four come from a reply of another shape.
_FAULTS = (
    openai.APIError,
    httpx2.HTTPError,
    TimeoutError,
    EOFError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
)


class ChatModel:
    def __init__(self, url: str, model: str, key: str | None, timeout: float) -> None:
        """Sets the `timeout` for the first sign of life, and for each one after it."""
        base, _, query = url.partition("?")
        self._model, self._timeout = model, timeout
        # Azure's deployment URLs have a version, and take the key in a header of their own.
        self._headers: dict[str, str | openai.Omit] = {} if key else {"Authorization": openai.omit}
        if key and "api-version=" in query:
            self._headers = {"Authorization": openai.omit, "api-key": key}
        self._client = openai.AsyncOpenAI(
            base_url=base.removesuffix("/chat/completions"),
            # Never None, or the package would send this server the key in OPENAI_API_KEY.
            api_key=key or "none",
            default_query=dict(parse_qsl(query)),
            timeout=openai.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            max_retries=_RETRIES,
            http_client=httpx2.AsyncClient(trust_env=not is_loopback(url)),
        )

    async def close(self) -> None:
        await self._client.close()

    async def reply(self, system: str, user: str) -> str:
        try:
            async with asyncio.timeout(self._timeout):
                reply = await self._client.chat.completions.create(
                    model=self._model,
                    messages=_messages(system, user),
                    stream=False,
                    extra_headers=self._headers,
                )
            return reply.choices[0].message.content or ""
        except _FAULTS as error:
            raise _failure(error) from None

    async def stream(self, system: str, user: str) -> AsyncGenerator[str]:
        """Raises if the reply ends before the model says that it is done, which the package's own stream hides."""
        call = self._client.chat.completions.with_streaming_response.create(
            model=self._model, messages=_messages(system, user), stream=True, extra_headers=self._headers
        )
        try:
            async with AsyncExitStack() as stack:
                async with asyncio.timeout(self._timeout):
                    reply = await stack.enter_async_context(call)
                started = heard = time.monotonic()
                length = 0
                async for line in reply.iter_lines():
                    data = line.removeprefix("data:").strip() if line.startswith("data:") else ""
                    if data == "[DONE]":
                        return
                    choice = (json.loads(data)["choices"] or [{}])[0] if data else {}
                    delta = choice.get("delta") or {}
                    if piece := delta.get("content"):
                        length += len(piece)
                        yield str(piece)
                    if choice.get("finish_reason") == "stop":
                        return
                    # Thinking is a sign of life, in whichever field it comes. A keep-alive line is none.
                    heard = time.monotonic() if any(delta.values()) else heard
                    late = time.monotonic() > min(
                        heard + self._timeout, started + _WHOLE_REPLY * self._timeout
                    )
                    if late or length > _MOST_CHARACTERS or choice.get("finish_reason"):
                        raise TimeoutError
                raise EOFError
        except _FAULTS as error:
            raise _failure(error) from None


def _messages(system: str, user: str) -> list[ChatCompletionMessageParam]:
    return [{"role": "system", "content": system}, {"role": "user", "content": user}]


def _failure(error: Exception) -> UnavailableError:
    # Never the reply's body, which may echo a document.
    cause = error.status_code if isinstance(error, openai.APIStatusError) else type(error).__name__
    return UnavailableError(f"The language model failed: {cause}")
