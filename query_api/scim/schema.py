"""Declares the attributes that SCIM keeps, and what the discovery endpoints say.

The log is kept forever, so these are only the attributes by which providers match people. Any other is accepted and
dropped, a password included. A model's docstring is its description at /Schemas.
"""

from dataclasses import dataclass
from typing import Annotated, Any

import scim2_models as scim
from pydantic import Field, model_validator
from scim2_models import URN, CaseExact, ComplexAttribute, Required, Resource, ScimPolicy, Uniqueness
from scim2_models.resources.resource import AnyExtension

Json = dict[str, Any]

MOST_RESULTS = 1000
ENTERPRISE = str(scim.EnterpriseUser.__schema__)
TOLERANT = ScimPolicy(
    unknown=ScimPolicy.Unknown.ignore,
    remove_value_as_filter=ScimPolicy.RemoveValue.apply,
    unmatched_path_filter=ScimPolicy.UnmatchedPathFilter.create,
)


class Email(ComplexAttribute):
    # The library's own type rewrites an address, and refuses one such as ana@firm.local.
    value: str | None = None
    display: str | None = None
    type: str | None = Field(None, examples=["work", "home", "other"])
    primary: bool | None = None


class Manager(ComplexAttribute):
    value: Annotated[str | None, CaseExact.true] = None

    @model_validator(mode="before")
    @classmethod
    def _as_entra_sends_it(cls, given: object) -> object:
        one = given[0] if isinstance(given, list) and len(given) == 1 else given
        return {"value": one or None} if isinstance(one, str) else one


class EnterpriseUser(scim.Extension):
    """A user's place in the firm."""

    __schema__ = URN(ENTERPRISE)

    employee_number: str | None = None
    department: str | None = None
    manager: Manager | None = None


class User(Resource[AnyExtension]):
    """A user, whom permissions name as user:USERNAME."""

    __schema__ = scim.User.__schema__

    user_name: Annotated[str | None, Uniqueness.server, Required.true] = None
    name: scim.Name | None = None
    display_name: str | None = None
    title: str | None = None
    emails: list[Email] | None = Field(None, max_length=50)
    active: bool | None = None


class Group(Resource[Any]):
    """A group, which permissions name as group:DISPLAYNAME."""

    __schema__ = scim.Group.__schema__

    display_name: Annotated[str | None, Uniqueness.server, Required.true] = None
    members: list[scim.GroupMember] | None = None


@dataclass(frozen=True)
class Kind:
    """Ties a resource type to the names that permissions use."""

    prefix: str
    model: type[Resource[Any]]
    # The attribute that holds the name.
    named_by: str

    @property
    def title(self) -> str:
        return self.prefix.title()

    def location(self, base: str, scim_id: str) -> str:
        return f"{base}/{self.title}s/{scim_id}"


USER, GROUP = Kind("user", User[EnterpriseUser], "userName"), Kind("group", Group, "displayName")


def kind_of(name: str) -> Kind:
    return USER if name.startswith("user:") else GROUP


def listed(resources: list[Json], total: int, start: int = 1) -> Json:
    # Written out, since the library drops an empty `Resources`, which Okta and Entra expect.
    return {
        "schemas": [scim.ListResponse.__schema__],
        "totalResults": total,
        "startIndex": start,
        "itemsPerPage": len(resources),
        "Resources": resources,
    }


def configuration(base: str) -> Json:
    bearer = {
        "type": "oauthbearertoken",
        "name": "Bearer token",
        "description": "A token from `privity scim token`, or a user's with the role access-admin.",
    }
    offered = {
        "patch": {"supported": True},
        "filter": {"supported": True, "maxResults": MOST_RESULTS},
        "bulk": {"supported": False, "maxOperations": 0, "maxPayloadSize": 0},
        **{feature: {"supported": False} for feature in ("changePassword", "sort", "etag")},
        "authenticationSchemes": [bearer],
    }
    return _published(scim.ServiceProviderConfig.model_validate(offered), f"{base}/ServiceProviderConfig")


def resource_types(base: str) -> list[Json]:
    types = [scim.ResourceType.from_resource(kind.model) for kind in (USER, GROUP)]
    return [_published(each, f"{base}/ResourceTypes/{each.id}") for each in types]


def schemas(base: str) -> list[Json]:
    described = [User.to_schema(), Group.to_schema(), EnterpriseUser.to_schema()]
    return [_published(each, f"{base}/Schemas/{each.id}") for each in described]


def _published(resource: Resource[Any], location: str) -> Json:
    resource.meta = scim.Meta(resource_type=type(resource).__name__, location=location)
    return resource.model_dump(scim_ctx=scim.Context.RESOURCE_QUERY_RESPONSE)
