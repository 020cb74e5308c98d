"""Scores the register and lists on estates, by their model-labelled `terms.jsonl` and `lists.jsonl`.

python -m benchmarks.terms.estates FOLDER...

Publish the estates first, with `benchmarks.support.corpus`. It prints each mistake, except for a held-out estate.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.support.provisions import lines_of, term_named
from benchmarks.terms.tags import balanced, terms_by_document
from infra.settings import load_settings
from privity.client import Client, connect
from processors.text.language.durations import rough_days
from processors.text.language.places import place_named
from schemas.model.terms import MAIN_PROVISIONS, TERMS, VALUES

_AS_OF = "2027-01-01"


class Scores:
    def __init__(self) -> None:
        self.counts, self.provisions = defaultdict[str, Counter[str]](Counter), list[tuple[bool, bool]]()

    def note(self, name: str, outcome: str, folder: Path, *details: object) -> None:
        self.counts[name][outcome] += 1
        if outcome not in ("right", "none") and "held-out" not in str(folder):
            print(folder.name, name, outcome, *details)

    def lists(self, client: Client, folder: Path) -> None:
        for line in lines_of(folder / "lists.jsonl"):
            reply = client.ask(line["question"], as_of=_AS_OF)
            found, wanted = {each["document"] for each in reply["documents"] or ()}, set(line["documents"])
            details = line["question"], reply["answer"][:160], "+", found - wanted, "-", wanted - found
            self.note("lists", "right" if found == wanted else "wrong", folder, *details)
            self.counts["listed"].update(
                both=len(found & wanted), extra=len(found - wanted), missed=len(wanted - found)
            )

    def terms(self, client: Client, folder: Path) -> None:
        rows = terms_by_document(client, as_of=_AS_OF)
        labels = {e["document"]: e for e in lines_of(folder / "terms.jsonl") if not e.get("superseded")}
        for name in sorted({*rows, *labels}):
            self.note(
                "rows", "extra" if name not in labels else "right" if name in rows else "missed", folder, name
            )
        for document in sorted(rows.keys() & labels.keys()):
            line, values = labels[document], {name: e and e["value"] for name, e in rows[document].items()}
            for name in VALUES:
                found, wanted = _plain(name, values[name]), _plain(name, line["values"].get(name))
                outcome = "null" if not found else "wrong" if wanted else "extra"
                outcome = outcome if found != wanted else "right" if found else "none"
                self.note(name, outcome, folder, document, found, wanted)
            has = dict.fromkeys(map(term_named, line["provisions"]), True) | line.get("amended", {})
            self.provisions += ((has.get(name, False), bool(values[name])) for name in MAIN_PROVISIONS)


def _plain(name: str, value: str | bool | None) -> object:
    if not isinstance(value, str):
        return value or None
    return rough_days(value) if TERMS[name].type == "duration" else place_named(value)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folders", type=Path, nargs="+")
    scores = Scores()
    for folder in options.parse_args().folders:
        with connect(load_settings(), folder.name, user="ana") as client:
            for name, score in (("lists.jsonl", scores.lists), ("terms.jsonl", scores.terms)):
                if (folder / name).exists():
                    score(client, folder)
    for name, counts in scores.counts.items():
        print(name, dict(counts))
    if scores.provisions:
        print(f"thirteen provisions: balanced accuracy {balanced(scores.provisions):.3f}")


if __name__ == "__main__":
    main()
