"""Defines the parameters that several routes take: the asker with their role checked, and a document's id."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, Path, Request
from fastapi.security import HTTPBearer
from starlette.convertors import PathConvertor, register_url_convertor

from query_api.auth.suspension import refuse_suspended_promptly
from query_api.errors import MissingRoleError
from schemas.model.access import Asker, Role
from schemas.names import Id

# Only so that OpenAPI lists the scheme.
_BEARER = Depends(HTTPBearer(bearerFormat="JWT", auto_error=False))


class _AnyPath(PathConvertor):
    # An id may hold a line break, at which Starlette's own pattern stops.
    regex = "(?s:.*)"


register_url_convertor("path", _AnyPath())


def _with_any(*roles: Role, unless_suspended: bool = True) -> Callable[..., Awaitable[Asker]]:
    async def checked(request: Request, _: Annotated[object, _BEARER]) -> Asker:
        asker: Asker = request.scope["asker"]
        if roles and asker.roles.isdisjoint(roles):
            raise MissingRoleError(f"This needs the role {' or '.join(roles)}.")
        if roles and unless_suspended:
            await refuse_suspended_promptly(request.app.state.barrier, asker)
        return asker

    return checked


Anyone = Annotated[Asker, Depends(_with_any())]
Publisher = Annotated[Asker, Depends(_with_any("publisher"))]
AccessAdmin = Annotated[Asker, Depends(_with_any("access-admin"))]
# SCIM waits for current permissions in any case, and refuses a suspended user then.
ScimAdmin = Annotated[Asker, Depends(_with_any("access-admin", unless_suspended=False))]
# On these routes, each op needs one of the two roles.
DocumentSender = Annotated[Asker, Depends(_with_any("publisher", "records-admin"))]
PermissionSender = Annotated[Asker, Depends(_with_any("access-admin", "records-admin"))]
HoldReader = Annotated[Asker, Depends(_with_any("records-admin", "auditor"))]
Auditor = Annotated[Asker, Depends(_with_any("auditor"))]
DocumentId = Annotated[Id, Path(alias="id", description="It may hold slashes, encoded or not.")]
