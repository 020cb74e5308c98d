"""Calls the HTTP API for the commands."""

import getpass
import json
from collections.abc import Collection
from typing import Any, Self

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_exponential

from infra.local.stack import LocalStack
from infra.loopback import LOOPBACK, is_loopback
from infra.settings import Settings, env_var
from privity.wiring.local_tokens import local_token
from schemas.errors import NeedsOperatorError, PrivityError, UnavailableError
from schemas.names import DEFAULT_TENANT

Json = dict[str, Any]

# A language model may take minutes over an answer, and the API limits that wait itself.
_NO_READ_TIMEOUT = httpx.Timeout(None, connect=5)

# For a request that can safely be repeated, so that a restart of the API or of a store is waited out.
with_retries = Retrying(
    retry=retry_if_exception_type(UnavailableError),
    wait=wait_exponential(0.2, max=2),
    stop=stop_after_delay(60),
    reraise=True,
)


class Client:
    def __init__(self, url: str, token: str, hint: str = "") -> None:
        self.url, self._hint = url, hint
        self.http = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {token}"},
            timeout=httpx.Timeout(120, connect=5),
            trust_env=not is_loopback(url),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.http.close()

    def get(self, path: str, **parameters: Any) -> Json:
        return self.call("GET", path, params=without_nones(parameters))

    def post(self, path: str, body: Json, **parameters: Any) -> Json:
        timeout = _NO_READ_TIMEOUT if path == "/v1/ask" else self.http.timeout
        return self.call("POST", path, json=body, params=without_nones(parameters), timeout=timeout)

    def _silence(self, error: Exception) -> UnavailableError:
        return UnavailableError(f"The API at {self.url} does not answer ({error}).{self._hint}")

    def call(self, method: str, path: str, **options: Any) -> Json:
        body: Json = json.loads(self.content(method, path, **options))
        return body

    def content(self, method: str, path: str, **options: Any) -> bytes:
        try:
            reply = self.http.request(method, path, **options)
        except httpx.TransportError as error:
            raise self._silence(error) from None
        if not reply.is_success:
            raise error_from(reply)
        return reply.content


def error_from(reply: httpx.Response) -> PrivityError:
    is_problem = reply.headers.get("content-type") == "application/problem+json"
    detail = reply.json()["detail"] if is_problem else f"{reply.url} answered {reply.status_code}."
    if is_problem and reply.json()["type"] == NeedsOperatorError.problem_type:
        return NeedsOperatorError(detail)
    return UnavailableError(detail) if reply.status_code in (429, 502, 503, 504) else PrivityError(detail)


def without_nones(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def connect(
    settings: Settings, tenant: str | None, roles: Collection[str] = (), user: str | None = None
) -> Client:
    """Connects as `user`, or as the token's user, or on the local stack as whoever runs the command."""
    local = LocalStack(settings.home, settings.cache).addresses()
    url = settings.url or (local.api if local else None)
    if url is None:
        raise PrivityError(
            f"There is no local stack in {settings.home}. Run `privity up`, or set {env_var('url')}."
        )
    is_local = local is not None and url.replace("//localhost:", f"//{LOOPBACK}:") == local.api
    hint = " Start it with `privity up`." if is_local else ""
    if settings.token is not None and user is None:
        client = Client(url, settings.token.get_secret_value(), hint)
        if tenant is not None and (actual := client.get("/v1/me")["tenant"]) != tenant:
            raise PrivityError(f"{env_var('token')} is for the tenant {actual}, not {tenant}.")
        return client
    if not is_local:
        cause = "--as works on the local stack only" if user else f"{url} is not the local stack"
        raise PrivityError(f"{cause}. Set {env_var('token')} to a token from your identity provider.")
    name = user.removeprefix("user:") if user else getpass.getuser()
    return Client(url, local_token(settings.home, name, tenant or DEFAULT_TENANT, roles), hint)


def sign_in_link(settings: Settings, token: str) -> str:
    """Returns the page's link. The token goes in the fragment, which a browser sends to no server."""
    if (local := LocalStack(settings.home, settings.cache).addresses()) is None:
        raise PrivityError(f"There is no local stack in {settings.home}. Run `privity up`.")
    return f"{local.api}/#token={token}"
