"""The requests that Entra, Okta and Keycloak's plug-in send are understood, and bad ones get a SCIM error."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.unit.query_api.scim.provider import CORE, ENTERPRISE, providing, values


@pytest.mark.parametrize(
    "shape",
    [
        lambda on: ("Replace", "active", str(on)),
        lambda on: ("Add", "Active", str(on).lower()),
        lambda on: ("replace", f"{CORE}:User:active", on),
        lambda on: {"op": "replace", "value": {"active": on}},
        lambda on: {"Op": "REPLACE", "Path": "", "Value": {"ACTIVE": str(on), "badge": 7}},
        lambda on: {"op": "replace", "value": {f"{CORE}:User": {"active": on}}},
    ],
)
def test_every_spelling_of_active_suspends_and_reinstates(scim, shape):
    ana = scim.user("ana")
    scim.log.change("grant", "document:d", "user:ana")
    for on in (False, True):
        assert scim.patch(f"Users/{ana}", shape(on))["active"] is on
        assert scim.reads("ana") is on


def test_entras_changes_to_a_user_are_read_back_as_they_were_sent(scim):
    ana, boss = scim.user("Ana@Firm.local", roles=[], meta={"resourceType": "User"}), scim.user("boss")
    changed = scim.patch(
        f"Users/{ana}",
        ("Replace", 'emails[type eq "work"].value', "Ana@Firm.LOCAL"),
        ("Add", 'emails[type eq "work"].primary', "True"),
        ("Add", 'phoneNumbers[type eq "mobile"].value', "555"),
        ("Add", "urn:ietf:params:scim:schemas:extension:Firm:2.0:User:desk", "4"),
        ("Add", f"{ENTERPRISE}:manager", boss),
        {"op": "replace", "value": {"name.givenName": "Ana", f"{ENTERPRISE}:department": "Tax"}},
        {"op": "add", "value": {'emails[type eq "other"].value': "a@b.example", "title": "Partner"}},
    )
    assert changed == scim.call("GET", f"Users/{ana}")
    assert changed["emails"] == [
        {"value": "Ana@Firm.LOCAL", "type": "work", "primary": True},
        {"value": "a@b.example", "type": "other"},
    ]
    assert (changed["userName"], changed["name"]) == ("Ana@Firm.local", {"givenName": "Ana"})
    assert changed[ENTERPRISE] == {"department": "Tax", "manager": {"value": boss}}
    assert scim.found("Users", f'id eq "{ana}" and manager eq "{boss}"') == [ana]
    changed = scim.patch(f"Users/{ana}", ("Add", "manager", values(ana)), ("Remove", "title", "Partner"))
    assert (changed[ENTERPRISE]["manager"], "title" in changed) == ({"value": ana}, False)
    assert "manager" not in scim.patch(f"Users/{ana}", ("Replace", f"{ENTERPRISE}:manager", ""))[ENTERPRISE]


def test_entra_may_leave_the_quotes_off_an_external_id(scim):
    jo, _ = scim.user("jo", externalId="jyoung"), scim.user("ana", externalId="asilva")
    assert scim.found("Users", "externalId eq jyoung") == [jo]


@pytest.mark.parametrize(
    "removal",
    [
        lambda ben, _: ("Remove", "members", [{"$ref": None, "value": ben}]),
        lambda ben, _: ("remove", f'members[value eq "{ben}"]'),
        lambda ben, _: ("remove", f'Members[Value EQ "{ben}" or value eq "nobody"]'),
        lambda ben, _: ("remove", f'members[type eq "User" and value eq "{ben}"]'),
        lambda ben, _: ("remove", f'members eq "{ben}"'),
        lambda ben, _: ("remove", f'{CORE}:Group:members.value eq "{ben}"'),
        lambda *_: ("remove", 'members[display eq "ben"]'),
        lambda _, ana: ("replace", "members", values(ana)),
        lambda _, ana: {"op": "replace", "value": {"members": values(ana)}},
    ],
)
def test_every_spelling_of_a_removal_takes_out_that_member_alone(scim, removal):
    ana, ben = scim.user("ana"), scim.user("ben")
    tax = scim.group("Tax")
    scim.patch(f"Groups/{tax}", ("Add", "members", values(ana)), ("add", "members", {"value": ben}))
    scim.log.change("grant", "document:d", "group:tax")
    scim.patch(f"Groups/{tax}", removal(ben, ana))
    assert (scim.members(tax), scim.reads("ana"), scim.reads("ben")) == ({ana}, True, False)


def test_a_removal_of_nobody_keeps_the_members_and_one_without_a_value_takes_all(scim):
    tax = scim.group("Tax", ana := scim.user("ana"))
    scim.patch(f"Groups/{tax}", ("remove", "members", []), ("remove", "members", values("nobody")))
    assert scim.members(tax) == {ana}
    scim.patch(f"Groups/{tax}", ("remove", "members"))
    assert scim.members(tax) == set()


def test_okta_puts_back_what_it_read_and_renames_a_group_with_its_id_in_the_value(scim):
    ana = scim.user("ana", password="hunter2", groups=[], locale="en-US", name={"givenName": "Ana"})
    tax, read = scim.group("Tax", ana), scim.call("GET", f"Users/{ana}")
    assert (
        scim.call("PUT", f"Users/{ana}", read | {"active": False, "password": "hunter2"})["active"] is False
    )
    scim.patch(f"Users/{ana}", {"op": "replace", "value": {"password": "hunter2"}})
    scim.patch(f"Groups/{tax}", {"op": "replace", "value": {"id": tax, "displayName": "Revenue"}})
    assert (scim.found("Groups", 'displayName eq "revenue"'), scim.members(tax)) == ([tax], {ana})
    assert not [each for each in scim.written if "hunter2" in repr(each) or "en-US" in repr(each)]


def test_keycloak_leaves_out_the_members_of_a_group_that_it_has_emptied(scim):
    ana = scim.user("ana", roles=values("clerk"), meta={"location": "Users/null"})
    group = {"displayName": "Tax", "externalId": "k1"}
    tax = scim.call("POST", "Groups/", group | {"members": [{"value": ana, "$ref": f"Users/{ana}"}]})
    assert tax["members"] == [
        {"value": ana, "type": "User", "display": "ana", "$ref": f"http://privity/scim/v2/Users/{ana}"}
    ]
    assert scim.call("PUT", f"Groups/{tax['id']}", group | {"id": tax["id"]})["members"] == []


def test_a_deleted_member_is_passed_over_and_an_id_that_never_existed_is_refused(scim):
    ana, ben, tax = scim.user("ana"), scim.user("ben"), scim.group("Tax")
    scim.call("DELETE", f"Users/{ben}")
    refusal = scim.patch(f"Groups/{tax}", ("add", "members", values(ana, "cy")), status=400)
    assert ("'cy'" in refusal["detail"], scim.members(tax)) == (True, set())
    scim.patch(f"Groups/{tax}", ("add", "members", values(ana, ben)))
    assert scim.members(tax) == {ana}


@pytest.mark.parametrize(
    ("method", "path", "options", "status", "kind"),
    [
        ("POST", "Users", {"content": b'{"userName": "\\ud800"}'}, 400, "invalidSyntax"),
        ("POST", "Users", {"body": []}, 400, "invalidSyntax"),
        ("POST", "Users", {"body": {"userName": "ana "}}, 400, "invalidValue"),
        ("POST", "Users", {"body": {"userName": "ana", "active": "perhaps"}}, 400, "invalidValue"),
        ("POST", "Users", {"body": {"userName": "ana", "title": "x" * 5000}}, 400, "invalidValue"),
        ("POST", "Groups", {"content": b" " * (2**24 + 1)}, 413, None),
        ("GET", "Users", {"params": {"filter": "userName eq"}}, 400, "invalidFilter"),
        ("GET", "Users", {"params": {"filter": 'badge eq "7"'}}, 400, "invalidFilter"),
        ("GET", "Users", {"params": {"filter": 'id eq "\\ud800"'}}, 400, "invalidFilter"),
        ("GET", "Users", {"token": "wrong"}, 401, None),
        ("GET", "Users/nobody", {}, 404, None),
        ("DELETE", "Users", {}, 405, None),
        ("OPTIONS", "Users", {}, 405, None),
        ("POST", "Bulk", {}, 501, None),
    ],
)
def test_a_bad_request_gets_a_scim_error_and_writes_nothing(scim, method, path, options, status, kind):
    reply = scim.request(method, path, **options)
    error = reply.json()
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/scim+json")
    assert error["schemas"] == ["urn:ietf:params:scim:api:messages:2.0:Error"]
    assert (error["status"], error.get("scimType"), scim.written) == (str(status), kind, [])


_PATHS = [
    "active",
    "userName",
    "displayName",
    "members",
    "members.value",
    "emails",
    "name",
    "manager",
    "id",
    "",
]
_PATHS += ['members[value eq "x"]', 'emails[type eq "work"]', "members[", "members pr", ENTERPRISE, "schemas"]
_NAMES = st.sampled_from(
    [*_PATHS, "value", "meta", "externalId", "filter", "count", "attributes", "startIndex"]
)
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3) | _NAMES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_NAMES, inner, max_size=3),
    max_leaves=5,
)
_OPERATION = st.fixed_dictionaries(
    {"op": st.sampled_from(["add", "Replace", "remove", 7])},
    optional={"path": _NAMES | _JSON, "value": _JSON},
)


def test_no_body_makes_the_server_fail():
    with providing() as scim:
        paths = [f"Users/{scim.user('ana')}", f"Groups/{scim.group('tax')}"]

        @settings(max_examples=100, deadline=None, derandomize=True, database=None)
        @given(st.sampled_from(paths), _OPERATION, st.dictionaries(_NAMES, _JSON, max_size=2))
        def send(path, operation, fields):
            named = {"userName": "ana", "displayName": "tax"} | fields
            assert scim.request("PATCH", path, {"Operations": [operation]}).status_code < 500
            assert scim.request("PUT", path, named).status_code < 500
            assert scim.request("POST", ".search", fields).status_code < 500

        send()
