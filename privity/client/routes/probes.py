"""Calls the routes with the tag `probes`. `make client` writes this from the OpenAPI document."""

# mypy: disable-error-code="no-any-return"

from privity.client.transport import Transport


class ProbesRoutes(Transport):
    def alive(self) -> dict[str, str]:
        """Calls `GET /healthz`."""
        return self._json("GET", "/healthz")

    def ready(self) -> dict[str, str | list[str]]:
        """Returns a 503 while the replica cannot serve. `problems` lists what is wrong although it can."""
        return self._json("GET", "/readyz")
