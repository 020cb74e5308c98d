"""Finds the API and a token as the commands do: from the settings, or else on the local stack."""

import getpass
from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING

from infra.loopback import LOOPBACK
from privity.client.routes import Client
from schemas.errors import PrivityError

if TYPE_CHECKING:
    from infra.settings import Settings


def connect(
    settings: "Settings | None" = None,
    tenant: str | None = None,
    roles: Collection[str] = (),
    user: str | None = None,
) -> Client:
    """Connects as `user`, or as the token's user, or on the local stack as whoever runs the program.

    On the local stack each request gets a new token with these `roles`, so the client never expires.
    """
    # Imported late, as a program that brings its own address and token needs none of them.
    from infra.settings import env_var, load_settings
    from schemas.names import DEFAULT_TENANT

    settings = settings or load_settings()
    local = _local_api(settings)
    if (url := settings.url or local) is None:
        raise PrivityError(
            f"There is no local stack in {settings.home}. Run `privity up`, or set {env_var('url')}."
        )
    is_local = url.replace("//localhost:", f"//{LOOPBACK}:") == local
    hint = " Start it with `privity up`." if is_local else ""
    if settings.token is not None and user is None:
        client = Client(url, settings.token.get_secret_value(), hint=hint)
        if tenant is not None and (actual := client.me()["tenant"]) != tenant:
            raise PrivityError(f"{env_var('token')} is for the tenant {actual}, not {tenant}.")
        return client
    if not is_local:
        cause = "--as works on the local stack only" if user else f"{url} is not the local stack"
        raise PrivityError(f"{cause}. Set {env_var('token')} to a token from your identity provider.")
    from privity.wiring.local_tokens import local_token

    name = user.removeprefix("user:") if user else getpass.getuser()
    return Client(url, partial(local_token, settings.home, name, tenant or DEFAULT_TENANT, roles), hint=hint)


def sign_in_link(settings: "Settings", token: str) -> str:
    """Returns the page's link. The token goes in the fragment, which a browser sends to no server."""
    if (local := _local_api(settings)) is None:
        raise PrivityError(f"There is no local stack in {settings.home}. Run `privity up`.")
    return f"{local}/#token={token}"


def _local_api(settings: "Settings") -> str | None:
    from infra.local.stack import LocalStack

    addresses = LocalStack(settings.home, settings.cache).addresses()
    return addresses.api if addresses else None
