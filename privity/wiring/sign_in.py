"""Chooses how tokens are verified, and refuses settings under which a wall could miss its user."""

from infra.settings import Settings, env_var
from privity.wiring.local_tokens import local_key
from query_api.auth.tokens import ClaimNames, LocalVerifier, OidcVerifier, TokenVerifier
from schemas.errors import PrivityError


def verifier_for(settings: Settings, on_loopback: bool) -> TokenVerifier:
    issuer, audience = settings.oidc_issuer, settings.oidc_audience
    if issuer and audience:
        return OidcVerifier(issuer, audience, settings.oidc_jwks_url, _claim_names(settings))
    both = f"{env_var('oidc_issuer')} and {env_var('oidc_audience')}"
    if issuer or audience or settings.oidc_jwks_url:
        raise PrivityError(f"Sign-in needs both {both}.")
    if not on_loopback:
        raise PrivityError(f"A server that is not on loopback needs real sign-in. Set {both}.")
    return LocalVerifier(local_key(settings.home))


def _claim_names(settings: Settings) -> ClaimNames:
    user = settings.oidc_user_claim
    tenant = settings.oidc_tenant_claim
    only_tenant = settings.oidc_tenant
    missing = []
    if not user:
        missing.append(
            f"Set {env_var('oidc_user_claim')} to the claim that names users as your permissions do, such as "
            "`email`. At most providers `sub` is an opaque id, which a wall on user:bob@firm.com would miss."
        )
    if bool(tenant) == bool(only_tenant):
        missing.append(
            f"Set either {env_var('oidc_tenant_claim')} to the claim that names the tenant, or "
            f"{env_var('oidc_tenant')} to the one tenant of all users, such as `default`."
        )
    if missing or not user:
        raise PrivityError(" ".join(["Sign-in cannot tell who is asking.", *missing]))
    return ClaimNames(user, tenant, settings.oidc_roles_claim, only_tenant)
