"""What a provider's requests do to who may read."""

import json

import pytest

from schemas.times import milliseconds, parse_time
from tests.unit.query_api.scim.provider import ENTERPRISE, values

FAR, LATER, PAST = "2999-01-01", "2999-06-01", "2020-01-01"


@pytest.mark.parametrize(
    ("rest", "status"),
    [
        (("replace", "userName", "BEN"), 409),
        (("replace", "title", "x" * 5000), 400),
        (("replace", "emails[", "x"), 400),
        (("shred", "title", "x"), 400),
        (("replace", "shoeSize", 9), 200),
    ],
)
def test_a_deactivation_holds_whatever_becomes_of_the_rest_of_the_request(scim, rest, status):
    ana, _ = scim.user("ana"), scim.user("ben")
    scim.log.change("grant", "document:d", "everyone")
    scim.patch(f"Users/{ana}", rest, ("Replace", "active", "False"), status=status)
    assert (scim.reads("ana"), scim.reads("ben")) == (False, True)


def test_a_put_without_a_name_is_refused_and_still_deactivates(scim):
    ana = scim.user("ana")
    assert scim.request("PUT", f"Users/{ana}", {"active": False}).status_code == 400
    assert scim.call("GET", f"Users/{ana}")["active"] is False


def test_only_a_true_active_reinstates_and_only_from_scims_own_suspension(scim):
    ana = scim.user("ana", active=False)
    scim.log.change("grant", "document:d", "everyone")
    assert "active" not in scim.patch(f"Users/{ana}", ("remove", "active"))
    assert scim.call("PUT", f"Users/{ana}", {"userName": "ana"})["active"] is False
    assert not scim.reads("ana")
    scim.log.change("suspend", "user:ana")
    assert scim.patch(f"Users/{ana}", ("replace", "active", True))["active"] is True
    assert not scim.reads("ana")
    scim.log.change("reinstate", "user:ana")
    assert scim.reads("ana")


def test_a_request_that_changes_nothing_writes_nothing(scim):
    ana = scim.user("ana", active=False, emails=values("a@b.example"))
    tax, before = scim.group("Tax", ana), len(scim.written)
    for path in (f"Users/{ana}", f"Groups/{tax}"):
        scim.call("PUT", path, scim.call("GET", path))
    scim.patch(f"Users/{ana}", ("replace", "active", "False"), ("add", "nickName", "A"))
    scim.patch(f"Groups/{tax}", ("add", "members", values(ana)), ("replace", "displayName", "Tax"))
    assert scim.request("POST", "Users", {"userName": "ANA"}).json()["scimType"] == "uniqueness"
    assert len(scim.written) == before


def test_a_newcomer_on_a_leavers_name_is_active_and_has_the_walls_but_no_grant(scim):
    leaver = scim.user("bob")
    scim.log.change("grant", "document:d", "user:bob")
    scim.log.change("grant", "document:open", "everyone")
    scim.log.change("grant", "document:walled", "everyone")
    scim.log.change("deny", "document:walled", "user:bob")
    scim.call("DELETE", f"Users/{leaver}")
    assert (scim.reads("bob", "open"), scim.request("GET", f"Users/{leaver}").status_code) == (False, 404)
    assert scim.user("Bob") != leaver
    assert [scim.reads("bob", each) for each in ("open", "d", "walled")] == [True, False, False]


@pytest.mark.parametrize("mark", ["externalId", f"{ENTERPRISE}:employeeNumber"])
@pytest.mark.parametrize(
    ("active", "now", "is_same"), [(False, "2", False), (False, "1", True), (True, "2", True)]
)
def test_a_leavers_record_that_comes_back_as_another_persons_keeps_only_its_walls(
    scim, mark, active, now, is_same
):
    bob = scim.user("bob")
    scim.patch(f"Users/{bob}", ("add", mark, "1"), ("replace", "active", active))
    scim.log.change("grant", "document:d", "user:bob")
    scim.log.change("add_member", "group:traders", "user:bob")
    scim.log.change("set", "document:open", "everyone")
    scim.log.change("set", "document:walled", "everyone")
    scim.log.change("deny", "document:walled", "group:traders")
    person = scim.log.clearance("bob").person
    scim.patch(f"Users/{bob}", ("replace", "active", True), ("replace", mark, now))
    assert [scim.reads("bob", each) for each in ("open", "d", "walled")] == [True, is_same, False]
    assert ((present := scim.log.clearance("bob").person) == person) == is_same
    scim.patch(f"Users/{bob}", ("replace", "userName", "robert"))
    assert scim.log.clearance("robert").person == present


def test_entras_soft_delete_and_restore_bring_back_the_grants_and_the_walls(scim):
    bob = scim.user("bob@firm.com")
    scim.log.change("grant", "document:d", "user:bob@firm.com")
    scim.log.change("grant", "document:walled", "everyone")
    scim.log.change("deny", "document:walled", "user:bob@firm.com")
    scim.patch(f"Users/{bob}", ("Replace", "userName", "0a1bbob@firm.com"), ("Replace", "active", "False"))
    assert not scim.reads("bob@firm.com") and not scim.reads("0a1bbob@firm.com")
    assert [(each.op, each.reason, each.actor) for each in scim.written[1:]] == [
        ("suspend", "Deactivated over SCIM", "it"),
        ("provision", "Renamed from user:bob@firm.com over SCIM", "it"),
    ]
    scim.patch(f"Users/{bob}", ("Replace", "active", "True"), ("Replace", "userName", "bob@firm.com"))
    assert (scim.reads("bob@firm.com"), scim.reads("bob@firm.com", "walled")) == (True, False)


def _provision(name, scim_id, offset=None, **detail):
    return {
        "op": "provision",
        "target": name,
        "scim_id": scim_id,
        "offset": offset,
        "detail": json.dumps(detail),
    }


def test_a_name_that_another_replica_takes_first_is_a_409_that_opens_nothing(scim):
    ana = scim.user("ana", active=False)
    scim.meanwhile.append(_provision("user:ben", "other"))
    scim.patch(f"Users/{ana}", ("replace", "userName", "ben"), ("replace", "active", True), status=409)
    assert scim.call("GET", f"Users/{ana}")["active"] is False
    scim.meanwhile.append(_provision("user:cy", "third"))
    assert scim.request("POST", "Users", {"userName": "cy", "active": False}).status_code == 409
    assert scim.call("GET", "Users/third")["active"] is True


def test_a_change_that_another_replica_overtakes_loses_neither(scim):
    ana = scim.user("ana")
    scim.meanwhile.append(_provision("user:ana", ana, scim.log.now, userName="ana", title="Partner"))
    changed = scim.patch(f"Users/{ana}", ("add", "displayName", "Ana"))
    assert (changed["title"], changed["displayName"]) == ("Partner", "Ana")


def test_a_detail_that_another_source_wrote_breaks_no_page(scim):
    scim.log.send(_provision("user:ana", "odd", emails=7, id="another"))
    assert [(each["id"], each["userName"]) for each in scim.call("GET", "Users")["Resources"]] == [
        ("odd", "ana")
    ]


def test_a_group_that_was_made_by_hand_is_adopted_and_keeps_those_whom_scim_does_not_know(scim):
    ana = scim.user("ana")
    scim.log.change("add_member", "group:tax", "user:ana", "user:guest")
    scim.log.change("grant", "document:d", "group:tax")
    tax = scim.group("Tax")
    assert scim.members(tax) == {ana}
    scim.call("PUT", f"Groups/{tax}", {"displayName": "Tax", "members": []})
    assert (scim.reads("ana"), scim.reads("guest")) == (False, True)


def test_a_new_group_on_a_deleted_groups_name_has_only_its_own_members_and_lifts_no_wall(scim):
    ana, ben = scim.user("ana"), scim.user("ben")
    old = scim.group("Tax", ana, ben)
    scim.log.change("grant", "document:d", "everyone")
    scim.log.change("deny", "document:d", "group:tax")
    scim.call("DELETE", f"Groups/{old}")
    assert scim.members(scim.group("Tax", ben)) == {ben}
    assert [scim.reads(each) for each in ("ana", "ben", "cy")] == [False, False, True]


def test_a_group_is_not_renamed_onto_a_name_that_has_members(scim):
    scim.log.change("add_member", "group:clerks", "user:guest")
    scim.patch(f"Groups/{scim.group('Partners')}", ("replace", "displayName", "Clerks"), status=409)


def test_a_group_that_takes_a_deleted_groups_name_takes_none_of_its_members(scim):
    old, new = scim.group("Tax", scim.user("ana")), scim.group("Revenue")
    scim.log.change("grant", "document:d", "group:revenue")
    scim.log.change("grant", "document:walled", "everyone")
    scim.log.change("deny", "document:walled", "group:tax")
    scim.call("DELETE", f"Groups/{old}")
    scim.patch(f"Groups/{new}", ("replace", "displayName", "Tax"))
    assert (scim.members(new), scim.reads("ana"), scim.reads("ana", "walled")) == (set(), False, False)


def test_a_repeated_membership_keeps_its_end(scim):
    ana, ben, cy = map(scim.user, ("ana", "ben", "cy"))
    tax = scim.group("Tax", ben)
    scim.log.change("grant", "document:d", "group:tax")
    scim.log.change("add_member", "group:tax", "user:ana", until=FAR)
    scim.log.change("add_member", "group:tax", "user:ben", "user:cy", until=PAST)
    scim.patch(f"Groups/{tax}", ("add", "members", values(ana)))
    scim.call("PUT", f"Groups/{tax}", {"displayName": "Tax", "members": values(ana, ben, cy)})
    assert (scim.reads("ana"), scim.reads("ana", time=LATER), scim.reads("ben")) == (True, False, False)
    # The provider had never listed Cy, so this was no repeat.
    assert scim.reads("cy")


@pytest.mark.parametrize("story", ["prolonged", "user renamed", "group renamed", "listed later", "adopted"])
def test_no_list_of_the_providers_renews_a_membership_that_has_ended(scim, monkeypatch, story):
    ana, name = scim.user("ana"), "anna" if story == "user renamed" else "ana"
    scim.log.change("grant", "document:d", "group:tax")
    if story != "adopted":
        tax = scim.group("Tax") if story == "listed later" else scim.group("Tax", ana)
    if story == "prolonged":
        scim.log.change("add_member", "group:tax", "user:ana", until="2998-01-01")
    scim.log.change("add_member", "group:tax", "user:ana", until=FAR)
    scim.patch(f"Users/{ana}", ("replace", "userName", name))
    whole = {"displayName": "Revenue" if story == "group renamed" else "Tax", "members": values(ana)}
    if story == "adopted":
        tax = scim.group("Tax", ana)
    else:
        scim.call("PUT", f"Groups/{tax}", whole)
    monkeypatch.setattr("processors.access.provisioned.now", lambda: milliseconds(parse_time(LATER)))
    scim.call("PUT", f"Groups/{tax}", whole)
    assert (scim.reads(name), scim.reads(name, time=LATER)) == (True, False)
    scim.patch(f"Groups/{tax}", ("remove", "members", values(ana)))
    scim.log.change("add_member", "group:tax", f"user:{name}", until=PAST)
    scim.patch(f"Groups/{tax}", ("add", "members", values(ana)))
    assert scim.reads(name, time=LATER)


def test_someone_who_moves_to_an_inner_group_is_never_outside_the_wall(scim):
    ana = scim.user("ana")
    inner, outer = scim.group("Inner", ana), scim.group("Outer", ana)
    scim.log.change("grant", "document:d", "everyone")
    scim.log.change("deny", "document:d", "group:outer")
    seen = []
    scim.after_each = lambda: seen.append(scim.reads("ana"))
    scim.call("PUT", f"Groups/{outer}", {"displayName": "Screened", "members": values(inner)})
    assert seen == [False] * 3


def test_someone_who_leaves_as_the_group_is_renamed_never_gets_the_new_names_grants(scim):
    tax = scim.group("Tax", scim.user("ana"))
    scim.log.change("grant", "document:d", "group:revenue")
    seen = []
    scim.after_each = lambda: seen.append(scim.reads("ana"))
    scim.call("PUT", f"Groups/{tax}", {"displayName": "Revenue"})
    assert seen == [False] * 2


@pytest.mark.parametrize("is_deleted", [False, True])
def test_someone_whom_entra_deletes_and_creates_again_is_still_walled(scim, is_deleted):
    bob = scim.user("bob")
    scim.log.change("grant", "document:d", "everyone")
    scim.log.change("grant", "document:open", "everyone")
    scim.log.change("deny", "document:d", "user:bob")
    scim.patch(f"Users/{bob}", ("Replace", "userName", "0a1bbob"), ("Replace", "active", "False"))
    if is_deleted:
        scim.call("DELETE", f"Users/{bob}")
    scim.user("bob")
    assert (scim.reads("bob"), scim.reads("bob", "open")) == (False, True)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_someone_whom_entra_deletes_and_creates_again_is_still_suspended_by_hand(scim, is_deleted):
    bob = scim.user("bob")
    scim.log.change("grant", "document:d", "everyone")
    scim.log.change("suspend", "user:bob")
    scim.patch(f"Users/{bob}", ("Replace", "userName", "0a1bbob"), ("Replace", "active", "False"))
    if is_deleted:
        scim.call("DELETE", f"Users/{bob}")
    scim.user("bob", active=True)
    assert not scim.reads("bob")
    scim.log.change("reinstate", "user:bob")
    assert scim.reads("bob") and not scim.reads("0a1bbob")
