"""Scores the cards' titles and parties by the labels of CUAD's experts. It needs no stack.

python -m benchmarks.families.cards DATA [--share tuning] [--estates FOLDER...]

DATA holds the unpacked `contracts` and `provisions`. The rules were written on the `tuning` three quarters alone, whose
mistakes are printed. An estate is scored by its `cards.jsonl`, which also labels the effective date and the signers.
"""

import argparse
import json
import re
import zlib
from collections import defaultdict
from contextlib import closing
from difflib import SequenceMatcher
from pathlib import Path
from statistics import fmean

from benchmarks.chunking import RoughWindow
from processors.parsing.parser import Parser
from processors.text.analysis import analyse

_FORMS = r"\b(?:the|inc|incorporated|corp|corporation|co|company|ltd|limited|llc|lp|plc|and)\b"
# A form's label may be "the seller" or "Franchisee", which names no one.
_NOBODY = re.compile(r"[a-z ]+|You|[A-Z][a-z]+(?:ee|or|er)")


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", re.sub(_FORMS, "", name.lower().replace(".", "")))


def alike(one: str, other: str) -> bool:
    """Allows for the labels' typing mistakes, and for a few words more or fewer."""
    return SequenceMatcher(None, plain(one), plain(other)).ratio() >= 0.8


def labelled_parties(label: str) -> list[str]:
    """Drops the short names in brackets, blanks, and entries such as `Acme and Zix ("Parties")`."""
    entries = [each for each in label.split(";") if not re.search(r"[\"“”']\s*Part(?:y|ies)\b", each)]
    entries = entries if len(entries) > 1 else label.split(";")[:2]
    names = [re.sub(r"\([^()]*[\"“”'][^()]*\)|\([^()]*$", "", each).strip() for each in entries]
    return [name for name in names if len(set(plain(name))) > 1 and not _NOBODY.fullmatch(name)]


def is_named(party: str, name: str) -> bool:
    short, long = sorted((plain(party), plain(name)), key=len)
    return alike(party, name) or (len(short) >= 3 and short in long)


def score_estates(parser: Parser, folders: list[Path]) -> None:
    right = defaultdict[str, list[bool]](list)
    for folder in folders:
        for label in map(json.loads, (folder / "cards.jsonl").read_text().splitlines()):
            parsed = parser.parse((folder / "docs" / label["document"]).read_bytes(), label["document"])
            card = analyse(parsed, RoughWindow(), "1.txt").card
            right["title"].append(alike(card.title, label["title"]))
            if label["effective"]:
                right["effective date"].append((card.effective or card.date) == label["effective"])
            for name in ("parties", "signed_by") if label["parties"] else ():
                found = getattr(card, name)
                right[f"{name} found"] += (any(is_named(a, b) for a in found) for b in label[name])
                right[f"{name} right"] += (any(is_named(a, b) for b in label[name]) for a in found)
    print(", ".join(f"{name} {fmean(each):.1%} of {len(each)}" for name, each in sorted(right.items())))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--share", choices=("tuning", "held-out"), default="held-out")
    options.add_argument("--estates", type=Path, nargs="+")
    given, outcomes = options.parse_args(), []
    with closing(Parser()) as parser:
        if given.estates:
            score_estates(parser, given.estates)
        for line in map(json.loads, (given.data / "provisions/commercial.jsonl").read_text().splitlines()):
            if (zlib.crc32(line["document"].encode()) % 4 == 3) != (given.share == "held-out"):
                continue
            text = (given.data / "contracts/docs" / line["document"]).read_text("utf-8-sig")
            card = analyse(parser.parse_text(text, "1.txt"), RoughWindow(), "1.txt").card
            title, label = line["values"].get("Document Name", ""), line["values"].get("Parties", "")
            names = labelled_parties(label)
            none_wrong = all(
                is_named(each, label) or any(is_named(each, n) for n in names) for each in card.parties
            )
            found = sum(any(is_named(each, name) for each in card.parties) for name in names)
            outcomes.append(
                (alike(card.title, title), none_wrong and found >= min(2, len(names)), none_wrong)
            )
            if given.share == "tuning" and not all(outcomes[-1]):
                wrong = (card.parties, label) if outcomes[-1][0] else (card.title, title, card.parties, label)
                print(line["document"][5:45], outcomes[-1], *wrong, sep="\n    ")
    titles, parties, none_wrong = map(fmean, zip(*outcomes, strict=True))
    print(
        f"{len(outcomes)} contracts: title {titles:.1%}, parties {parties:.1%}, no wrong party {none_wrong:.1%}"
    )


if __name__ == "__main__":
    main()
