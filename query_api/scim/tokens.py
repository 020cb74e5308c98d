"""Issues, lists and revokes the tokens that identity providers use for SCIM."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from processors.access.provisioned import Token
from processors.access.rule import FOREVER
from query_api.auth.scim_tokens import digest_of, new_secret
from query_api.errors import NotFoundError, OutdatedError, RefusalError
from query_api.scim.log import ScimLog, event
from schemas.events.permissions import Until
from schemas.model.access import Asker
from schemas.times import as_time, now


def _checked_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", name):
        raise ValueError(
            "use a word such as entra-2, of up to 64 letters, digits, dots, hyphens and underscores"
        )
    return name.lower()


TokenName = Annotated[str, AfterValidator(_checked_name)]


class ScimTokenRequest(BaseModel, extra="forbid"):
    name: TokenName = Field(description="Such as `entra`. The log names it as the actor.")
    until: Until | None = Field(
        None, description="When it stops working. Without this, it lasts until revoked."
    )


class ScimToken(BaseModel):
    name: str
    issued: datetime
    issued_by: str | None
    until: datetime | None


class IssuedScimToken(ScimToken):
    token: str = Field(description="The secret. Only its hash is kept, so it is never shown again.")


class ScimTokenList(BaseModel):
    tokens: list[ScimToken]


@dataclass(frozen=True)
class ScimTokens:
    log: ScimLog

    async def issue(self, asker: Asker, request: ScimTokenRequest) -> IssuedScimToken:
        directory, secret, name = await self.log.read(asker), new_secret(asker.tenant), request.name
        issuing = event(
            asker, "issue_token", f"token:{name}", "For SCIM", detail=digest_of(secret), until=request.until
        )
        if issuing.ends is not None and issuing.ends <= now():
            raise RefusalError("until: that time has passed.")
        # To replace it would cut off the provider that uses it, and with it every later deactivation.
        if not any(each.name == name and each.ends > now() for each in directory.tokens()):
            await self.log.write(asker, [issuing])
        for token in directory.tokens(digest_of(secret)):
            return IssuedScimToken(**dict(_shown(token)), token=secret)
        raise OutdatedError(
            f"A SCIM token is already called {name}. Choose another name, or revoke it first."
        )

    async def all(self, asker: Asker) -> ScimTokenList:
        return ScimTokenList(tokens=[_shown(each) for each in (await self.log.read(asker)).tokens()])

    async def revoke(self, asker: Asker, name: str) -> ScimToken:
        for token in (await self.log.read(asker)).tokens():
            if token.name == name:
                await self.log.write(asker, [event(asker, "revoke_token", f"token:{name}", "For SCIM")])
                return _shown(token)
        raise NotFoundError(f"No SCIM token is called {name}. `privity scim tokens` lists them.")


def _shown(token: Token) -> ScimToken:
    until = None if token.ends == FOREVER else as_time(token.ends)
    return ScimToken(name=token.name, issued=as_time(token.issued), issued_by=token.actor, until=until)
