"""Writes an operation of the OpenAPI document as the client's methods, one for each form of its reply."""

import keyword
import re
from dataclasses import dataclass

from tests.support.openapi.typed_dicts import docstring

JSON, EVENTS, CSV, FILE = "application/json", "text/event-stream", "text/csv", "application/octet-stream"

# A method is named as its route's function is, but for these, whose names are clear only beside their paths.
NAMES = {
    "POST /v1/register": "register",
    "POST /v1/register/export": "export_register",
    "POST /v1/reviews": "create_review",
    "GET /v1/reviews": "reviews",
    "GET /v1/reviews/{id}": "review",
    "GET /v1/reviews/{id}/export": "export_review",
    "POST /v1/reviews/{id}/checks": "check_cell",
    "DELETE /v1/reviews/{id}": "delete_review",
    "GET /v1/playbooks": "playbooks",
    "POST /v1/review": "review_stream",
    "POST /v1/review/workbook": "review_workbook",
    "PUT /v1/documents/{id}": "put_document",
    "DELETE /v1/documents/{id}": "delete_document",
    "POST /v1/permissions": "change_permissions",
    "POST /v1/permissions/renames": "carry_permissions",
}


@dataclass(frozen=True)
class Argument:
    key: str
    place: str
    schema: dict
    is_required: bool

    @property
    def name(self):
        return self.key.replace("-", "_") + "_" * keyword.iskeyword(self.key)

    @property
    def meaning(self):
        default = self.schema.get("default")
        told = f" The default is {default!r}." if default and isinstance(default, int | str) else ""
        return f"{self.schema.get('description', '')}{told}".strip()


class Operation:
    def __init__(self, verb, path, document, types):
        self.verb, self.path, self.paths, self.types = verb.upper(), path, document["paths"], types
        self.described = document["paths"][path][verb]
        self.tag = re.sub(r"\W", "_", self.described["tags"][0].lower())
        name = self.described["summary"].lower().replace(" ", "_")
        self.name = NAMES.get(
            f"{self.verb} {path}", f"audit_{name}" if path.startswith("/v1/audit/") else name
        )
        self.status, reply = min(self.described["responses"].items())
        self.replies = {
            form: each.get("schema") or each.get("itemSchema", {})
            for form, each in reply.get("content", {}).items()
        }
        if EVENTS in self.replies:
            # The transport raises an `error` event.
            events = self.replies[EVENTS]["oneOf"]
            self.replies[EVENTS] = {
                "oneOf": [e for e in events if e["properties"]["event"]["const"] != "error"]
            }

    def arguments(self):
        """Returns what the path needs, then the body's fields, then the rest."""
        parameters = [
            Argument(each["name"], each["in"], each["schema"], each["required"])
            for each in self.described.get("parameters", ())
        ]
        return sorted((*self._body(), *parameters), key=lambda each: each.place != "path")

    def _body(self):
        bodies = self.described.get("requestBody", {}).get("content", {})
        if FILE in bodies:
            return [Argument("content", "file", {}, True)]
        if not bodies:
            return []
        schema = bodies[JSON]["schema"]
        if (name := self.types.name_of(schema)) in self.types.in_replies:
            # What a reply gave is sent back whole.
            return [Argument(re.sub(r"\B(?=[A-Z])", "_", name).lower(), "whole", schema, True)]
        body = self.types.resolved(schema)
        return [
            Argument(key, "body", each, key in body.get("required", ()))
            for key, each in body["properties"].items()
            if key != "stream"
        ]

    def methods(self):
        """Yields each method's name and source."""
        first, *others = sorted(self.replies, key=lambda form: form != JSON) or [None]
        told = self.described.get("description", f"Calls `{self.verb} {self.path}`.")
        meanings = [f"{each.name}: {each.meaning}" for each in self.arguments() if each.meaning]
        yield self.name, self._method(self.name, first, [told, *meanings])
        for form in others:
            suffix, told = {EVENTS: ("stream", "as events, while it is made"), CSV: ("csv", "as a CSV file")}[
                form
            ]
            name = f"{self.name}_{suffix}"
            yield name, self._method(name, form, [f"Gives the reply of `{self.name}` {told}."])

    def _method(self, name, form, paragraphs):
        reply = self.types.annotation(self.replies[form], True, "types.") if form in (JSON, EVENTS) else None
        helper, returned = {JSON: ("_json", reply), EVENTS: ("_events", f"Iterator[{reply}]")}.get(
            form, ("_send", "None") if self.status == "204" else ("_file", "File")
        )
        call = f"self.{helper}({self.verb!r}, {', '.join(self._sent(form))})"
        return "\n".join(
            [
                f"    def {name}({', '.join(self._signature())}) -> {returned}:",
                docstring(paragraphs, 8),
                f"        {'return ' * (returned != 'None')}{call}",
            ]
        )

    def _signature(self):
        required, optional = [], []
        for each in self.arguments():
            kind = "bytes" if each.place == "file" else self.types.annotation(each.schema, False, "types.")
            if each.is_required:
                required.append(f"{each.name}: {kind}")
            else:
                optional.append(f"{each.name}: {kind.removesuffix(' | None')} | None = None")
        return ["self", *required, *["*"] * bool(optional), *optional]

    def _sent(self, form):
        path, fields = self.path, {"query": [], "header": [], "body": []}
        whole = []
        for each in self.arguments():
            if each.place == "path":
                # The server decodes a slash before it routes, so one must not lead to a longer route.
                before, mark, _ = self.path.partition(f"{{{each.key}}}")
                is_last = not any(other.startswith(f"{before}{mark}/") for other in self.paths)
                path = path.replace(mark, f"{{{'in_path' if is_last else 'as_segment'}({each.name})}}")
            elif each.place in fields:
                fields[each.place].append(each)
            else:
                whole.append(f"{'content' if each.place == 'file' else 'body'}={each.name}")
        yield "f" * (path != self.path) + repr(path)
        yield from whole
        yield from ["accept='text/csv'"] if form == CSV else ()
        for place, name in (("body", "body"), ("query", "query"), ("header", "headers")):
            pairs = [f"{each.key!r}: {each.name}" for each in fields[place]]
            pairs += ["'stream': True"] if place == "body" and form == EVENTS and JSON in self.replies else []
            yield from [f"{name}={{{', '.join(pairs)}}}"] if pairs else ()
        # Elsewhere None leaves a field out, so that it gets the server's default.
        nulls = [
            each.key
            for each in fields["body"]
            if each.is_required and {"type": "null"} in each.schema.get("anyOf", ())
        ]
        yield from [f"nullable={nulls}"] if nulls else ()
