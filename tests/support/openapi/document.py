"""Gives the API's OpenAPI document without a server."""

import importlib
import inspect
from pathlib import Path
from unittest.mock import MagicMock

from query_api.http.app import create_app

ROOT = Path(__file__).parents[3]
# The reference lists these first, and the others by name.
FIRST = (
    "query_routes",
    "document_routes",
    "register_routes",
    "review_routes",
    "change_routes",
    "audit_routes",
)


def router_makers():
    """Yields each function named `*_routes` of the query API's modules named `*routes.py`."""
    for path in sorted((ROOT / "query_api").rglob("*routes.py")):
        module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
        for name, maker in inspect.getmembers(module, inspect.isfunction):
            if name.endswith("_routes") and name[0] != "_" and maker.__module__ == module.__name__:
                yield maker


def openapi():
    makers = sorted(router_makers(), key=lambda each: (*FIRST, each.__name__).index(each.__name__))
    return _with_stand_ins(create_app, routers=[_with_stand_ins(each) for each in makers]).openapi()


def _with_stand_ins(maker, **given):
    return maker(**{name: MagicMock() for name in inspect.signature(maker).parameters} | given)
