"""Defines `privity playbooks`, which keeps lists of questions for reviews."""

from typing import Annotated

import typer

from infra.settings import load_settings
from privity.cli import options
from privity.cli.options import JsonOption, TenantOption
from privity.cli.reviews.columns import File, Questions, columns_of
from privity.client import connect
from privity.terminal.output import counted, show, table

commands = typer.Typer()
playbooks = typer.Typer(help="Your saved lists of questions, for `review --playbook`.", no_args_is_help=True)
commands.add_typer(playbooks, name="playbooks", rich_help_panel="Questions")


@playbooks.command()
def save(
    name: str,
    questions: Questions = None,
    file: File = None,
    review: Annotated[
        str | None,
        typer.Option(metavar="ID", callback=options.review_id, help="Take this review's questions."),
    ] = None,
    user: options.As = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Save questions under a name, in place of any that had it."""
    settings = load_settings()
    with connect(settings, tenant, user=user) as client:
        columns = client.review(review, limit=0)["columns"] if review else []
        if not (columns := columns + columns_of(questions, file, settings)):
            raise typer.BadParameter("Give at least one question, or --review.")
        saved = client.save_playbook(name, columns)
    show(as_json, saved, [f"Saved {counted(len(columns), 'question')} as {saved['name']}."])


@playbooks.command("list")
def list_playbooks(user: options.As = None, tenant: TenantOption = None, as_json: JsonOption = False) -> None:
    """List your playbooks, with their questions."""
    with connect(load_settings(), tenant, user=user) as client:
        reply = client.playbooks()
    rows = [
        (each["name"], one["type"], one["question"])
        for each in reply["playbooks"]
        for one in each["questions"]
    ]
    show(as_json, reply, table(("playbook", "type", "question"), rows) or ["You have no playbooks."])


@playbooks.command()
def delete(
    name: str, user: options.As = None, tenant: TenantOption = None, as_json: JsonOption = False
) -> None:
    """Erase one of your playbooks."""
    with connect(load_settings(), tenant, user=user) as client:
        client.delete_playbook(name)
    show(as_json, {"deleted": name}, [f"Deleted {name}."])
