"""Where a request looks and what for, from its plan and from the conversation so far."""

from dataclasses import dataclass, field, replace

from query_api.query.parse.step import Plan
from query_api.query.parse.words import split_words
from query_api.query.resolve.follow_ups import completed, leans_on_the_last
from schemas.model.conversations import Turn
from schemas.model.index import ChunkKey
from schemas.names import Address, document_key

_EARLIER = "the document of the earlier question"
_GONE = "The earlier question was about a document that you cannot read. Name another, or start a new conversation."


@dataclass(frozen=True)
class Place:
    said: str
    # None of them, when the name is of a document that is missing or forbidden.
    documents: tuple[Address, ...]

    @property
    def keys(self) -> list[str]:
        return [document_key(*address) for address in self.documents]


@dataclass(frozen=True)
class Focus:
    topic: str
    places: list[Place] = field(default_factory=list)
    inherited: tuple[Address, ...] = ()
    # The cards by which the documents were found.
    sources: tuple[ChunkKey, ...] = ()
    excluded: tuple[str, ...] = ()
    # The places are only the conversation's, and the question would also make sense without them.
    assumed: bool = False

    @property
    def notes(self) -> list[str]:
        return [
            _GONE if each.said == _EARLIER else f"No document that you can read matches “{each.said}”."
            for each in self.missing
        ]

    @property
    def found(self) -> list[Place]:
        return [place for place in self.places if place.documents]

    @property
    def missing(self) -> list[Place]:
        return [place for place in self.places if not place.documents]


def focus(plan: Plan, last: Turn | None = None, still_readable: bool = True) -> Focus:
    places = [
        Place(each.said, tuple((m.revision.tenant, m.revision.document) for m in each.documents))
        for each in plan.named
    ]
    places += [Place(" ".join(plan.strangers), ())] if plan.strangers else []
    has_topic = any(word.has_content for word in split_words(plan.topic))
    cards = tuple(
        ChunkKey(manifest.revision.key, manifest.revision.order, 0)
        for each in plan.named
        for manifest in each.documents
    )
    alone = Focus(
        plan.topic if has_topic else plan.question,
        places,
        sources=cards,
        excluded=tuple(m.revision.key for each in plan.excluded for m in each.documents),
    )
    if last is None:
        return alone
    leans = leans_on_the_last(plan.topic)
    topic = completed(plan.topic, last.topic) if leans else plan.topic
    stays = not places and not plan.across and bool(last.named or (leans and last.cited))
    if not stays and topic == plan.topic:
        return alone
    if not still_readable:
        # Searching everything instead would answer from a look-alike.
        return (
            replace(alone, places=[Place(_EARLIER, ())], assumed=not leans)
            if stays or not has_topic
            else alone
        )
    if stays:
        places = [Place(_EARLIER, each) for each in last.named or (last.cited,)]
    return Focus(topic, places, last.sources, assumed=stays and not leans)
