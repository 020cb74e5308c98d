"""Searching and asking, through the HTTP API."""

from typing import Annotated, get_args

import typer

from infra.settings import load_settings
from privity.bootstrap.signing import local_token
from privity.cli.options import As, JsonOption, TenantOption, checked
from privity.cli.output import show, warn
from privity.cli.replies import answer_lines, cautions, result_lines
from privity.client import Json, connect, given
from schemas.access import Role
from schemas.names import DEFAULT_TENANT, canonical_user

commands = typer.Typer(rich_help_panel="Questions")

Documents = Annotated[list[str] | None, typer.Option("--document", help="Only in this document.")]
Matters = Annotated[list[str] | None, typer.Option("--matter", help="Only in this matter.")]
Collections = Annotated[list[str] | None, typer.Option("--collection", help="Only in this collection.")]
Tags = Annotated[list[str] | None, typer.Option("--tag", help="Only with this tag.")]
Scopes = Annotated[
    list[str] | None, typer.Option("--scope", help="`mine`, `direct`, `groups`, `everyone` or `public`.")
]


@commands.command()
def search(
    query: str,
    user: As = None,
    k: Annotated[int, typer.Option("-k", "--k", min=1, max=100, help="How many passages.")] = 8,
    rerank: Annotated[bool, typer.Option(help="Have the cross-encoder order them.")] = True,
    alpha: Annotated[
        float | None, typer.Option(min=0, max=1, help="0 is keywords only, 1 vectors only.")
    ] = None,
    documents: Documents = None,
    matters: Matters = None,
    collections: Collections = None,
    tags: Tags = None,
    scopes: Scopes = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """The best passages of the documents that you may read."""
    filters = given({"documents": documents, "matters": matters, "collections": collections, "tags": tags})
    body = {"query": query, "k": k, "rerank": rerank, "alpha": alpha, "filters": filters, "scopes": scopes}
    reply = _sent("/v1/search", body, tenant, user)
    show(as_json, reply, result_lines(reply))


@commands.command()
def ask(
    question: str,
    user: As = None,
    conversation: Annotated[
        str | None, typer.Option(help="Follows up on the reply that gave this id.")
    ] = None,
    documents: Documents = None,
    matters: Matters = None,
    collections: Collections = None,
    tags: Tags = None,
    scopes: Scopes = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """A cited answer from the documents that you may read."""
    filters = given({"documents": documents, "matters": matters, "collections": collections, "tags": tags})
    body = {"question": question, "conversation": conversation, "filters": filters, "scopes": scopes}
    reply = _sent("/v1/ask", body, tenant, user)
    show(as_json, reply, answer_lines(reply))
    if not as_json and not conversation and reply["citations"]:
        warn(f"\nTo follow up, add --conversation {reply['conversation']}")


def _sent(path: str, body: Json, tenant: str | None, user: str | None) -> Json:
    settings = load_settings()
    with connect(settings, tenant, user=user) as client:
        reply = client.post(path, given(body))
        if not (reply.get("results") or reply.get("citations") or user or settings.token):
            warn(f"You asked as user:{client.get('/v1/me')['user']}. To ask as someone else, add --as USER.")
    for caution in cautions(reply):
        warn(caution)
    return reply


@commands.command()
def token(
    user: str,
    roles: Annotated[list[str] | None, typer.Option("--role", help=", ".join(get_args(Role)))] = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print a token for the local stack, good for 12 hours."""
    for role in set(roles or ()).difference(get_args(Role)):
        raise typer.BadParameter(f"{role} is not a role. Choose from {', '.join(get_args(Role))}.")
    name = checked(canonical_user, user.removeprefix("user:"))
    signed = local_token(load_settings().home, name, tenant or DEFAULT_TENANT, roles or ())
    show(as_json, {"token": signed}, [signed])
