"""Names the documents that an answer quotes, and says of any words that do not simply apply what they are."""

from collections.abc import Collection, Iterator, Sequence

from processors.text.language.dates import in_words
from query_api.candidates import PermittedDocument
from query_api.families.families import Families
from query_api.query.rank.findings import Statement
from query_api.standing import EARLIEST, LATEST, Provision, Standing
from schemas.events.documents import Revision
from schemas.names import Address

_LONGEST_FILE_NAME, _MOST_PARTIES = 48, 2
_DONE = {
    "deleted": "deleted",
    "replaced": "replaced",
    "edited": "amended",
    "added": "amended",
    "unclear": "perhaps amended",
}


def labels_of(documents: Collection[PermittedDocument]) -> dict[Address, str]:
    return {each.revision.address: _label(each, documents) for each in documents}


def standing_in_words(standing: Standing, start: int, end: int) -> str | None:
    """Returns words such as "amended by the First Variation from 1 June 2026", or None for what simply applies."""
    validity, begins = standing.validity(start, end), standing.begins(start, end)
    if validity == "draft":
        return "a draft, which is not in force"
    if validity == "future":
        return f"not in force until {in_words(begins)}"
    if validity == "superseded":
        return (
            "".join(f"superseded by {_by(standing, each)}" for each in standing.changes_to(start, end)[:1])
            or "no longer in force"
        )
    effects = {mark.by: mark.effect for mark in standing.marks_on(start, end, standing.as_of)}
    changes = [
        f"{_DONE[effects[each]]} by {_by(standing, each)}" for each in standing.changes_to(start, end)[:2]
    ]
    own = [f"in force from {in_words(begins)}"] if standing.provisions and begins != EARLIEST else []
    own += ["though not all of it applies"] * (validity == "amended" and not changes)
    return ", ".join([*own, *dict.fromkeys(changes[::-1])]) or None


def coming_changes(statements: Sequence[Statement]) -> Iterator[tuple[str, Revision]]:
    """Yields a note on each change to the first words that is yet to take effect, with the document that makes it."""
    for each in statements[:1]:
        own, standing = each.passage.document.manifest, each.passage.document.standing
        marks = [mark.by for mark in standing.marks_on(*each.place, LATEST) if mark.effect != "unclear"]
        for by in (*marks, *standing.successors):
            if by.since > standing.as_of:
                verb = "amend these words" if by in marks else "replace this document"
                later = standing.family[by.address]
                name = "A later edition" if later.title.casefold() == own.title.casefold() else later.title
                yield f"{name} will {verb} from {in_words(by.since)}.", later.revision


def amendments_noted(statements: Sequence[Statement], families: Families) -> Iterator[tuple[str, Revision]]:
    """Yields a note on each amendment of a summarised document, since one may add terms that the summary lacks."""
    for document in {each.passage.key.document_key: each.passage.document for each in statements}.values():
        for address in families.of(document.revision.address).amendments_of(document.revision.address):
            if families.of(address).validity(address) == "current":
                amendment = document.standing.family[address]
                yield f"Read {amendment.title} ({address[1]}) too, which amends it.", amendment.revision


def _by(standing: Standing, provision: Provision) -> str:
    title = standing.family[provision.address].title
    return title if provision.since == EARLIEST else f"{title} from {in_words(provision.since)}"


def _label(document: PermittedDocument, quoted: Collection[PermittedDocument]) -> str:
    """Returns its title and file's name, and among contracts of one kind, the parties that not all of them have."""
    title, (_, name) = document.manifest.title, document.revision.address
    alike = [
        each
        for each in quoted
        if each.kinds & document.kinds and each.revision.address not in document.standing.family
    ]
    own = [party for party in document.parties if not all(party in each.parties for each in alike)]
    return f"{', '.join([title, *own[:_MOST_PARTIES]])} ({name.rpartition('/')[2][:_LONGEST_FILE_NAME]})"
