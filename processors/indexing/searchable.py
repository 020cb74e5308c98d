"""Makes what Elasticsearch keeps of a revision: the words of its card, its entry, its tags and its chunks."""

import re
from dataclasses import replace

from processors.parsing.formats import is_supported
from processors.text.cards.search_words import card_words
from processors.text.chunks.stored_chunks import stored_chunks
from processors.text.lineage.keys import known_as, refers_to
from processors.text.terms.linear import LinearModel
from processors.text.terms.reading import is_an_agreement, read_terms
from schemas.model.index import CardWords, ChunkedDocument, Manifest, Searchable
from schemas.model.terms import Entry, Tag

_WORDY_FILE = re.compile(r"[^\W\d_]{3}[^/]*\.\w+$")


def searchable(manifest: Manifest, document: ChunkedDocument, tagger: LinearModel) -> Searchable:
    words, tags = _card_words(manifest, document), read_terms(document, tagger)
    return Searchable(
        words,
        _entry(manifest, document, words, tags),
        tags,
        stored_chunks(document),
    )


def _card_words(manifest: Manifest, document: ChunkedDocument) -> CardWords:
    name = manifest.metadata.filename or manifest.revision.document
    # A short policy that opens with its title is a document of its own, even as scan0031.txt.
    is_headed = any(line.strip("# ") == manifest.title for line in document.text.lstrip().split("\n", 3)[:3])
    labelled = bool(manifest.metadata.title) or (
        is_supported(name) and (is_headed or bool(_WORDY_FILE.search(name)))
    )
    words = card_words(document.text, document.analysis.card, manifest.title, name, labelled)
    return replace(words, known_as=sorted(known_as(manifest)), refers_to=sorted(refers_to(manifest)))


def _entry(
    manifest: Manifest, document: ChunkedDocument, words: CardWords, tags: dict[str, list[Tag]]
) -> Entry:
    revision, lineage, card = manifest.revision, manifest.lineage, document.analysis.card
    changes_others = lineage.role == "amendment" or bool(manifest.metadata.relations)
    is_plain = not (changes_others or lineage.is_draft or lineage.is_withdrawn or lineage.until)
    return Entry(
        tenant=revision.tenant,
        document=revision.document,
        version=revision.version,
        key=revision.key,
        order=revision.order,
        text_hash=manifest.text_hash,
        title=manifest.title,
        kind=card.kind,
        parties=list(card.parties),
        aliases=list(card.aliases),
        date=manifest.date,
        url=manifest.metadata.url,
        has_terms=bool(tags),
        is_agreement=is_an_agreement(document, tags),
        is_amendment=lineage.role == "amendment",
        changes_others=changes_others,
        is_plain_since=(manifest.since or "") if is_plain else None,
        known_as=words.known_as,
        refers_to=words.refers_to,
        has_covered_words=bool(document.left_out.covered),
    )
