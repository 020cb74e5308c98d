"""Writes docs/reference.md from the code: `make reference`."""

import json
from importlib.resources import files

import typer.main

from infra.settings import Settings, env_var
from privity.cli.main import app
from tests.support.openapi.document import openapi

HEAD = """# Reference

`make reference` writes this page from the code, and a test keeps it current. `privity COMMAND --help` describes
each option, and a running API serves every field at `/openapi.json`.

## Commands

Each also takes `--tenant` and `--json`. Results go to standard output, and progress to standard error. The exit
status is 0 when done, 1 on failure and 2 on wrong usage. `audit` also takes `--from-kafka`, before its tool.
"""
SETTINGS = """
## Settings

Each is a variable, or a line of `privity.toml` in the home, in lower case and without the prefix. A variable
wins. An unknown or invalid one is an error. A running stack takes new settings after `down` and `up`.
"""
HTTP = """
## HTTP

Send `Authorization: Bearer JWT`. Errors are RFC 9457 problem details. 429 and 503 carry `Retry-After`.
"""


def table(columns, rows):
    lines = [
        " | ".join(" ".join(str(cell).split()).replace("|", "\\|") for cell in row)
        for row in (columns, *rows)
    ]
    return "\n".join([f"| {lines[0]} |", "|---" * len(columns) + "|", *(f"| {line} |" for line in lines[1:])])


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
            continue
        shown = [
            each
            for each in command.params
            if not getattr(each, "hidden", False) and each.name not in ("tenant", "as_json")
        ]
        arguments = [
            each.metavar or each.name.upper() for each in shown if each.param_type_name == "argument"
        ]
        options = [
            f"`{(each.secondary_opts or each.opts)[0]}`" for each in shown if each.param_type_name == "option"
        ]
        yield f"`{' '.join((*path, name, *arguments))}`", command.help, " ".join(options)


def settings():
    for name, field in Settings.model_fields.items():
        default = ",".join(field.default) if isinstance(field.default, tuple) else field.default
        yield f"`{env_var(name)}`", "" if default is None else f"`{default}`", field.description


def routes():
    described = openapi()
    for path, methods in described["paths"].items():
        for method, route in methods.items():
            body = (
                route.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            )
            fields = described["components"]["schemas"].get(body.get("$ref", "").rpartition("/")[2], {})
            names = [
                *fields.get("properties", ()),
                *(p["name"] for p in route.get("parameters", ()) if p["in"] == "query"),
            ]
            yield (
                f"`{method.upper()} {path}`",
                route.get("description", ""),
                " ".join(f"`{name}`" for name in names),
            )


def event(name):
    schema = json.loads(files("schemas").joinpath(f"{name}.avsc").read_text())

    def kind(of):
        if isinstance(of, list):
            return f"optional {kind(of[1])}"
        if isinstance(of, str):
            return of
        if "fields" in of:
            return f"`{{{', '.join(field['name'] for field in of['fields'])}}}`"
        return ", ".join(of["symbols"]) if "symbols" in of else f"list of {kind(of['items'])}"

    rows = [(f"`{field['name']}`", kind(field["type"]), field.get("doc", "")) for field in schema["fields"]]
    return f"\n## `{name}.avsc`\n\n{schema['doc']}\n\n{table(('field', 'type', 'meaning'), rows)}"


def reference():
    parts = [
        HEAD,
        table(("command", "does", "options"), commands(typer.main.get_command(app))),
        SETTINGS,
        table(("variable", "default", "meaning"), settings()),
        HTTP,
        table(("route", "does", "takes"), routes()),
        event("document_change"),
        event("permission_change"),
    ]
    return "\n".join(parts) + "\n"


if __name__ == "__main__":
    print(reference(), end="")
