"""After any history, a renamed document has the readers that it had, and a doubtful one has none."""

from hypothesis import given, settings
from hypothesis import strategies as st

from processors.access.advice import undoes_revocation
from processors.access.renames import Matter, OwnPermissions, carry_permissions
from schemas.events.permissions import PermissionChange
from tests.support.histories import MATTERS, THEMES, USERS, histories, second
from tests.support.views import folding

seeded = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def readers(log, document):
    """Each with the seconds at which they may read, since grants end."""
    return {
        (user, time)
        for user in USERS
        for time in map(second, (0, 30, 70))
        if log.gate.admitted(log.clearance(user, "north", time), [("north", document)])
    }


def own(log, document):
    return OwnPermissions.of(log.view, "north", document, log.now)


def rename(log, old, new, sure=True, to=None, is_copy=False):
    """Returns who could read the new id after each of the events."""
    before, after = (OwnPermissions.of(log.view, "north", name, log.now) for name in (old, new))
    seen = [readers(log, new)]
    bound_for = to and Matter.of(log.view, "north", to, log.now)
    for fields in carry_permissions([before], after, sure, bound_for, is_copy).events:
        log.send({"tenant": "north", "target": f"document:{new}"} | fields)
        seen.append(readers(log, new))
    return seen


def withheld(log, document):
    """Which grants and moves `publish` would hold back."""
    changes = [{"op": "grant", "principals": [f"user:{user}"]} for user in USERS]
    changes += [{"op": "move", "matter": matter} for matter in MATTERS]
    about = {"event_id": "e", "tenant": "north", "target": f"document:{document}"}
    return [undoes_revocation(log.view, PermissionChange(**about, **change), log.now) for change in changes]


@seeded
@given(histories(tuple(THEMES)))
def test_a_new_id_gets_the_same_readers_and_no_other_on_the_way(history):
    with folding() as log:
        for event in history:
            log.send(event)
        expected, seen = readers(log, "d1"), rename(log, "d1", "new")
        assert seen[-1] == expected and all(each <= expected for each in seen)
        assert withheld(log, "new") == withheld(log, "d1")
        assert rename(log, "d1", "doubtful", sure=False)[-1] == set()


@seeded
@given(histories())
def test_an_id_with_a_past_of_its_own_keeps_out_all_whom_either_denied(history):
    with folding() as log:
        for event in history:
            log.send(event)
        old, past = own(log, "d1"), own(log, "d2")
        rename(log, "d1", "d2")
        now = own(log, "d2")
        assert now.deny >= old.deny | past.deny and now.allow.isdisjoint(old.revoked)
        assert now.deny | now.matter.wall >= old.matter.wall | past.matter.wall and now.allow.isdisjoint(
            past.revoked
        )
        assert now.matter == (past.matter if past.matter.is_guarded else old.matter)
        assert all(each.restriction is None or now.restriction <= each.restriction for each in (old, past))


@seeded
@given(histories(("lists", "holds")), st.sampled_from((*MATTERS, "m3")))
def test_a_move_leaves_no_guarded_matter_and_takes_the_guards_of_the_one_that_it_was_bound_for(history, to):
    with folding() as log:
        for event in history:
            log.send(event)
        old, bound_for, before = own(log, "d1"), Matter.of(log.view, "north", to, log.now), readers(log, "d1")
        seen, now = rename(log, "d1", "new", to=to), own(log, "new")
        assert now.matter == (old.matter if old.matter.is_guarded else bound_for)
        assert now.deny | now.matter.wall >= old.deny | old.matter.wall | bound_for.wall
        assert all(each <= (before if old.matter.is_guarded else seen[-1]) for each in seen)


@seeded
@given(histories(("lists", "until")))
def test_a_copy_gets_every_guard_and_no_reader(history):
    with folding() as log:
        for event in history:
            log.send(event)
        old = own(log, "d1")
        assert not any(rename(log, "d1", "copy", to="m3", is_copy=True))
        now = own(log, "copy")
        assert now.matter.name == "m3" and now.deny == old.deny | old.matter.wall
        assert now.revoked == old.revoked | {name for name, _ in old.ends}
        assert all(
            each is None or now.restriction <= each for each in (old.restriction, old.matter.restriction)
        )


def test_an_id_that_comes_back_into_use_loses_a_grant_that_has_ended_under_the_other():
    with folding() as log:
        about = {"tenant": "north", "op": "grant", "principals": ["user:ana"]}
        log.send(about | {"target": "document:first"})
        log.send(about | {"target": "document:second", "until": second(20)})
        assert rename(log, "second", "first")[-1] == {("ana", second(0))}


def test_a_document_that_has_only_a_hold_has_permissions_to_carry():
    with folding() as log:
        log.send({"tenant": "north", "op": "hold", "target": "document:old"})
        assert own(log, "old").is_guarded and not own(log, "old").are_empty and own(log, "other").are_empty


def test_a_doubtful_id_is_offered_the_restriction_that_the_old_one_had():
    with folding() as log:
        log.change("restrict", "document:old", "user:ana")
        old, new = (OwnPermissions.of(log.view, "default", name, log.now) for name in ("old", "new"))
        outcome = carry_permissions([old], new, sure=False)
        assert outcome.closed and outcome.restriction == {"user:ana"}
