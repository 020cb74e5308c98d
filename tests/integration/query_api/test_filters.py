"""Scopes and filters narrow a search in both stores, and never widen it."""

import uuid

import pytest

ALL = {"direct", "grouped", "open", "owned"}
PUBLIC = f"statute-{uuid.uuid4().hex}"


@pytest.fixture(scope="module")
def library(stack):
    firm, public = stack.firm(), stack.firm("public")
    firm.change("add_member", "group:tax", "user:ana")
    firm.change("move", "document:direct", matter="acme")
    text = "The levy is due in March."
    firm.publish({"direct": text}, collection="deals", tags=["signed", "uk"], date="2024-03-01")
    firm.publish({"grouped": text}, ["group:tax"], source="dms", tags=["uk"], date="2025-06-30T23:00:00")
    firm.publish({"open": text}, ["everyone"], collection="policies")
    firm.publish({"owned": text}, ["group:tax"], owner="Ana")
    firm.publish({"forbidden": text}, ["user:ben"], owner="ana", collection="deals", tags=["uk"])
    public.publish({PUBLIC: text}, ["everyone"])
    public.publish({f"{PUBLIC}-draft": text}, ["user:ana"])
    yield firm
    public.send(PUBLIC, op="delete")


@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, ALL),
        ({"scopes": ["mine"]}, {"owned"}),
        ({"scopes": ["direct"]}, {"direct"}),
        ({"scopes": ["groups"]}, {"grouped", "owned"}),
        ({"scopes": ["everyone"]}, {"open"}),
        ({"scopes": ["public"]}, {PUBLIC}),
        ({"scopes": ["public", "direct"]}, {PUBLIC, "direct"}),
        ({"scopes": []}, set()),
        ({"filters": {"documents": ["open", "forbidden"]}}, {"open"}),
        ({"filters": {"documents": []}}, set()),
        ({"filters": {"exclude_documents": ["open"]}}, ALL - {"open"}),
        ({"filters": {"exclude_documents": []}}, ALL),
        ({"filters": {"matters": ["acme"]}}, {"direct"}),
        ({"filters": {"collections": ["deals", "policies"]}}, {"direct", "open"}),
        ({"filters": {"sources": ["dms"]}}, {"grouped"}),
        ({"filters": {"tags": ["uk"]}}, {"direct", "grouped"}),
        ({"filters": {"tags": []}}, set()),
        ({"filters": {"tags": ["uk"], "collections": ["deals"]}}, {"direct"}),
        ({"filters": {"after": "2024-03-02"}}, {"grouped"}),
        ({"filters": {"before": "2025-06-30"}}, {"direct", "grouped"}),
    ],
)
def test_a_search_keeps_to_its_scopes_and_filters(library, fields, expected, alpha):
    assert library.found("ana", "levy", alpha=alpha, **fields) == expected


def test_a_public_citation_opens_by_its_id(library):
    assert library.open("ana", PUBLIC).json()["text"] == "The levy is due in March."
    assert library.open("ana", f"{PUBLIC}-draft").status_code == 404


@pytest.mark.parametrize(
    "fields", [{"filters": {"tag": ["uk"]}}, {"scopes": ["all"]}, {"k": 101}, {"top": 3}]
)
def test_an_unknown_field_or_value_is_refused(library, fields):
    assert library.request("POST", "/v1/search", "ana", json={"query": "levy"} | fields).status_code == 422
