"""Tokens from an identity provider."""

import time

import httpx
import jwt
import pytest

from query_api.auth.tokens import ClaimNames, OidcVerifier
from query_api.errors import UnauthenticatedError
from schemas.model.access import Asker
from tests.support.scripted import IdentityProvider, serving


@pytest.fixture
def provider():
    with serving(IdentityProvider()) as provider:
        yield provider


@pytest.fixture
def verifier(provider):
    return OidcVerifier(provider.url, "privity", None, ClaimNames("email", "org", "realm.roles"))


async def test_each_claim_is_read_by_its_set_name(provider, verifier):
    token = provider.token(
        email="Ana@Firm.com", org="north", realm={"roles": ["auditor", "operator"]}, groups=["admins"]
    )
    assert await verifier.asker(token) == Asker("north", "ana@firm.com", frozenset({"auditor"}))


@pytest.mark.parametrize(
    "claims",
    [
        {"iss": "http://another"},
        {"aud": "mail"},
        {"exp": 1},
        {"exp": None},
        {"email": None},
        {"email": "ana "},
        {"email_verified": False},
        {"org": "a/b"},
        {"org": None},
    ],
)
async def test_a_token_with_a_wrong_claim_is_refused(provider, verifier, claims):
    with pytest.raises(UnauthenticatedError):
        await verifier.asker(provider.token(**{"email": "ana", "org": "north"} | claims))


@pytest.mark.parametrize(("key", "algorithm"), [(None, "none"), ("s" * 32, "HS256")])
async def test_a_token_without_the_providers_signature_is_refused(provider, verifier, key, algorithm):
    claims = {"email": "ana", "iss": provider.url, "aud": "privity", "exp": time.time() + 600}
    with pytest.raises(UnauthenticatedError):
        await verifier.asker(jwt.encode(claims, key, algorithm, {"kid": provider.key_id}))


async def test_after_a_rotation_the_new_key_works_and_the_old_does_not(provider, verifier):
    old = provider.token(email="ana", org="north")
    await verifier.asker(old)
    provider.rotate()
    assert (await verifier.asker(provider.token(email="ben", org="north"))).user == "ben"
    with pytest.raises(UnauthenticatedError):
        await verifier.asker(old)


def test_a_replica_with_sign_in_takes_no_local_token_and_limits_each_user(stack, firm, provider):
    variables = {
        "PRIVITY_OIDC_ISSUER": provider.url,
        "PRIVITY_OIDC_AUDIENCE": "privity",
        "PRIVITY_OIDC_USER_CLAIM": "sub",
        "PRIVITY_OIDC_TENANT": "north",
        "PRIVITY_RATE_LIMIT": "2",
    }
    with stack.process("signed", "serve", variables=variables) as (url, _):

        def me(user):
            return httpx.get(f"{url}/v1/me", headers={"Authorization": f"Bearer {provider.token(sub=user)}"})

        assert httpx.get(f"{url}/v1/me", headers=firm.headers("ana")).status_code == 401
        assert me("cy").json()["tenant"] == "north"
        replies = [me("ana") for _ in range(6)]
        assert (replies[0].status_code, replies[-1].status_code, me("ben").status_code) == (200, 429, 200)
        assert int(replies[-1].headers["retry-after"]) >= 1


def test_a_server_that_is_not_on_loopback_refuses_to_start_without_sign_in(stack):
    refused = stack.run("serve", "--host", "0.0.0.0", "--port", stack.local.port("open"), code=1)
    assert "PRIVITY_OIDC_ISSUER" in refused.stderr


@pytest.mark.parametrize(
    ("chosen", "missing"),
    [
        ({"PRIVITY_OIDC_TENANT": "north"}, "PRIVITY_OIDC_USER_CLAIM"),
        ({"PRIVITY_OIDC_USER_CLAIM": "email"}, "PRIVITY_OIDC_TENANT_CLAIM"),
    ],
)
def test_sign_in_does_not_start_until_the_user_and_the_tenant_are_chosen(stack, provider, chosen, missing):
    variables = {"PRIVITY_OIDC_ISSUER": provider.url, "PRIVITY_OIDC_AUDIENCE": "privity"} | chosen
    assert (
        missing
        in stack.run("serve", "--port", stack.local.port("unchosen"), code=1, variables=variables).stderr
    )
