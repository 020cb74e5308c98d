"""Whatever the indexes offer, only a readable document's current revision gets through."""

from dataclasses import replace

import pytest

from query_api.post_filter import PostFilter
from schemas.events.documents import Revision
from schemas.model.conditions import AllOf
from schemas.model.index import ChunkKey, Manifest, revision_hash
from schemas.names import hash63
from tests.support.views import folding

LEASE, MEMO = Revision("default", "lease", 2, 0), Revision("default", "memo", 2, 0)


def hit(revision):
    return ChunkKey(revision.key, revision.order, 0)


def left_out(post_filter):
    _, documents, revisions = post_filter.narrowed(AllOf(())).parts
    return documents.values | revisions.values


@pytest.fixture
def log():
    with folding() as log:
        log.change("move", "document:lease", matter="heron")
        log.change("grant", "matter:heron", "user:ana")
        log.change("grant", "document:memo", "user:ana")
        yield log


@pytest.fixture
def manifests():
    return {each.key: Manifest(revision=each) for each in (LEASE, MEMO)}


@pytest.fixture
def screening(log, manifests):
    async def read(keys):
        return {key: manifests[key] for key in keys if key in manifests}

    return lambda user="ana", matters=None: PostFilter(log.gate, log.clearance(user), matters, read)


async def test_readable_hits_pass_with_their_matter_and_nothing_passes_unchecked(screening):
    post_filter = screening()
    assert not post_filter.passes(hit(LEASE))
    assert await post_filter.check([hit(LEASE), hit(MEMO)])
    assert post_filter.passes(hit(LEASE)) and not left_out(post_filter)
    assert {key: each.matter for key, each in post_filter.admitted.items()} == {
        LEASE.key: "heron",
        MEMO.key: None,
    }


async def test_a_wall_that_the_indexes_lack_turns_the_hit_away_and_keeps_it_out_of_the_next_search(
    log, screening
):
    log.change("deny", "matter:heron", "user:ana")
    post_filter = screening()
    assert not await post_filter.check([hit(LEASE), hit(MEMO)])
    assert not post_filter.passes(hit(LEASE)) and post_filter.passes(hit(MEMO))
    assert left_out(post_filter) == {hash63(LEASE.key)}
    assert await post_filter.check([hit(MEMO)])


async def test_another_tenants_document_of_the_same_name_never_passes(screening, manifests):
    foreign, post_filter = replace(MEMO, tenant="south"), screening()
    manifests[foreign.key] = Manifest(revision=foreign)
    assert not await post_filter.check([hit(foreign)]) and not post_filter.admitted


async def test_a_filter_on_matters_goes_by_where_the_document_is_now(log, screening):
    log.change("move", "document:memo", matter="heron")
    log.change("grant", "document:lease", "user:ana")
    log.change("move", "document:lease", matter="osprey")
    post_filter = screening(matters=["heron"])
    await post_filter.check([hit(LEASE), hit(MEMO)])
    assert post_filter.admitted.keys() == {MEMO.key}


@pytest.mark.parametrize(
    "stray", [replace(MEMO, version=1), replace(MEMO, version=3), replace(MEMO, document="new")]
)
async def test_a_revision_that_no_manifest_names_is_left_out_and_the_current_one_is_not(screening, stray):
    post_filter = screening()
    assert not await post_filter.check([hit(stray), hit(MEMO)])
    assert post_filter.passes(hit(MEMO)) and not post_filter.passes(hit(stray))
    assert left_out(post_filter) == {revision_hash(stray.key, stray.order)} and post_filter.met_outdated


async def test_a_revision_that_becomes_current_during_the_request_is_searched_for_again(screening, manifests):
    newer, post_filter = replace(MEMO, version=3), screening()
    await post_filter.check([hit(newer)])
    manifests[MEMO.key] = Manifest(revision=newer)
    # The search that left it out found nothing, and that must not stand.
    assert not await post_filter.check([])
    assert not left_out(post_filter)
    assert await post_filter.check([hit(newer)]) and post_filter.passes(hit(newer))
