"""The MCP tools, through the SDK's own client."""

import json
import sys

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.contracts import NDAS
from tests.support.families import FIRST, lease


def connected(firm, transport):
    if transport == "http":
        http = httpx2.AsyncClient(headers=firm.headers("ana"), timeout=60)
        return Client(streamable_http_client(f"{firm.deployment.url}/mcp", http_client=http))
    arguments = ["-P", "-m", "privity", "mcp", "--as", "ana", "--tenant", firm.tenant]
    return Client(
        StdioServerParameters(command=sys.executable, args=arguments, env=firm.deployment.environment)
    )


@pytest.fixture
def firm(firm):
    firm.publish(NDAS | {"long": "1. Rent\n" + "The rent is due, and late rent bears interest. " * 400})
    return firm


@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_an_agent_goes_from_a_party_to_the_clause_until_its_user_is_revoked(firm, transport):
    async with connected(firm, transport) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return result.content[0].text if result.is_error else json.loads(result.content[0].text)

        tools = {tool.name for tool in (await client.list_tools()).tools}
        assert tools == {
            "search",
            "ask",
            "find_documents",
            "outline",
            "read",
            "define",
            "register",
            "read_review",
        }
        document = (await call("find_documents", query="Quenby"))["documents"][0]["document"]
        sections = (await call("outline", document=document))["sections"]
        clause = next(each["clause"] for each in sections if each.get("heading") == "Governing Law")
        read = await call("read", document=document, clause=clause)
        assert read["text"] == NDAS["2.txt"][read["start"] : read["end"]]
        span = {name: read[name] for name in ("document", "start", "end", "revision")}
        assert (await call("read", **span))["text"] == read["text"]
        assert "read again" in await call("read", **span | {"revision": "0" * 32})
        assert read["text"].startswith("5. Governing Law") and "Bavaria" in read["text"]
        assert (await call("read", document=document, clause="Section 2.1(b)"))["text"].startswith("(b) copy")
        assert (
            "technical" in (await call("define", document=document, term="confidential information"))["text"]
        )
        assert "Bavaria" in (await call("ask", question="Which law governs the Quenby NDA?"))["answer"]
        (row,) = (await call("register", where={"party": "Quenby"}))["rows"]
        law = row["governing_law"]
        assert law["value"] == "Bavaria" and "Bavaria" in NDAS[row["document"]][law["start"] : law["end"]]
        listed = await call("ask", question="Which contracts do we have with Quenby?")
        assert [each["document"] for each in listed["documents"]] == [document]
        assert "no term" in await call("register", where={"colour": "red"})
        only = {"query": "law", "filters": {"documents": [document]}}
        assert {each["document"] for each in (await call("search", **only))["results"]} == {document}

        assert "filters" in await call("search", query="law", filter={"documents": [document]})
        assert "outline" in await call("read", document=document, clause="99")
        assert "Confidential Information" in await call("define", document=document, term="Confidential Info")
        for tool, arguments in (("read", {"document": "long"}), ("search", {"query": "rent"})):
            small = await client.call_tool(tool, arguments | {"max_tokens": 200})
            assert len(small.content[0].text) <= 700 and '"next"' in small.content[0].text

        firm.change("revoke", f"document:{document}", "user:ana")
        assert await call("read", document=document) == await call("read", document="missing")
        assert (await call("search", **only))["results"] == []
        assert (await call("find_documents", query="Quenby"))["documents"] == []


def test_the_tools_need_a_token(firm):
    assert firm.http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).status_code == 401


def test_listing_pages_through_only_what_is_readable_now(firm):
    with firm.deployment.paused("indexer"):
        firm.change("deny", "document:2.txt", "user:ana")
        seen, page = [], {"next": None}
        for _ in range(3):
            page = firm.call("POST", "/v1/cards", "ana", json={"limit": 1, "cursor": page["next"]})
            seen += [each["document"] for each in page["documents"]]
    assert (sorted(seen), page["next"]) == (["1.txt", "3.txt", "long"], None)


async def test_an_agent_sees_a_documents_family_and_what_became_of_each_clause(stack):
    firm = stack.firm()
    firm.publish({"lease": lease(), "first": FIRST})
    async with connected(firm, "http") as client:

        async def call(tool, **arguments):
            return json.loads((await client.call_tool(tool, arguments)).content[0].text)

        outline = await call("outline", document="lease")
        assert [(e["relation"], e["document"]) for e in outline["relations"]] == [("amended_by", "first")]
        assert {each["clause"]: each["validity"] for each in outline["changes"]}["4.1"] == "deleted"
        [change] = (await call("read", document="lease", clause="2.1"))["changed_by"]
        assert (
            "£91,500"
            in (await call("read", document="first", start=change["start"], end=change["end"]))["text"]
        )
        assert "validity" not in await call("read", document="lease", clause="2.1", as_of="2022-01-01")
        assert (
            "£91,500" not in (await call("ask", question="What is the rent?", as_of="2022-01-01"))["answer"]
        )
