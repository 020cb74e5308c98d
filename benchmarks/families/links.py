"""Finds the links among each folder's documents, and scores them where it has `relations.jsonl`. It needs no stack.

python -m benchmarks.families.links FOLDER... [--list]
"""

import argparse
import json
from contextlib import closing
from pathlib import Path

from benchmarks.chunking import RoughWindow
from processors.parsing.parser import Parser
from processors.text.analysis import analyse
from processors.text.language.sketch import sketch
from query_api.families.linking.links import find_links
from schemas.events.documents import Revision
from schemas.model.index import Manifest


def manifests(parser: Parser, docs: Path) -> list[Manifest]:
    found = []
    for path in sorted(each for each in docs.rglob("*") if each.is_file()):
        parsed = parser.parse(path.read_bytes(), path.name)
        analysis = analyse(parsed, RoughWindow(), "1.txt")
        revision = Revision("default", path.relative_to(docs).as_posix(), 1, 0)
        found.append(
            Manifest(
                revision=revision, card=analysis.card, lineage=analysis.lineage, sketch=sketch(parsed.text)
            )
        )
    return found


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folders", type=Path, nargs="+")
    options.add_argument(
        "--list", action="store_true", help="Print each link that is not both found and labelled."
    )
    given, found, labelled = options.parse_args(), set(), set()
    with closing(Parser()) as parser:
        for folder in given.folders:
            links = find_links(manifests(parser, folder / "docs"))
            found |= {(folder.name, e.source[1], e.kind, e.target[1]) for e in links if e.kind != "akin"}
            for labels in folder.glob("relations.jsonl"):
                lines = map(json.loads, labels.read_text().splitlines())
                labelled |= {(folder.name, e["document"], e["relation"], e["target"]) for e in lines}
    for link in sorted(found ^ labelled) if given.list else ():
        print("found " if link in found else "missed", *link, sep="  ")
    print(
        f"{len(labelled)} links labelled, {len(found)} found, and {len(found & labelled)} of those are labelled"
    )


if __name__ == "__main__":
    main()
