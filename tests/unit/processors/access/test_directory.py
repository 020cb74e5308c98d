"""What SCIM's renames, leavers and newcomers do to the lists."""

import pytest

from processors.access.advice import undoes_revocation
from processors.access.following.directory import CLOSED, GONE, STALE, TAKEN
from processors.audit.questions import LogQuestion, WhyQuestion
from schemas.events.permissions import PermissionChange
from tests.support.views import folding


@pytest.fixture
def log():
    with folding() as log:
        log.change("grant", "document:all", "everyone")
        log.change("grant", "document:own", "user:bob")
        yield log


def provision(log, name, scim_id="1", after=None):
    return log.change("provision", name, scim_id=scim_id, detail="{}", offset=after)


def rename(log, old, new):
    return provision(log, new, after=provision(log, old))


def readable(log, user):
    return {
        name for _, name in log.gate.admitted(log.clearance(user), [("default", "all"), ("default", "own")])
    }


def test_a_rename_takes_grants_and_walls_along_and_the_old_name_reads_nothing(log):
    log.change("deny", "document:all", "user:bob")
    renamed = rename(log, "user:bob", "user:rob")
    assert (readable(log, "rob"), readable(log, "bob")) == ({"own"}, set())
    assert log.inquiry().why(WhyQuestion(user="bob", document="own")).verdict == "renamed"
    assert renamed in [
        each.offset for each in log.inquiry().log.page(LogQuestion(principal="user:bob")).events
    ]


def test_the_audit_explains_by_the_events_from_before_a_rename_too(log):
    joined = log.change("add_member", "group:screened", "user:bob", until="2999-01-01")
    walled = log.change("deny", "document:own", "group:screened")
    first = rename(log, "user:bob", "user:rob")
    second = provision(log, "user:robert", after=first)
    third = provision(log, "group:b", "2", after=provision(log, "group:screened", "2"))
    ended = log.change("add_member", "group:temps", "user:cy", until="2026-06-01")
    log.change("grant", "document:own", "group:temps")
    last = provision(log, "group:c", "3", after=provision(log, "group:temps", "3"))
    found = (log.inquiry().why(WhyQuestion(user=user, document="own")) for user in ("robert", "cy"))
    assert [[event.offset for event in why.because] for why in found] == [
        [joined, walled, first, second, third],
        [ended, last],
    ]


def test_a_source_that_still_uses_a_former_name_keeps_its_wall(log):
    log.change("deny", "document:all", "user:bob")
    provision(log, "user:robert", after=rename(log, "user:bob", "user:rob"))
    log.change("set_deny", "document:all", "user:bob")
    log.change("revoke", "document:own", "user:rob")
    assert readable(log, "robert") == set()


def test_a_rename_there_and_back_changes_nothing(log):
    log.change("add_member", "group:screened", "user:bob")
    log.change("deny", "document:all", "group:screened")
    provision(log, "user:bob", after=rename(log, "user:bob", "user:rob"))
    assert readable(log, "bob") == {"own"}
    log.change("remove_member", "group:screened", "user:bob")
    assert readable(log, "bob") == {"all", "own"}


def test_a_rename_lifts_no_revocation(log):
    log.change("revoke", "document:own", "user:bob")
    log.change("grant", "document:own", "user:rob")
    rename(log, "user:bob", "user:rob")
    assert readable(log, "rob") == {"all"}
    for name in ("user:bob", "user:rob"):
        again = PermissionChange(event_id="again", op="grant", target="document:own", principals=[name])
        assert undoes_revocation(log.view, again, log.now)


def test_a_renamed_group_keeps_its_members_behind_its_wall(log):
    log.change("add_member", "group:screened", "user:bob")
    log.change("deny", "document:all", "group:screened")
    rename(log, "group:screened", "group:team b")
    log.change("add_member", "group:screened", "user:cy")
    assert (readable(log, "bob"), readable(log, "cy")) == ({"own"}, set())


def test_deleting_a_group_ends_its_grants_and_none_of_its_walls(log):
    log.change("add_member", "group:team", "user:cy")
    log.change("add_member", "group:screened", "group:team")
    log.change("deny", "document:all", "group:screened")
    log.change("grant", "document:own", "group:team")
    provision(log, "group:team")
    log.change("deprovision", "group:team", scim_id="1")
    assert readable(log, "cy") == set()
    provision(log, "group:team", "2")
    log.change("grant", "document:own", "group:team")
    assert readable(log, "cy") == set()


def test_a_wall_that_is_sent_again_under_a_deleted_groups_former_name_holds_its_last_members(log):
    log.change("add_member", "group:screened", "user:bob")
    log.change("deny", "document:all", "group:screened")
    rename(log, "group:screened", "group:old screened")
    log.change("deprovision", "group:old screened", scim_id="1")
    log.change("set_deny", "document:all", "group:screened")
    assert readable(log, "bob") == {"own"}
    for scim_id, name in enumerate(("group:screened", "group:old screened"), 2):
        provision(log, name, str(scim_id))
        assert readable(log, "bob") == {"own"}


@pytest.mark.parametrize("is_deleted", [False, True])
def test_whoever_comes_back_under_a_former_name_is_still_behind_its_wall(log, is_deleted):
    log.change("deny", "document:all", "user:bob")
    rename(log, "user:bob", "user:0f3abob")
    if is_deleted:
        log.change("deprovision", "user:0f3abob", scim_id="1")
    provision(log, "user:bob", "2")
    log.change("reinstate", "user:bob", scim_id="2")
    assert log.clearance("bob").principals and readable(log, "bob") == set()


def test_a_newcomer_inherits_no_grant_even_one_sent_after_the_leaver_went(log):
    provision(log, "user:bob")
    log.change("deprovision", "user:bob", scim_id="1")
    assert readable(log, "bob") == set()
    log.change("grant", "document:own", "user:bob")
    provision(log, "user:bob", "2")
    log.change("reinstate", "user:bob", scim_id="2")
    assert readable(log, "bob") == {"all"}


def test_saved_work_follows_a_rename_and_never_passes_to_a_newcomer(log):
    rename(log, "user:bob", "user:rob")
    provision(log, "user:bob", "2")
    people = [log.clearance(name).person for name in ("rob", "bob")]
    log.change("deprovision", "user:bob", scim_id="2")
    provision(log, "user:bob", "3")
    assert people[0] == "bob" and len({*people, log.clearance("bob").person}) == 3


def test_a_newcomer_who_signs_in_before_they_are_pushed_has_nobodys_saved_work(log):
    rename(log, "user:bob", "user:rob")
    assert log.clearance("bob").person != log.clearance("rob").person == "bob"
    log.change("deprovision", "user:rob", scim_id="1")
    assert len({"bob", log.clearance("bob").person, log.clearance("rob").person}) == 3


def test_scim_lifts_only_its_own_suspension_also_after_a_rename(log):
    log.change("suspend", "user:bob")
    rename(log, "user:bob", "user:rob")
    log.change("reinstate", "user:rob", scim_id="1")
    assert readable(log, "rob") == set()


def test_an_event_that_does_not_fit_changes_nothing_and_says_why(log):
    first = provision(log, "user:bob")
    provision(log, "user:bob", "2")
    log.change("suspend", "user:bob", scim_id="2")
    provision(log, "user:rob", after=first - 1)
    assert readable(log, "bob") == {"all", "own"}
    log.write(b"default/user:bob", b"junk")
    provision(log, "user:rob", after=first)
    causes = [each.cause for each in log.view.folded(first, log.now) if each.status == "ignored"]
    assert causes == [TAKEN, GONE, STALE, CLOSED]
