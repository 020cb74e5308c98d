"""Calls a language model behind any OpenAI-compatible server."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator

import httpx

from infra.loopback import is_loopback
from schemas.errors import UnavailableError

_MOST_TOKENS = 1024
_MOST_CHARACTERS = 16_000
# A model that writes on and on gets this many times its timeout for one reply.
_WHOLE_REPLY = 6
# The last four come from a reply of another shape.
_FAULTS = (httpx.HTTPError, TimeoutError, EOFError, ValueError, LookupError, TypeError, AttributeError)


class ChatModel:
    def __init__(self, url: str, model: str, key: str | None, timeout: float) -> None:
        """Sets the `timeout` for the first piece of text, and for each one after it."""
        self._url, self._model, self._timeout = f"{url}/chat/completions", model, timeout
        self._http = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=timeout,
            trust_env=not is_loopback(url),
        )

    async def close(self) -> None:
        await self._http.aclose()

    async def reply(self, system: str, user: str) -> str:
        try:
            async with asyncio.timeout(self._timeout):
                reply = await self._http.post(self._url, json=self._body(system, user, stream=False))
            return str(reply.raise_for_status().json()["choices"][0]["message"]["content"])
        except _FAULTS as error:
            raise _failure(error) from None

    async def stream(self, system: str, user: str) -> AsyncGenerator[str]:
        """Raises if the reply ends before the model says that it is done."""
        started = heard = time.monotonic()
        length = 0
        try:
            async with self._http.stream(
                "POST", self._url, json=self._body(system, user, stream=True)
            ) as reply:
                async for line in reply.raise_for_status().aiter_lines():
                    data = line.removeprefix("data:").strip() if line.startswith("data:") else ""
                    if data == "[DONE]":
                        return
                    choice = (json.loads(data)["choices"] or [{}])[0] if data else {}
                    if piece := (choice.get("delta") or {}).get("content"):
                        length += len(piece)
                        yield str(piece)
                        heard = time.monotonic()
                    if choice.get("finish_reason") == "stop":
                        return
                    # Keep-alive lines would otherwise hold a stalled reply open for good.
                    late = time.monotonic() > min(
                        heard + self._timeout, started + _WHOLE_REPLY * self._timeout
                    )
                    if late or length > _MOST_CHARACTERS or choice.get("finish_reason"):
                        raise TimeoutError
                raise EOFError
        except _FAULTS as error:
            raise _failure(error) from None

    def _body(self, system: str, user: str, stream: bool) -> dict[str, object]:
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        return {
            "model": self._model,
            "messages": messages,
            "stream": stream,
            "temperature": 0,
            "max_tokens": _MOST_TOKENS,
        }


def _failure(error: Exception) -> UnavailableError:
    # Never the reply's body, which may echo a document.
    cause = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else type(error).__name__
    return UnavailableError(f"The language model failed: {cause}")
