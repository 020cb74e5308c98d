"""Scores the links between an estate's documents against its `relations.jsonl`."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from privity.client import Client, Json, pages
from privity.evaluation.labels import prefixed, read_lines
from schemas.events.documents import INVERSE_RELATIONS, Forward
from schemas.names import Id


class LabelledLink(BaseModel):
    document: Id
    relation: Forward
    target: Id


def evaluate_links(client: Client, path: Path, prefix: str, encodings: Sequence[str]) -> Json:
    """Takes every readable document whose id starts with the prefix to be one of the estate's."""
    lines = read_lines(path, LabelledLink, encodings)
    labelled = {(prefixed(prefix, e.document), e.relation, prefixed(prefix, e.target)) for e in lines}
    names = [each["document"] for page in pages(client.cards, limit=200) for each in page["documents"]]
    found = {
        (name, each["relation"], each["document"])
        for name in names
        if name.startswith(prefix)
        for each in client.outline(name)["relations"]
        if each["relation"] not in INVERSE_RELATIONS
    }
    return {"labelled": len(labelled), "found": len(found), "right": len(found & labelled)}
