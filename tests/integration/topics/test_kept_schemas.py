"""Every replica, replay and audit reads a record alike, whatever becomes of the registry."""

import asyncio
import uuid
from contextlib import asynccontextmanager, closing

import pytest

from infra.settings import load_settings
from privity.operations.startup import prepare_namespace
from privity.operations.writer_schemas import begin_schemas, begin_schemas_again, check_schemas
from privity.wiring.access import follow_log_afresh
from privity.wiring.connections import connected
from processors.access.following.follower import LogFollower
from processors.access.view import View
from schemas.errors import NeedsOperatorError, UnavailableError
from schemas.events.permissions import PermissionChange
from tests.support.kafka import Outsider, as_json, delete_topic
from tests.support.sources.registry import WALL
from topics.declarations import PERMISSION_CHANGES, SOURCES, WRITER_SCHEMAS


@pytest.fixture
def outsider(namespace):
    namespace.operate(lambda connections: connections.admin.create_topics(1, 1, (*SOURCES, WRITER_SCHEMAS)))
    return Outsider(namespace)


@asynccontextmanager
async def replica(namespace, registry=None, keeps=True):
    """Yields the barrier of a process that folds the log from its start. A command does not keep schemas."""
    settings = load_settings(namespace.environment | (registry.variables if registry else {}))
    async with connected(settings) as connections:
        if keeps:
            await connections.keep_schemas()
        async with follow_log_afresh(connections, settings.home / uuid.uuid4().hex) as log:
            yield log.barrier


def event(op, user, tenant="north"):
    return {
        "event_id": uuid.uuid4().hex,
        "tenant": tenant,
        "op": op,
        "target": "matter:m",
        "principals": [user],
    }


async def allowed(barrier, tenant="north"):
    return barrier.view.values(tenant, "matter:m", "allow", await barrier.cross([tenant]))


async def verdicts(barrier):
    return [(each.status, each.cause) for each in barrier.view.folded(0, await barrier.cross(None))]


async def once_it_answers(look):
    while True:
        try:
            return await look()
        except UnavailableError:
            await asyncio.sleep(0.05)


@pytest.mark.parametrize("key", [b"north/matter:m", None], ids=["its tenant", "all, if it has no key"])
async def test_an_outage_holds_up_a_records_tenant_and_loses_nothing(namespace, outsider, registry, key):
    async with replica(namespace, registry) as barrier:
        for tenant in ("north", "south"):
            outsider.change(tenant, "grant", "matter:m", "user:ana")
        value, _ = registry.serializer(WALL)(event("set", "user:ben"))
        registry.fault = (503, b"")
        outsider.write(PERMISSION_CHANGES, key, value)
        for tenant in ("north", "south"):
            outsider.change(tenant, "grant", "matter:m", "user:cy")
        for tenant in ("north",) if key else ("north", "south"):
            with pytest.raises(UnavailableError, match=r"offset 2 waits.*answered 503"):
                await allowed(barrier, tenant)
        assert not key or await allowed(barrier, "south") == ["user:ana", "user:cy"]
        registry.fault = None
        assert await once_it_answers(lambda: allowed(barrier)) == ["user:ben", "user:cy"]


async def test_a_schema_outlasts_its_registry_and_one_that_is_made_again(namespace, outsider, registry):
    framed = registry.serializer(WALL, in_header=True), registry.serializer(WALL)
    async with replica(namespace, registry) as barrier:
        for serialize, user in zip(framed, ("user:ana", "user:ben"), strict=True):
            value, headers = serialize(event("set", user))
            outsider.write(PERMISSION_CHANGES, None, value, headers=headers)
            assert await allowed(barrier) == [user]
    for each in registry.by_id.values():
        each["schema"] = '"string"'
    outsider.write(PERMISSION_CHANGES, None, framed[1](event("grant", "user:cy"))[0])
    for options in ({"registry": registry}, {}, {"keeps": False}):
        async with replica(namespace, **options) as barrier:
            assert await allowed(barrier) == ["user:ben", "user:cy"]


@pytest.mark.parametrize("is_set", [True, False], ids=["the registry lacks it", "no registry is set"])
async def test_a_refused_record_stays_refused_and_its_id_can_be_used_later(
    namespace, outsider, registry, is_set
):
    serialize = registry.serializer(WALL)
    early, late = (serialize(event("grant", user))[0] for user in ("user:ana", "user:ben"))
    known, registry.by_id = registry.by_id, {}
    async with replica(namespace, registry if is_set else None) as barrier:
        outsider.write(PERMISSION_CHANGES, b"north/matter:m", early)
        ((status, cause),) = first = await verdicts(barrier)
    assert status == "unreadable" and ("did not have it" if is_set else "PRIVITY_SCHEMA_REGISTRY") in cause
    registry.by_id = known
    outsider.write(PERMISSION_CHANGES, b"north/matter:m", late)
    # The command is first, and waits for a server: its own lack of a registry refuses nothing.
    async with replica(namespace, keeps=False) as command, replica(namespace, registry) as server:
        for barrier in (command, server):
            assert (await verdicts(barrier), await allowed(barrier)) == (
                [*first, ("applied", None)],
                ["user:ben"],
            )


async def test_replicas_that_get_different_answers_at_once_still_agree(namespace, outsider, registry):
    async with replica(namespace, registry) as one, replica(namespace) as other:
        for n in range(4):
            outsider.write(
                PERMISSION_CHANGES,
                b"north/matter:m",
                registry.serializer(WALL)(event("grant", f"user:{n}"))[0],
            )
        assert await verdicts(one) == await verdicts(other)


async def test_what_an_earlier_release_found_unreadable_does_not_come_to_life(namespace, outsider, registry):
    """Each was dismissed, and what was meant was sent in our framing."""
    old = as_json(event("grant", "everyone")), registry.serializer(WALL)(event("grant", "user:ben"))[0], b""
    for number, value in enumerate(old):
        offset = outsider.write(PERMISSION_CHANGES, b"north/matter:m" if value else None, value)
        outsider.send(
            PERMISSION_CHANGES,
            PermissionChange(event_id=str(number), tenant="north", op="dismiss", offset=offset),
        )
    outsider.change("north", "grant", "matter:m", "user:ana")
    async with replica(namespace, registry) as upgraded:
        outsider.write(PERMISSION_CHANGES, None, as_json(event("grant", "user:cy")))
        outsider.write(PERMISSION_CHANGES, None, b"\n")
        async with replica(namespace, keeps=False) as audit:
            for barrier in (upgraded, audit):
                assert await allowed(barrier) == ["user:ana", "user:cy"]
                statuses = [status for status, _ in await verdicts(barrier)]
                assert statuses == ["unreadable", "applied"] * 3 + ["applied", "applied", "ignored"]
                assert barrier.view.closures(await barrier.cross(None)) == []


async def test_a_lost_topic_stops_a_start_even_without_indexes_and_its_adoption_reads_all_as_before(
    namespace, outsider, registry
):
    outsider.write(PERMISSION_CHANGES, b"north/matter:m", as_json(event("grant", "everyone")))
    settings = load_settings(namespace.environment | registry.variables)
    async with connected(settings) as connections:
        await begin_schemas(connections)
    outsider.write(PERMISSION_CHANGES, None, as_json(event("grant", "user:ana")))
    outsider.write(PERMISSION_CHANGES, None, registry.serializer(WALL)(event("grant", "user:ben"))[0])
    async with replica(namespace, registry) as barrier:
        before = await verdicts(barrier)
    delete_topic(namespace, WRITER_SCHEMAS)
    async with connected(settings) as connections:
        with pytest.raises(NeedsOperatorError, match="writer-schemas is lost"):
            await prepare_namespace(connections, print, may_rebuild=False)
        await begin_schemas_again(connections)
        await check_schemas(connections)
    async with replica(namespace, registry) as barrier:
        assert await verdicts(barrier) == before
        assert await allowed(barrier) == ["user:ana", "user:ben"]


async def test_a_view_from_before_an_adoption_reads_the_log_as_a_new_one_does(namespace, outsider):
    async def folded(connections, adopted):
        with closing(View(namespace.settings.home, "kept")) as view:
            follower = LogFollower(connections.admin, view, adopted=adopted)
            await follower.reach(1)
            await follower.stop()
            return [each.status for each in view.folded(0, 0)]

    outsider.write(PERMISSION_CHANGES, b"north/matter:m", as_json(event("grant", "user:ana")))
    async with connected(namespace.settings) as connections:
        await connections.keep_schemas(is_new=True)
        assert await folded(connections, 0) == ["applied"]
    delete_topic(namespace, WRITER_SCHEMAS)
    async with connected(namespace.settings) as connections:
        await connections.admin.create_topics(1, 1, [WRITER_SCHEMAS])
        # The blob store has no copy of the first entry, so the JSON is given up.
        await begin_schemas_again(connections)
        assert await folded(connections, 1) == ["unreadable"]
