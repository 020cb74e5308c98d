"""Scores the register and the answers on labelled contracts that the running stack's tagger was not fitted to.

python -m benchmarks.terms.tags DATA [--publish]

Start the stack with PRIVITY_TAGGER naming the file that `training.tagging --leave-out` wrote. --publish first puts
the held-out contracts in the tenant `commercial`, under bare numbers, those with model-labelled values in `values`,
and the NDAs in `ndas`. It prints only totals.
"""

import argparse
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from more_itertools import always_iterable

from benchmarks.support import corpus, provisions
from benchmarks.support.provisions import lines_of, term_named
from infra.settings import load_settings
from privity.client import Client, connect, pages
from processors.text.language.durations import next_day
from processors.text.language.places import places_in
from schemas.model.terms import MAIN_PROVISIONS, NDA_POINTS, OTHER_PROVISIONS

QUESTIONS = provisions.WRITTEN / "questions"
_FIVE = (
    "May the recipient share the information with its advisers?",
    "Is reverse engineering prohibited?",
    "Do any obligations survive termination?",
    "Is there a non-solicitation clause for employees?",
    "Which law governs it?",
)


def balanced(pairs: list[tuple[bool, bool]]) -> float:
    """Takes each truth with what was said."""
    return fmean(fmean(said == truth for truth, said in pairs if truth == side) for side in (True, False))


def terms_by_document(client: Client, **fields: object) -> dict[str, dict]:
    read = pages(client.register, limit=200, **fields)
    return {row["document"]: row["terms"] for each in read for row in each["rows"]}


def is_right(name: str, found: str, label: str) -> bool:
    """CUAD ends a term of years on the anniversary, and Privity on its eve."""
    if name == "governing_law":
        return found in {label, *(each.name for each in places_in(label))}
    return label.lower() in (found, next_day(found) if name == "expires" and found[0].isdigit() else None)


def score_register(client: Client, labels: dict[str, dict]) -> None:
    rows = terms_by_document(client)
    print(f"{len(labels)} contracts, {len(rows)} rows")
    pairs, cited = defaultdict(list), list[bool]()
    for document, line in labels.items():
        for label, spans in line["provisions"].items():
            term = rows.get(document, {}).get(term_named(label))
            pairs[term_named(label)].append((bool(spans), bool(term)))
            if term and spans and term_named(label) in MAIN_PROVISIONS:
                cited.append(
                    any(a < term["citation"]["end"] and term["citation"]["start"] < b for a, b in spans)
                )
    for title, names in (("thirteen provisions", MAIN_PROVISIONS), ("twenty others", OTHER_PROVISIONS)):
        pooled = [each for name in names for each in pairs[name]]
        precision = fmean(truth for truth, said in pooled if said)
        print(f"{title}: balanced accuracy {balanced(pooled):.3f}, precision {precision:.2f}")
    each_one = {name: round(balanced(pairs[name]), 2) for name in MAIN_PROVISIONS}
    print(f"the mean of the thirteen, each alone: {fmean(each_one.values()):.3f} {each_one}")
    print(f"cites a labelled span: {fmean(cited):.2f}")
    score_values(rows, {document: provisions.values_of(line) for document, line in labels.items()})


def score_values(rows: dict[str, dict], labels: dict[str, dict]) -> None:
    """A list of places means that each of them governs. A value that has no label is counted apart."""
    for name in ("governing_law", "agreement_date", "effective_date", "expires"):
        outcomes, unlabelled = Counter[str](), 0
        for document, values in labels.items():
            label, term = values.get(name), rows.get(document, {}).get(name)
            if label and "[" not in label:
                agrees = term and any(is_right(name, term["value"], each) for each in always_iterable(label))
                outcomes["right" if agrees else "wrong" if term else "null"] += 1
            unlabelled += bool(term and not label)
        if outcomes:
            share = outcomes["right"] / outcomes.total()
            print(f"{name}: {share:.3f} {dict(outcomes)}, and {unlabelled} given that have no label")


def _meets(line: dict, name: str, wanted: object) -> bool:
    if isinstance(wanted, bool):
        return wanted == any(
            spans for label, spans in line["provisions"].items() if term_named(label) == name
        )
    value = provisions.values_of(line).get(name, "")
    if isinstance(wanted, dict):
        return value[:4].isdigit() and wanted.get("from", "") <= value <= wanted.get("to", "9")
    return wanted in {each.name for each in places_in(value)}


def score_lists(client: Client, labels: dict[str, dict]) -> None:
    counts, each_f1 = Counter[str](), list[float]()
    for asked in lines_of(QUESTIONS / "held-out-lists.jsonl"):
        wanted = {
            name
            for name, line in labels.items()
            if all(_meets(line, *each) for each in asked["where"].items())
        }
        reply = client.ask(asked["question"])
        found = {each["document"] for each in reply["documents"] or ()}
        counts.update(both=2 * len(found & wanted), either=len(found) + len(wanted))
        counts.update([reply["status"] if reply["documents"] is not None else "not a list"])
        each_f1 += [2 * len(found & wanted) / (len(found) + len(wanted))] if found or wanted else []
    pooled = counts.pop("both") / counts.pop("either")
    print(
        f"lists: F1 {pooled:.3f} pooled, {fmean(each_f1):.3f} as the mean of {len(each_f1)}, {dict(counts)}"
    )


def _print_statuses(title: str, outcomes: list[tuple[bool, str]]) -> None:
    sure = balanced([(truth, status == "answered") for truth, status in outcomes])
    found = balanced([(truth, status != "not_found") for truth, status in outcomes])
    print(
        f"{title}, {len(outcomes)}: balanced accuracy {sure:.3f}, or {found:.3f} if `unsure` counts as found"
    )
    for side in (True, False):
        statuses = Counter(status for truth, status in outcomes if truth == side)
        print(
            "  with" if side else "  without",
            {key: round(n / statuses.total(), 2) for key, n in statuses.items()},
        )


def score_ndas(client: Client, data: Path, labelled: dict[str, dict]) -> None:
    """The set's own questions name the NDA. The model-written ones are asked of it through a filter."""
    asked = [each for each in lines_of(data / "contracts/questions.jsonl") if each["subset"] == "contractnli"]
    outcomes = [(bool(e["spans"]), client.ask(e["question"])["status"]) for e in asked]
    _print_statuses("NDA questions in the set's words", outcomes)
    spans = {(e["about"], provisions.point_of(e["question"].split("; ")[-1])): e["spans"] for e in asked}
    written, outcomes = lines_of(QUESTIONS / "held-out-ndas.jsonl"), []
    for at, ((document, name), found) in enumerate(spans.items()):
        ways = [each["question"] for each in written if term_named(each["kind"]) == name]
        body = {"question": ways[at // 17 % len(ways)], "filters": {"documents": [document]}}
        outcomes.append((bool(found), client.ask(**body)["status"]))
    _print_statuses("NDA questions in other words", outcomes)
    rows = terms_by_document(client)
    stances = [
        (label["label"] == "Entailment", term["value"])
        for document, line in labelled.items()
        for words, label in line["statements"].items()
        if label["spans"] and (name := provisions.point_of(words)) in NDA_POINTS
        if (term := rows.get(document, {}).get(name))
    ]
    right = fmean(truth == said for truth, said in stances)
    print(f"which way a point goes, {len(stances)}: right {right:.3f}, balanced {balanced(stances):.3f}")


def time_review(client: Client, documents: list[str]) -> None:
    began = time.monotonic()
    review = client.create_review(questions=_FIVE, filters={"documents": documents})
    while review["done"] < review["total"]:
        time.sleep(0.1)
        review = client.review(review["id"], limit=0)
    rows = client.review(review["id"])["rows"]
    print(f"a review of five known provisions, {len(rows)} NDAs: {time.monotonic() - began:.1f} s")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--publish", action="store_true")
    given = options.parse_args()
    texts = corpus.texts(given.data / "contracts")
    ids = corpus.numbers(texts)
    labels = {
        ids[each["document"]]: each
        for each in lines_of(given.data / "provisions/commercial.jsonl")
        if provisions.is_held_out(each["document"])
    }
    # The set's questions name many an NDA by its file alone.
    ndas = {name: text for name, text in texts.items() if name.startswith("contractnli/")}
    labelled = {
        f"{each['document']}.txt": each
        for each in lines_of(given.data / "provisions/ndas.jsonl")
        if provisions.is_held_out(each["document"])
    }
    values = {ids[e["document"]]: e["values"] for e in lines_of(provisions.WRITTEN / "held-out-values.jsonl")}
    tenants = {
        "values": {ids[name]: text for name, text in texts.items() if ids[name] in values},
        "commercial": {ids[name]: text for name, text in texts.items() if ids[name] in labels},
        "ndas": ndas | {name: each["text"] for name, each in labelled.items()},
    }
    for tenant, documents in tenants.items() if given.publish else ():
        with corpus.administrator(tenant) as client:
            corpus.publish(client, documents)
        corpus.settle()
    with connect(load_settings(), "commercial", user="ana") as client:
        score_register(client, labels)
        score_lists(client, labels)
    with connect(load_settings(), "values", user="ana") as client:
        print(f"{len(values)} further contracts, model-labelled")
        score_values(terms_by_document(client), values)
    with connect(load_settings(), "ndas", user="ana") as client:
        time_review(client, list(ndas))
        score_ndas(client, given.data, labelled)


if __name__ == "__main__":
    main()
