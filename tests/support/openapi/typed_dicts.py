"""Writes JSON schemas as Python annotations and TypedDicts."""

import keyword
import textwrap

SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
# What a request may hold in place of a string, since the transport encodes it.
ENCODED = {"date": "datetime.date", "date-time": "datetime.datetime", "application/octet-stream": "bytes"}


def docstring(paragraphs, indent):
    """Returns the paragraphs as a docstring's source. Those after the first are a list."""
    first, *others = (" ".join(each.replace("\\", "\\\\").replace('"', '\\"').split()) for each in paragraphs)
    width = 114 - indent
    lines = textwrap.wrap(first, width) + [""] * bool(others)
    lines += [line for each in others for line in textwrap.wrap(each, width, subsequent_indent="    ")]
    return textwrap.indent('"""' + "\n".join(lines) + "\n" * (len(lines) > 1) + '"""', " " * indent)


class TypedDicts:
    """Collects the objects that the annotations name, each after those that it holds."""

    def __init__(self, document):
        self.components = document["components"]["schemas"]
        self.schemas, self.tags, self.in_replies = {}, {}, set()

    def resolved(self, schema):
        return self.components[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema

    def name_of(self, schema):
        name = schema["$ref"].rpartition("/")[2] if "$ref" in schema else schema["title"]
        return "".join(filter(str.isalnum, name.removesuffix("-Output")))

    def collect(self, schema, tag, is_reply):
        found = self.resolved(schema)
        inner = [found.get(key) for key in ("items", "additionalProperties", "contentSchema")]
        inner += [each for key in ("anyOf", "oneOf", "prefixItems") for each in found.get(key, ())]
        for each in (*inner, *found.get("properties", {}).values()):
            if isinstance(each, dict):
                self.collect(each, tag, is_reply)
        if "properties" in found:
            name = self.name_of(schema)
            self.schemas.setdefault(name, found)
            self.tags.setdefault(name, set()).add(tag)
            if is_reply:
                self.in_replies.add(name)

    def annotation(self, schema, is_reply, prefix=""):
        return " | ".join(dict.fromkeys(self._alternatives(schema, is_reply, prefix)))

    def _alternatives(self, schema, is_reply, prefix):
        def of(inner):
            return self.annotation(inner, is_reply, prefix) if isinstance(inner, dict) else "Any"

        found = self.resolved(schema)
        if "properties" in found:
            yield prefix + self.name_of(schema)
        elif "contentSchema" in found:
            yield of(found["contentSchema"])
        elif choices := found.get("anyOf") or found.get("oneOf"):
            for each in choices:
                yield from self._alternatives(each, is_reply, prefix)
        elif "enum" in found or "const" in found:
            yield f"Literal{found.get('enum') or [found['const']]}"
        elif found.get("type") == "array":
            items = {"anyOf": found["prefixItems"]} if "prefixItems" in found else found.get("items")
            yield f"{'list' if is_reply else 'Sequence'}[{of(items)}]"
        elif found.get("type") == "object":
            yield f"{'dict' if is_reply else 'Mapping'}[str, {of(found.get('additionalProperties'))}]"
        else:
            if not is_reply and (
                encoded := ENCODED.get(found.get("format") or found.get("contentMediaType"))
            ):
                yield encoded
            yield SCALARS[found["type"]] if "type" in found else "Any"

    def module_of(self, name):
        return next(iter(self.tags[name])) if len(self.tags[name]) == 1 else "common"

    def source(self, name):
        schema, is_reply = self.schemas[name], name in self.in_replies
        # A reply has every field, also one that has a default.
        required = schema["properties"] if is_reply else schema.get("required", ())
        fields = {
            field: ("{}" if field in required else "NotRequired[{}]").format(self.annotation(each, is_reply))
            for field, each in schema["properties"].items()
        }
        if any(map(keyword.iskeyword, fields)):
            return f"{name} = TypedDict({name!r}, {{{', '.join(f'{k!r}: {v}' for k, v in fields.items())}}})"
        lines = [f"class {name}(TypedDict):"]
        lines += [docstring([schema["description"]], 4)] if "description" in schema else []
        for field, each in schema["properties"].items():
            lines.append(f"    {field}: {fields[field]}")
            lines += [docstring([each["description"]], 4)] if "description" in each else []
        return "\n".join(lines)
