"""Calls the routes with the tag `scim`. `make client` writes this from the OpenAPI document."""

# mypy: disable-error-code="no-any-return"

from privity.client import types
from privity.client.transport import Transport, in_path


class ScimRoutes(Transport):
    def scim_tokens(self) -> types.ScimTokenList:
        """Lists the SCIM tokens that have not been revoked, without their secrets."""
        return self._json("GET", "/v1/scim/tokens")

    def issue_scim_token(self, name: str, *, until: str | None = None) -> types.IssuedScimToken:
        """Makes a token that is good for `/scim/v2` alone, in this tenant.

        name: Such as `entra`. The log names it as the actor.
        until: When it stops working. Without this, it lasts until revoked.
        """
        return self._json("POST", "/v1/scim/tokens", body={"name": name, "until": until})

    def revoke_scim_token(self, name: str) -> types.ScimToken:
        """Revokes a SCIM token, on every replica, from the next request."""
        return self._json("DELETE", f"/v1/scim/tokens/{in_path(name)}")
