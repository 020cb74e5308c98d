"""Defines the commands that search and ask, through the HTTP API."""

from typing import Annotated, get_args

import typer

from infra.settings import Settings, load_settings
from privity.cli import options
from privity.cli.options import JsonOption, TenantOption, checked, selection_of
from privity.client import Client, connect, sign_in_link, without_nones
from privity.client.types import AskReply, SearchReply
from privity.terminal.output import show, warn
from privity.terminal.replies import answer_lines, degradation_lines, result_lines
from schemas.model.access import Role
from schemas.names import DEFAULT_TENANT, canonical_user

commands = typer.Typer(rich_help_panel="Questions")


@commands.command()
def search(
    query: str,
    user: options.As = None,
    k: Annotated[int, typer.Option("-k", "--k", min=1, max=100, help="How many passages.")] = 8,
    rerank: Annotated[bool, typer.Option(help="Have the cross-encoder order them.")] = True,
    alpha: Annotated[
        float | None, typer.Option(min=0, max=1, help="0 is keywords only, 1 vectors only.")
    ] = None,
    documents: options.Documents = None,
    matters: options.Matters = None,
    collections: options.Collections = None,
    tags: options.Tags = None,
    scopes: options.Scopes = None,
    as_of: options.AsOf = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the best passages of the documents that you may read."""
    selection = selection_of(documents, matters, collections, tags, scopes, as_of)
    with connect(settings := load_settings(), tenant, user=user) as client:
        reply = client.search(query, k=k, rerank=rerank, alpha=alpha, **selection)
        _caution(client, settings, user, reply, is_empty=not reply["results"])
    show(as_json, reply, result_lines(reply))


@commands.command()
def ask(
    question: str,
    user: options.As = None,
    conversation: Annotated[
        str | None, typer.Option(help="Follows up on the reply that gave this id.")
    ] = None,
    documents: options.Documents = None,
    matters: options.Matters = None,
    collections: options.Collections = None,
    tags: options.Tags = None,
    scopes: options.Scopes = None,
    as_of: options.AsOf = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Get a cited answer from the documents that you may read."""
    selection = selection_of(documents, matters, collections, tags, scopes, as_of)
    with connect(settings := load_settings(), tenant, user=user) as client:
        reply = client.ask(question, conversation=conversation, **selection)
        _caution(client, settings, user, reply, is_empty=not reply["citations"])
    show(as_json, reply, answer_lines(reply))
    if not as_json and not conversation and reply["citations"]:
        warn(f"\nTo follow up, add --conversation {reply['conversation']}")


def _caution(
    client: Client, settings: Settings, user: str | None, reply: SearchReply | AskReply, is_empty: bool
) -> None:
    if is_empty and not (user or settings.token):
        warn(f"You asked as user:{client.me()['user']}. To ask as someone else, add --as USER.")
    for caution in (*reply["notes"], *degradation_lines(reply["degraded"])):
        warn(caution)


@commands.command()
def token(
    user: str,
    roles: Annotated[list[str] | None, typer.Option("--role", help=", ".join(get_args(Role)))] = None,
    link: Annotated[
        bool, typer.Option("--link", help="Print it as a link that signs in to the page.")
    ] = False,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print a token for the local stack, good for 12 hours."""
    from privity.wiring.local_tokens import local_token

    for role in set(roles or ()).difference(get_args(Role)):
        raise typer.BadParameter(f"{role} is not a role. Choose from {', '.join(get_args(Role))}.")
    name = checked(canonical_user, user.removeprefix("user:"))
    settings = load_settings()
    signed = local_token(settings.home, name, tenant or DEFAULT_TENANT, roles or ())
    url = sign_in_link(settings, signed) if link else None
    show(as_json, without_nones({"token": signed, "link": url}), [url or signed])
