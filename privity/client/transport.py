"""Sends the client's requests, and reads their replies as JSON, as events or as files."""

import base64
import datetime
import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, Self
from urllib.parse import quote, unquote

import httpx

from infra.loopback import is_loopback
from privity.client.errors import ApiError, error_from
from schemas.errors import InvalidRequestError, UnavailableError

Json = dict[str, Any]

_CONNECT_SECONDS = 5
# A language model may take minutes over an answer, and the API limits that wait itself.
_WITHOUT_TIMEOUT = ("/v1/ask", "/v1/review")


class File(NamedTuple):
    """Holds a download. Its name is the server's, and its extension tells the format."""

    name: str
    content: bytes
    headers: Mapping[str, str]


class Transport:
    def __init__(
        self, url: str, token: str | Callable[[], str], *, timeout: float | None = 120, hint: str = ""
    ) -> None:
        """Opens no connection until the first request. Threads may share one client.

        token: A JWT, or a function that gives a current one. It is called for each request.
        timeout: The seconds for which the API may be silent, on any route but those that answer questions.
        hint: What to add to the error when the API does not answer.
        """
        self.url, self._token, self._hint = url, token, hint
        self.http = httpx.Client(
            base_url=url,
            auth=self._signed,
            timeout=httpx.Timeout(timeout, connect=_CONNECT_SECONDS),
            trust_env=not is_loopback(url),
            # Loading the trusted certificates takes longer than a local request does.
            verify=not (is_loopback(url) and url.startswith("http:")),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.http.close()

    def _signed(self, request: httpx.Request) -> httpx.Request:
        token = (self._token() if callable(self._token) else self._token).strip()
        # httpx would quote such a token in its error.
        if not (token and token.isascii() and token.isprintable()):
            raise InvalidRequestError("The token is empty, or has a character that no token has.")
        request.headers["Authorization"] = f"Bearer {token}"
        return request

    @contextmanager
    def _reply(
        self,
        method: str,
        path: str,
        *,
        query: Json | None = None,
        headers: Json | None = None,
        body: Mapping[str, object] | None = None,
        nullable: Collection[str] = (),
        content: bytes | None = None,
        accept: str | None = None,
    ) -> Iterator[httpx.Response]:
        """A field that is None is left out, so that it gets the server's default, unless it is `nullable`."""
        kind = None if content is None else "application/octet-stream"
        if body is not None:
            fields = {name: value for name, value in body.items() if value is not None or name in nullable}
            # Half of a surrogate pair goes as a JSON escape, and the server says which field has it.
            text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"), default=_as_text)
            kind, content = "application/json", text.encode(errors="backslashreplace")
        is_slow = path in _WITHOUT_TIMEOUT
        try:
            with self.http.stream(
                method,
                path,
                params=without_nones(query or {}),
                headers=without_nones({"Content-Type": kind, "Accept": accept, **(headers or {})}),
                content=content,
                timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS) if is_slow else self.http.timeout,
            ) as reply:
                if not reply.is_success:
                    reply.read()
                    raise error_from(reply)
                yield reply
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeEncodeError) as error:
            raise InvalidRequestError(f"The request cannot be sent to {self.url}: {error}") from None
        except httpx.TransportError as error:
            raise UnavailableError(f"The API at {self.url} does not answer ({error}).{self._hint}") from None

    def _send(self, method: str, path: str, **request: Any) -> httpx.Response:
        with self._reply(method, path, **request) as reply:
            reply.read()
        return reply

    def _json(self, method: str, path: str, **request: Any) -> Any:
        return self._checked(self._send(method, path, **request), "application/json").json()

    def _file(self, method: str, path: str, **request: Any) -> File:
        reply = self._checked(
            self._send(method, path, **request), request.get("accept", "application/octet-stream")
        )
        name = reply.headers.get("content-disposition", "").partition("filename*=UTF-8''")[2]
        return File(unquote(name), reply.content, reply.headers)

    def _events(self, method: str, path: str, **request: Any) -> Iterator[Any]:
        with self._reply(method, path, **request) as reply:
            # The API sends an event as one line with its name, and one with its JSON.
            event = ""
            for line in self._checked(reply, "text/event-stream").iter_lines():
                field, _, value = line.partition(": ")
                if field == "event":
                    event = value
                elif field == "data" and event == "error":
                    raise error_from(reply, json.loads(value))
                elif field == "data":
                    yield {"event": event, "data": json.loads(value)}

    def _checked(self, reply: httpx.Response, kind: str) -> httpx.Response:
        """A proxy's sign-in page has the status 200 too."""
        if not (sent := reply.headers.get("content-type", "nothing")).startswith(kind):
            raise ApiError(f"{self.url} sent {sent}, and not {kind}. Is it Privity's API?", reply.status_code)
        return reply


def without_nones(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def in_path(id_: str) -> str:
    """Returns an id as it goes at the end of a path, where `.` and `..` would otherwise be resolved."""
    encoded = quote(id_, safe="", errors="surrogatepass")
    return encoded.replace(".", "%2E") if id_ in (".", "..") else encoded


def as_segment(id_: str) -> str:
    """Returns an id as it goes in a path where a slash, even an encoded one, would lead to another route."""
    if not id_ or "/" in id_:
        raise InvalidRequestError(
            f"{id_[:80]!r} is not an id of this kind, which is never empty and has no slash."
        )
    return in_path(id_)


def _as_text(value: object) -> str:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, datetime.date):
        return value.isoformat()
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")
