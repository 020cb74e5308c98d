"""The code keeps the shape that CONTRIBUTING.md describes. import-linter checks who imports whom."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCE = ("schemas", "topics", "infra", "processors", "streams", "query_api", "privity")


def modules(*folders):
    return [path for folder in folders for path in (ROOT / folder).rglob("*.py")]


def test_no_folder_has_more_than_sixteen_modules():
    sizes = Counter(path.parent for path in modules(*SOURCE, "tests", "benchmarks", "training"))
    assert {folder: size for folder, size in sizes.items() if size > 16} == {}


def test_each_package_says_where_to_start():
    folders = {path.parent for path in modules(*SOURCE)}
    told = {
        folder: ast.get_docstring(ast.parse((folder / "__init__.py").read_text())) or "" for folder in folders
    }
    assert [folder for folder, text in told.items() if "`" not in text] == []
