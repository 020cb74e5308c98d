"""Chooses how tokens are verified, and refuses settings under which a wall could miss its user."""

from infra.settings import Settings, variable
from privity.bootstrap.signing import local_key
from query_api.tokens import ClaimNames, LocalVerifier, OidcVerifier, Verifier
from schemas.errors import PrivityError


def verifier_for(settings: Settings, on_loopback: bool) -> Verifier:
    issuer, audience = settings.oidc_issuer, settings.oidc_audience
    if issuer and audience:
        return OidcVerifier(issuer, audience, settings.oidc_jwks_url, _claim_names(settings))
    both = f"{variable('oidc_issuer')} and {variable('oidc_audience')}"
    if issuer or audience or settings.oidc_jwks_url:
        raise PrivityError(f"Sign-in needs both {both}.")
    if not on_loopback:
        raise PrivityError(f"A server that is not on loopback needs real sign-in. Set {both}.")
    return LocalVerifier(local_key(settings.home))


def _claim_names(settings: Settings) -> ClaimNames:
    user, tenant, only_tenant, missing = (
        settings.oidc_user_claim,
        settings.oidc_tenant_claim,
        settings.oidc_tenant,
        [],
    )
    if not user:
        missing.append(
            f"Set {variable('oidc_user_claim')} to the claim that names users as your permissions do, such as "
            "`email`. At most providers `sub` is an opaque id, which a wall on user:bob@firm.com would miss."
        )
    if bool(tenant) == bool(only_tenant):
        missing.append(
            f"Set either {variable('oidc_tenant_claim')} to the claim that names the tenant, or "
            f"{variable('oidc_tenant')} to the one tenant of all users, such as `default`."
        )
    if missing or not user:
        raise PrivityError(" ".join(["Sign-in cannot tell who is asking.", *missing]))
    return ClaimNames(user, tenant, settings.oidc_roles_claim, only_tenant)
