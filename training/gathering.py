"""Puts labelled questions through parse, resolve and retrieve on the running stack, and keeps what the ranker gets.

python -m training.gathering OUTPUT FOLDER...

Each FOLDER is an estate, `contracts` or `regulations`, already published by `benchmarks.support.corpus`.
"""

import argparse
import pickle
import random
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.support.corpus import is_estate, labels, tenant_of, texts
from benchmarks.support.questions import Parts, as_people_type
from infra.live_indexes import LiveIndexes
from privity.cli.operation_runner import run_operation
from privity.evaluation.estates import places_of, read_estate
from privity.wiring.access import follow_log
from privity.wiring.catalog import current_catalog
from privity.wiring.connections import Connections
from privity.wiring.models import Models
from processors.access.gate import Gate
from processors.text.language.spans import Span
from query_api.families.families import Families
from query_api.filters import Filters
from query_api.permitted_index import IndexGate, PermittedIndex
from query_api.query.conversations import new_turn
from query_api.query.parse.question import parse
from query_api.query.resolve.resolver import resolve_in_families
from query_api.query.retrieve.retriever import Retrieved, retrieve
from schemas.model.access import Asker
from schemas.times import today

# The share of an estate's questions that are asked again after an unrelated one, and again without their document.
_AFTER_ANOTHER, _WITHOUT_ITS_DOCUMENT = 0.08, 0.12
_OFF_TOPIC = Path(__file__).with_name("off_topic.txt").read_text().splitlines()


@dataclass(eq=False)
class Case:
    # The name of its estate or set.
    origin: str
    question: str
    kind: str
    # For each document that answers it, where. No spans means anywhere in it.
    answers: dict[str, list[Span]] = field(default_factory=dict)
    after: str | None = None
    hidden: tuple[str, ...] | None = None
    retrieved: list[Retrieved] = field(default_factory=list)


async def gather(connections: Connections, folders: list[Path]) -> list[Case]:
    catalog, cases = await current_catalog(connections), []
    async with follow_log(connections, "training", catalog, 60) as access:
        live = LiveIndexes(connections.stores, Models(connections.settings).for_queries)
        await live.serve(catalog.live)
        gate = IndexGate(Gate(access.barrier), live, connections.stores, 60)
        for folder in folders:
            asker, rng = Asker(tenant_of(folder), "ana"), random.Random(folder.name)
            if is_estate(folder):
                some = [each async for each in _of_estate(folder, await gate.permitted_index(asker), rng)]
            else:
                some = list(_of_public_set(folder, rng))
            # The larger a corpus, the likelier is some passage to resemble any question.
            off_topic = rng.sample(_OFF_TOPIC, 10) if is_estate(folder) else _OFF_TOPIC
            some += [Case(folder.name, each, "off-topic") for each in off_topic]
            for case in some:
                await _retrieve(
                    case, await gate.permitted_index(asker, filters=Filters(exclude_documents=case.hidden))
                )
            cases += some
    return cases


async def _retrieve(case: Case, index: PermittedIndex) -> None:
    turn, families = None, Families(index, today().isoformat())
    if case.after:
        # There is no ranker yet, so the earlier answer is taken to have cited the first candidate.
        earlier = await resolve_in_families(await parse(case.after, index), index, families)
        first = (await retrieve(earlier, index, families)).candidates[:1]
        turn = new_turn(earlier, [each.cite_whole() for each in first], 60)
    documents = await resolve_in_families(await parse(case.question, index), index, families, turn)
    case.retrieved = [await retrieve(each, index, families) for each in documents.enquiries()]


async def _of_estate(folder: Path, index: PermittedIndex, rng: random.Random) -> AsyncIterator[Case]:
    questions = [each for each in read_estate(folder / "questions.jsonl") if each.is_single_fact]
    for each in questions:
        answers = {}
        if each.document:
            (document,) = (await index.documents([(tenant_of(folder), each.document)])).values()
            answers[each.document] = list(places_of(each.quote, (await index.content(document)).text))
        yield Case(folder.name, each.question, each.kind, answers, each.after)
        if answers and not each.after and rng.random() < _AFTER_ANOTHER:
            yield Case(folder.name, each.question, "new subject", answers, rng.choice(questions).question)
        if answers and not each.after and rng.random() < _WITHOUT_ITS_DOCUMENT * (1 + document.is_contract):
            yield Case(folder.name, each.question, "hidden", hidden=(each.document,))


def _of_public_set(folder: Path, rng: random.Random) -> Iterator[Case]:
    if folder.name == "regulations":
        for each in labels(folder, 500, "ranker"):
            yield Case(folder.name, each.question, "regulations", dict.fromkeys(each.relevant, ()))
        return
    labelled = labels(folder, 150, "ranker")
    typed = {id(each): question for each, question in as_people_type(labelled[::3], texts(folder))}
    for at, each in enumerate(labelled):
        answers = {each.about: each.spans} if each.spans else {}
        yield Case(folder.name, typed.get(id(each), each.question), each.subset, answers)
        if at % 2:
            parts, other = Parts.of(each), rng.choice([e for e in labelled if e.subset == each.subset])
            after = f"Consider {parts.naming}; {Parts.of(other).topic}"
            yield Case(folder.name, rng.choice((parts.topic, parts.typed_topic)), "follow-up", answers, after)


if __name__ == "__main__":
    # Under its own name, so that the file that it writes can be read by another module.
    from training import gathering

    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("output", type=Path)
    options.add_argument("folders", type=Path, nargs="+")
    given = options.parse_args()
    given.output.write_bytes(
        pickle.dumps(run_operation(lambda connections: gathering.gather(connections, given.folders)))
    )
