"""After any history, a renamed document has the readers that it had, and a doubtful one has none."""

from hypothesis import given, settings

from processors.access.advice import undoes_revocation
from processors.access.renames import OwnPermissions, carry_permissions
from schemas.events.permissions import PermissionChange
from tests.support.histories import MATTERS, USERS, histories
from tests.support.views import folding

seeded = settings(max_examples=100, deadline=None, derandomize=True, database=None)


def readers(log, document):
    return {user for user in USERS if log.gate.admitted(log.clearance(user, "north"), [("north", document)])}


def rename(log, old, new, sure=True):
    """Returns who could read the new id after each of the events."""
    before, after = (OwnPermissions.of(log.view, "north", name, log.now) for name in (old, new))
    seen = [readers(log, new)]
    for fields in carry_permissions([before], after, sure).events:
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
@given(histories())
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
        old, own = (OwnPermissions.of(log.view, "north", name, log.now) for name in ("d1", "d2"))
        rename(log, "d1", "d2")
        now = OwnPermissions.of(log.view, "north", "d2", log.now)
        assert now.deny >= old.deny | own.deny and now.allow.isdisjoint(old.revoked)
        assert now.deny | now.wall >= old.wall | own.wall and now.allow.isdisjoint(own.revoked)
        assert now.matter == (own.matter if own.wall or own.matter_restriction is not None else old.matter)
        assert all(each.restriction is None or now.restriction <= each.restriction for each in (old, own))


def test_a_doubtful_id_is_offered_the_restriction_that_the_old_one_had():
    with folding() as log:
        log.change("restrict", "document:old", "user:ana")
        old, new = (OwnPermissions.of(log.view, "default", name, log.now) for name in ("old", "new"))
        outcome = carry_permissions([old], new, sure=False)
        assert outcome.closed and outcome.restriction == {"user:ana"}
