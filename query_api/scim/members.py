"""Works out who joins and who leaves a group, without reading the members that a request does not name.

The library's PATCH needs every member as a model, which takes seconds in a large group.
"""

from collections.abc import Callable

from scim2_models import InvalidValueException, MutabilityException, Path, ScimFilter
from scim2_models.path import FilterNode

from infra.background import paced
from processors.access.provisioned import Provisioned
from query_api.scim.filters import member_ids
from query_api.scim.schema import Group, Json, kind_of


class Membership:
    def __init__(self, present: Callable[[], dict[str, str]] = dict) -> None:
        """`present` gives the members' names by id, and is called only for a filter on more than ids."""
        self._present = present
        # Whether each id that the request names is to be a member.
        self._named: dict[str, bool] = {}
        self._others_leave = False

    def replace(self, members: object) -> None:
        self._named, self._others_leave = dict.fromkeys(_ids(members), True), True

    def keep_others(self) -> None:
        self._others_leave = False

    def apply(self, operation: Json) -> None:
        op, value, path = operation["op"], operation.get("value"), Path[Group](operation["path"])
        if op not in ("add", "remove", "replace") or (op != "remove" and "value" not in operation):
            raise InvalidValueException(
                detail="An operation is a remove, or an add or a replace with a value."
            )
        if op == "remove" and isinstance(path.ast, FilterNode) and not getattr(path.ast, "sub_attr", None):
            self._named |= dict.fromkeys(self._selected(path.ast), False)
        elif isinstance(path.ast, FilterNode) or len(path.parts) > 1:
            raise MutabilityException(detail="A member can be added or removed, but not changed.")
        elif op == "replace" or (op == "remove" and value is None):
            self.replace(value)
        else:
            self._named |= dict.fromkeys(_ids(value), op == "add")

    def changes(self, directory: Provisioned, group: str | None) -> tuple[list[str], list[str]]:
        """Returns the names that join and those that leave. Members that SCIM does not know never leave."""
        present = directory.members(group, None if self._others_leave else self._named) if group else {}
        new = [each for each, stays in self._named.items() if stays and each not in present]
        joining = directory.names(new)
        # A provider may still list someone whom it has deleted, and that must not hold up the rest.
        missing = set(new) - joining.keys()
        if strangers := missing - directory.ever_issued(missing):
            raise InvalidValueException(detail=f"No user or group has the id {min(strangers)[:80]!r}.")
        leaving = [name for each, name in present.items() if not self._named.get(each)]
        return list(joining.values()), leaving

    def confirmed(self, directory: Provisioned, group: str) -> dict[str, int]:
        """Returns the members with an end whom the provider now lists for the first time, each with that end."""
        if not (ends := directory.unlisted(group)):
            return {}
        listed = directory.names([each for each, stays in self._named.items() if stays])
        return {name: ends[name] for name in listed.values() if name in ends}

    def _selected(self, selection: FilterNode) -> list[str]:
        if (ids := member_ids(selection)) is not None:
            return ids
        matches = ScimFilter[Group](selection).match
        candidates = [member(*each) for each in self._present().items()]
        candidates += ({"value": each} for each, stays in self._named.items() if stays)
        return [
            each["value"] for each in paced(candidates) if matches(Group.model_validate({"members": [each]}))
        ]


def member(scim_id: str, name: str) -> Json:
    return {"value": scim_id, "type": kind_of(name).title, "display": name.partition(":")[2]}


def _ids(members: object) -> list[str]:
    ids = []
    for each in paced(members if isinstance(members, list) else [] if members is None else [members]):
        if isinstance(each, dict):
            each = next((value for key, value in each.items() if key.lower() == "value"), None)
        if not isinstance(each, str):
            raise InvalidValueException(detail="Each member needs a user's or a group's id as its value.")
        ids.append(each)
    return ids
