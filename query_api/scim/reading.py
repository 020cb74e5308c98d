"""Shows the view's users and groups as SCIM resources, one at a time or as a filtered page."""

import contextlib
import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from scim2_models import Context, NotFoundException, Resource, ResponseParameters, ScimFilter, SearchRequest

from infra.background import paced
from processors.access.provisioned import Entry, Provisioned
from query_api.scim import filters
from query_api.scim.members import member
from query_api.scim.schema import GROUP, MOST_RESULTS, TOLERANT, USER, Json, Kind, kind_of, listed
from schemas.times import as_time

_PAGE = 100


def entry_of(directory: Provisioned, kind: Kind, scim_id: str) -> Entry:
    for entry in directory.find(("id", scim_id)):
        if kind_of(entry.name) is kind:
            return entry
    raise NotFoundException(detail=f"No {kind.prefix} has this id.")


def resource_of(entry: Entry, base: str = "", **more: object) -> Resource[Any]:
    """Returns the entry as a model, without its members."""
    kind = kind_of(entry.name)
    meta = {
        "resourceType": kind.title,
        "created": as_time(entry.created),
        "lastModified": as_time(entry.last_mentioned),
        "location": kind.location(base, entry.scim_id),
    }
    known = {kind.named_by: entry.name.partition(":")[2]} | ({"active": entry.active} if kind is USER else {})
    own = {"id": entry.scim_id, "meta": meta, **more}
    # Whoever may write to the log can put anything in a detail, and that must not break every page that has it.
    with contextlib.suppress(ValidationError):
        return kind.model.model_validate(known | json.loads(entry.detail) | own, scim_policy=TOLERANT)
    return kind.model.model_validate(known | own)


def response_parameters(given: Json) -> ResponseParameters[Any]:
    return ResponseParameters.model_validate(given, scim_policy=TOLERANT)


@dataclass(frozen=True)
class Reading:
    directory: Provisioned
    # The URL of /scim/v2.
    base: str

    def one(self, kind: Kind, scim_id: str, asked: ResponseParameters[Any]) -> Json:
        return self._shown(entry_of(self.directory, kind, scim_id), asked)

    def search(self, kinds: Collection[Kind], given: Json) -> Json:
        given = {key.lower(): value for key, value in given.items() if value not in (None, "")}
        if "filter" in given:
            given["filter"] = filters.standard(str(given["filter"]))
        models: Any = USER.model | GROUP.model if len(kinds) > 1 else next(iter(kinds)).model
        asked = SearchRequest[models].model_validate(
            given | {"schemas": [SearchRequest.__schema__], "sortby": None}, scim_policy=TOLERANT
        )
        start, most = asked.start_index or 1, min(_PAGE if asked.count is None else asked.count, MOST_RESULTS)
        if asked.filter is None:
            prefixes = [kind.prefix for kind in kinds]
            total, page = self.directory.count(prefixes), list(self.directory.page(prefixes, start - 1, most))
        else:
            found = [entry for kind in kinds for entry in self._matches(kind, asked.filter)]
            total, page = len(found), sorted(found, key=lambda entry: entry.name)[start - 1 :][:most]
        return listed([self._shown(entry, asked) for entry in paced(page)], total, start)

    def _matches(self, kind: Kind, wanted: ScimFilter[Any]) -> Iterator[Entry]:
        candidates: Iterable[Entry]
        if (look_ups := filters.look_ups(kind, wanted.ast)) is None:
            candidates = self.directory.page([kind.prefix])
        else:
            candidates = {entry for each in look_ups for entry in self.directory.find(each)}
        asked = [each for each in filters.conditions(wanted.ast) if each.attr_path.attr.lower() == "members"]
        named = [filters.member_ids(each) for each in asked]
        ids = None if None in named else [one for each in named for one in each or ()]
        for entry in paced(candidates):
            if kind_of(entry.name) is not kind:
                continue
            members = self.directory.members(entry.name, ids) if asked and kind is GROUP else {}
            more = {"members": [member(*each) for each in members.items()]} if members else {}
            if wanted.match(resource_of(entry, self.base, **more)):
                yield entry

    def _shown(self, entry: Entry, asked: ResponseParameters[Any]) -> Json:
        # The library picks the attributes of one stand-in, since it would take seconds over a large group's members.
        stand_in = {"members": [member("id", entry.name) | {"$ref": "Groups/id"}]}
        resource = resource_of(entry, self.base, **(stand_in if kind_of(entry.name) is GROUP else {}))
        shown = resource.model_dump(scim_ctx=Context.RESOURCE_QUERY_RESPONSE, response_parameters=asked)
        if "members" in shown:
            (keys,), shown["members"] = shown["members"], []
            for scim_id, name in paced(self.directory.members(entry.name).items()):
                whole = member(scim_id, name) | {"$ref": kind_of(name).location(self.base, scim_id)}
                shown["members"].append({key: whole[key] for key in keys})
        return shown
