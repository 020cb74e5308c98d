"""Quality, on a stack that holds the data set of FOLDER.

python -m benchmarks.quality FOLDER steps|answers|typed|twins [--sample N]

`typed` needs the corpus published with --numbered. `twins` needs `files` unpacked beside FOLDER.
"""

import argparse
import random
import re
import uuid
from collections import Counter
from pathlib import Path
from statistics import fmean

from benchmarks.support.corpus import administrator, change, labels, numbers, settle, texts
from benchmarks.support.questions import OFF_TOPIC, Parts, as_people_type, mentions, names_in
from benchmarks.support.timing import reader
from privity.client import Client
from privity.evaluation.labels import LabelledQuestion
from privity.evaluation.metrics import recall_within
from privity.evaluation.scoring import EvaluationOptions, evaluate

STEPS = {
    "BM25 with word pairs": {"alpha": 0, "rerank": False, "interpret": False},
    "+ vectors": {"rerank": False, "interpret": False},
    "+ interpreting": {"rerank": False},
    "+ reranking (default)": {},
}


def report(name: str, client: Client, asked: list[LabelledQuestion], trial: EvaluationOptions) -> None:
    found = evaluate(client, asked, trial, lambda _: None)
    print(f"{name} (n={len(asked)}):", {measure: round(value, 3) for measure, value in found["mean"].items()})
    for subset, scores in found["subsets"].items() if len(found["subsets"]) > 1 else ():
        print(
            f"   {subset}:",
            {measure: round(value, 3) for measure, value in scores.items() if "@10" not in measure},
        )


def steps(folder: Path, sample: int) -> None:
    with reader() as client:
        for name, options in STEPS.items():
            report(
                name,
                client,
                [each for each in labels(folder, sample) if each.answerable],
                EvaluationOptions(ask=False, options=options),
            )


def typed(folder: Path, sample: int) -> None:
    documents = texts(folder)
    pairs = list(as_people_type([each for each in labels(folder, sample) if each.answerable], documents))
    names = numbers(documents)
    with reader() as client:
        if not client.cards(filters={"documents": ["0.txt"]})["documents"]:
            report("as labelled", client, [each for each, _ in pairs], EvaluationOptions(ask=False))
            return
        renamed = [each.model_copy(update={"about": names[each.about]}) for each, _ in pairs]
        report("renamed", client, renamed, EvaluationOptions(ask=False))
        reworded = [
            each.model_copy(update={"question": pair[1]}) for each, pair in zip(renamed, pairs, strict=True)
        ]
        report("renamed and reworded", client, reworded, EvaluationOptions(ask=False))


def answers(folder: Path, sample: int) -> None:
    everything, some = labels(folder, 10_000), [each for each in labels(folder, sample) if each.answerable]
    with reader() as client:
        asked = [each for each in everything if each.subset == "contractnli"] + [
            e for e in some if e.subset != "contractnli"
        ]
        report("answers", client, asked, EvaluationOptions(search=False))
        report(
            "off topic",
            client,
            [LabelledQuestion(question=each, relevant=[]) for each in OFF_TOPIC],
            EvaluationOptions(search=False),
        )
        follow_ups(client, some, everything)
    documents = texts(folder)
    one_each = list({each.about: each for each in everything if each.answerable}.values())
    forbidden("as labelled", [(each, each.question, Parts.of(each).names) for each in one_each], documents)
    typed = [
        (each, words, names_in(each, documents)[:1]) for each, words in as_people_type(one_each, documents)
    ]
    forbidden("as people type", typed, documents)


def follow_ups(client: Client, some: list[LabelledQuestion], everything: list[LabelledQuestion]) -> None:
    """The recall is that of the reply's citations."""
    rng, recalls = random.Random(0), {"in full": [], "same document": [], "same question": []}

    def asked(question: str, after: LabelledQuestion | None = None) -> list:
        conversation = after and client.ask(after.question)["conversation"]
        return client.ask(question, conversation=conversation)["citations"]

    for each in some[:120]:
        parts = Parts.of(each)
        about_it = [
            other for other in everything if other.about == each.about and other.question != each.question
        ]
        elsewhere = [
            other
            for other in everything
            if other.about != each.about and other.question.endswith(parts.topic)
        ]
        if about_it and elsewhere:
            cited = (
                asked(each.question),
                asked(f"And {parts.topic[0].lower()}{parts.topic[1:]}", rng.choice(about_it)),
                asked(f"What about {parts.naming}?", rng.choice(elsewhere)),
            )
            for found, citations in zip(recalls.values(), cited, strict=True):
                found.append(recall_within(citations, each.about, each.spans, 4000))
    print(
        f"follow-ups (n={len(recalls['in full'])}):",
        {name: round(fmean(found), 3) for name, found in recalls.items()},
    )


def forbidden(
    name: str, asked: list[tuple[LabelledQuestion, str, list[str]]], documents: dict[str, str]
) -> None:
    """Takes each question's wording and the names in it. It comes from a user who may read all but its document."""
    users = {uuid.uuid4().hex: each for each in asked}
    with administrator() as admin:
        change(
            admin,
            [{"op": "add_member", "target": "group:staff", "principals": [f"user:{user}" for user in users]}],
        )
        change(
            admin,
            [
                {"op": "deny", "target": f"document:{e.about}", "principals": [f"user:{u}"]}
                for u, (e, _, _) in users.items()
            ],
        )
    outcomes = Counter()
    for user, (_, question, names) in users.items():
        with reader(user) as client:
            reply = client.ask(question)
        if not reply["citations"]:
            outcomes["not found"] += 1
        elif all(mentions(documents[reply["citations"][0]["document"]], each) for each in names):
            outcomes["from another document that has its names too"] += 1
        else:
            outcomes[f"{reply['status']}, from a stranger"] += 1
    print(f"forbidden, {name} (n={len(users)}):", dict(outcomes))
    settle()


def twins(folder: Path, _: int) -> None:
    """A clause is found when the first 4,000 characters hold half of its five-word runs."""

    def runs(text: str) -> set[tuple[str, ...]]:
        words = re.findall(r"\w+", text.lower())
        return set(zip(*(words[n:] for n in range(5)), strict=False))

    documents, found = texts(folder), {"text": [], "pdf": []}
    pdfs = {f"cuad/{path.stem}.txt": path for path in (folder.parent / "files").rglob("*.[pP][dD][fF]")}
    with administrator() as admin, reader() as client:
        for name, path in ((name, path) for name, path in pdfs.items() if name in documents):
            change(admin, [{"op": "grant", "target": f"document:{path.name}", "principals": ["user:ana"]}])
            admin.put_document(path.name, path.read_bytes())
            settle()
            for each in (each for each in labels(folder, 10_000, None) if each.about == name):
                wanted = set().union(*(runs(documents[name][start:end]) for start, end in each.spans))
                for kind, document in (("text", name), ("pdf", path.name)):
                    body = {"query": Parts.of(each).topic, "k": 25, "filters": {"documents": [document]}}
                    read = " ".join(result["text"] for result in client.search(**body)["results"])[:4000]
                    found[kind].append(len(wanted & runs(read)) >= len(wanted) / 2)
            admin.delete_document(path.name)
    print({kind: f"{sum(hits)} of {len(hits)}" for kind, hits in found.items()})


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("what", choices=["steps", "answers", "typed", "twins"])
    options.add_argument("--sample", type=int, default=100, help="questions of each subset")
    given = options.parse_args()
    {"steps": steps, "answers": answers, "typed": typed, "twins": twins}[given.what](
        given.folder, given.sample
    )
