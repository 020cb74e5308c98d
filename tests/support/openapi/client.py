"""Writes the client's `routes` and `types` packages from the OpenAPI document: `make client`."""

import subprocess
from collections import Counter, defaultdict

from ruff import find_ruff_bin

from tests.support.openapi.document import ROOT, openapi
from tests.support.openapi.methods import Operation
from tests.support.openapi.typed_dicts import TypedDicts

CLIENT = ROOT / "privity/client"
# Identity providers and Prometheus have clients of their own.
LEFT_OUT = ("/scim/v2", "/metrics")
GENERATED = "`make client` writes this from the OpenAPI document."
# Ruff removes those that a module does not use. On Python 3.11, pydantic refuses the TypedDict of `typing`.
IMPORTS = """
import datetime
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NotRequired
from typing_extensions import TypedDict
"""
CLIENT_CLASS = '''
class Client({}):
    """Calls Privity's HTTP API: `Client(url, token).ask("How long does our NDA with Bosch last?")`."""
'''


def operations_of(document, types):
    operations = [
        Operation(verb, path, document, types)
        for path, verbs in document["paths"].items()
        if not path.startswith(LEFT_OUT)
        for verb in verbs
    ]
    for each in operations:
        for schema in each.replies.values():
            types.collect(schema, each.tag, is_reply=True)
    for each in operations:
        for argument in each.arguments():
            types.collect(argument.schema, each.tag, is_reply=False)
    return operations


def route_modules(operations):
    methods = [(each.tag, name, source) for each in operations for name, source in each.methods()]
    if twice := [name for name, count in Counter(name for _, name, _ in methods).items() if count > 1]:
        raise ValueError(f"Several routes would be the methods {twice}. Rename a route's function.")
    classes = {tag: f"{tag.title().replace('_', '')}Routes" for tag, _, _ in methods}
    for tag, name in classes.items():
        yield (
            tag,
            [
                f'"""Calls the routes with the tag `{tag}`. {GENERATED}"""',
                '# mypy: disable-error-code="no-any-return"',
                IMPORTS,
                "from privity.client import types",
                "from privity.client.transport import File, Transport, as_segment, in_path",
                f"class {name}(Transport):",
                *(source for its_tag, _, source in methods if its_tag == tag),
            ],
        )
    yield (
        "__init__",
        [
            f'"""Gives `Client` a method for each route. {GENERATED}"""',
            *(f"from privity.client.routes.{tag} import {name}" for tag, name in classes.items()),
            CLIENT_CLASS.format(", ".join(classes.values())),
        ],
    )


def type_modules(types):
    modules = defaultdict(list)
    for name in types.schemas:
        modules[types.module_of(name)].append(name)
    common = f"from privity.client.types.common import {', '.join(modules['common'])}"
    for module, names in modules.items():
        whose = "of several tags" if module == "common" else f"with the tag `{module}`"
        yield (
            module,
            [
                f'"""Types the JSON of the routes {whose}. {GENERATED}"""',
                IMPORTS,
                common * (module != "common"),
                *map(types.source, names),
            ],
        )
    yield (
        "__init__",
        [
            f'"""Types each request and reply, such as `AskReply`. {GENERATED}"""',
            *(f"from privity.client.types.{module} import *  # noqa: F403" for module in modules),
        ],
    )


def formatted(path, source):
    for command in (["check", "--fix-only", "--select", "F401,I"], ["format"]):
        source = subprocess.run(
            [find_ruff_bin(), *command, "--quiet", "--stdin-filename", path],
            input=source,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=True,
            cwd=ROOT,
        ).stdout
    return source


def generated(document):
    """Returns each module's source, by its path."""
    types = TypedDicts(document)
    packages = {"routes": route_modules(operations_of(document, types)), "types": type_modules(types)}
    sources = {
        CLIENT / package / f"{name}.py": "\n\n".join(parts) + "\n"
        for package, modules in packages.items()
        for name, parts in modules
    }
    return {path: formatted(path, source) for path, source in sources.items()}


def written():
    return {path: path.read_text("utf-8") for path in CLIENT.glob("*/*.py")}


if __name__ == "__main__":
    before, after = written(), generated(openapi())
    for path, source in after.items() - before.items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(source, "utf-8")
    for path in before.keys() - after.keys():
        path.unlink()
