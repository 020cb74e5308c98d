"""Draws up the certificate of a document's purges. It claims only what is on record."""

from collections.abc import Iterator, Sequence

from more_itertools import map_reduce

from processors.audit.certificate import Certificate, CertifiedVersion, Erasure, Remainder, State
from processors.audit.findings import Disclosure
from processors.audit.history import Dossier, place_of
from processors.records.purge_log import Recorded
from schemas.events.documents import DocumentChange, Metadata
from schemas.times import as_time, now

_CHECKS = (
    "The blob store listed no file of these versions, an S3 bucket's older copies included, "
    "and the saved reviews' rows that rested on them were destroyed.",
    "Elasticsearch had rewritten every index file that held their entries.",
    "Milvus had accepted the removal of their rows.",
)
_OUT_OF_SIGHT = {
    "backups": "Backups, the publisher's own files, and a language model's logs are outside Privity.",
    "vectors": "Milvus keeps removed vectors in its files until it compacts them. They hold no text.",
    "caches": "A replica may keep its words in memory for ten minutes, and serves none of them.",
}


def certificate_of(document: str, dossier: Dossier, disclosures: Sequence[Disclosure]) -> Certificate:
    purges = [each for each in dossier.events() if each.op == "purge"]
    changes = [(each.time, each.event) for each in dossier.mentions.found if each.event]
    arrivals = map_reduce(changes, lambda each: each[1].revision())
    # A purge that is sent again orders nothing new, so it counts from its first time.
    allowed = [
        (time, event)
        for (time, event), *_ in arrivals.values()
        if event.op == "purge" and (verdict := dossier.verdict(event)) and verdict.record.outcome != "refused"
    ]
    versions = [_version(dossier, some, allowed) for some in arrivals.values() if some[0][1].op == "upsert"]
    erasures = [
        Erasure(
            document=name,
            through=each.record.version,
            verified=as_time(each.time),
            files=[*each.record.files],
        )
        for name in sorted(dossier.ids)
        for each in _erasures(dossier, name)
    ]
    is_unfinished = any(each.outcome == "pending" for each in purges) or not all(
        any(each.record.decides(event.revision()) for each in _erasures(dossier, event.document))
        for _, event in allowed
    )
    may_be_in_kafka = dossier.mentions.gaps or any(each.is_inline for each in dossier.mentions.found)
    state: State
    if is_unfinished:
        state = "pending"
    elif not allowed:
        state = "refused" if purges else "not purged"
    elif may_be_in_kafka or any(each.state != "erased" for each in versions):
        state = "partly erased"
    else:
        # A mistyped id has no version, and its purge has erased no document.
        state = "erased" if versions else "not purged"
    return Certificate(
        document=document,
        ids=sorted(dossier.ids),
        issued=as_time(now()),
        state=state,
        purges=purges,
        versions=versions,
        erasures=erasures,
        checks=list(_CHECKS) if erasures else [],
        not_erased=list(_remainders(dossier, versions, disclosures)),
    )


def _erasures(dossier: Dossier, name: str) -> list[Recorded]:
    return [each for each in dossier.purge_records[name] if each.record.outcome == "erased"]


def _version(
    dossier: Dossier,
    arrivals: Sequence[tuple[int, DocumentChange]],
    allowed: Sequence[tuple[int, DocumentChange]],
) -> CertifiedVersion:
    (published, upsert), (last, _) = arrivals[0], arrivals[-1]
    purges = [(time, each) for time, each in allowed if each.document == upsert.document]

    def vouches(erasure: Recorded) -> bool:
        # A check that began before the upsert arrived says nothing of it, unless it found this very file.
        record = erasure.record
        began_later = any(time >= last and record.decides(each.revision()) for time, each in purges)
        found_it = erasure.time >= last and f"{upsert.version}/{upsert.blob}" in record.files
        return record.version >= upsert.version and (began_later or found_it)

    check = next(filter(vouches, _erasures(dossier, upsert.document)), None)
    is_inline = upsert.revision() in dossier.inline
    is_ordered = any(each.version >= upsert.version for _, each in purges)
    return CertifiedVersion(
        document=upsert.document,
        version=upsert.version,
        content_hash=upsert.body_hash(),
        published=as_time(published),
        state=("inline" if is_inline else "erased") if check else "unverified" if is_ordered else "kept",
        verified=as_time(check.time) if check else None,
    )


def _remainders(
    dossier: Dossier, versions: Sequence[CertifiedVersion], disclosures: Sequence[Disclosure]
) -> Iterator[Remainder]:
    mentions = dossier.mentions.found
    if kept := [f"{each.document} at {each.version}" for each in versions if each.state == "kept"]:
        yield Remainder(kind="versions", detail=f"No allowed purge reaches {', '.join(kept)}.")
    if inline := [place_of(each) for each in mentions if each.event and each.is_inline]:
        detail = "A producer put its body in these records, and Kafka cannot erase one record."
        yield Remainder(kind="inline bodies", detail=detail, places=inline)
    if unreadable := [place_of(each) for each in mentions if each.event is None and each.is_inline]:
        detail = "These unreadable records name it, and may hold a body."
        yield Remainder(kind="unreadable records", detail=detail, places=unreadable)
    if dossier.mentions.gaps:
        detail = (
            "The document log has lost its start, or has an open transaction, so these could not be read."
        )
        yield Remainder(kind="unread records", detail=detail, places=dossier.mentions.gaps)
    given = {name for e in mentions if e.event for name in Metadata.model_fields if getattr(e.event, name)}
    fields = ", ".join(["ids", "content hashes", *sorted(given)])
    yield Remainder(
        kind="metadata", detail=f"The logs keep its permissions, and these of its events: {fields}."
    )
    if requests := {each.request_id: each for each in disclosures}:
        users = ", ".join(sorted({each.user for each in disclosures}))
        detail = (
            f"What was shown stays shown. Requests that showed some of it: {len(requests):,}, by {users}."
        )
        yield Remainder(kind="disclosures", detail=detail)
    asked = len({each.request_id for each in disclosures if each.question})
    detail = f"Users' questions stay in the query log, and may quote it. Those that led to it: {asked:,}."
    yield Remainder(kind="questions", detail=detail)
    yield from (Remainder(kind=kind, detail=detail) for kind, detail in _OUT_OF_SIGHT.items())
