"""Defines the commands that change who may read what."""

import contextlib
import time
import uuid
from typing import Annotated, Any, cast

import typer

from infra.settings import load_settings
from privity.cli.options import JsonOption, TenantOption, checked
from privity.client import Client, connect
from privity.client.types import PermissionSubmission
from privity.terminal.output import show, warn
from schemas.errors import UnavailableError
from schemas.events.permissions import NEVER_SEEN, PermissionChange, PermissionOp
from schemas.model.access import OPERATOR

commands = typer.Typer(rich_help_panel="Permissions")
member = typer.Typer(help="Change a group's members.", no_args_is_help=True)
commands.add_typer(member, name="member", rich_help_panel="Permissions")

Resource = Annotated[str, typer.Argument(help="`document:ID` or `matter:ID`.")]
Principals = Annotated[
    list[str], typer.Argument(metavar="PRINCIPAL...", help="`user:ID`, `group:ID` or `everyone`.")
]
Reason = Annotated[str | None, typer.Option(help="Kept in the log, for auditors.")]
Until = Annotated[
    str | None,
    typer.Option(
        help="From this ISO 8601 time it no longer counts. Without a zone it is UTC, and a date is its start."
    ),
]

New = Annotated[
    bool, typer.Option("--new", help="The names are right, though Privity does not know them yet.")
]

_ON_RESOURCES: dict[PermissionOp, str] = {
    "revoke": "Remove from the allow list.",
    "deny": "Add to the deny list, which beats every allow. On a matter, this is an ethical wall.",
    "undeny": "Remove from the deny list.",
    "restrict": "Set a list that every reader must also be on.",
}
# These can give access, which the indexes must learn before a search finds the document.
_WIDENING = ("grant", "undeny", "restrict", "unrestrict", "move", "dismiss")
_WIDENING_SECONDS = 3


def _on_resource(op: PermissionOp) -> None:
    @commands.command(op, help=_ON_RESOURCES[op])
    def command(
        resource: Resource,
        principals: Principals,
        reason: Reason = None,
        new: New = False,
        tenant: TenantOption = None,
        as_json: JsonOption = False,
    ) -> None:
        _change(tenant, as_json, new, op=op, target=resource, principals=principals, reason=reason)


@commands.command()
def grant(
    resource: Resource,
    principals: Principals,
    until: Until = None,
    reason: Reason = None,
    new: New = False,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add to the allow list of a document or matter."""
    _change(
        tenant, as_json, new, op="grant", target=resource, principals=principals, until=until, reason=reason
    )


@member.command()
def add(
    group: str,
    principals: Principals,
    until: Until = None,
    reason: Reason = None,
    new: New = False,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add users or groups to a group."""
    target = _named("group", group)
    _change(
        tenant,
        as_json,
        new,
        op="add_member",
        target=target,
        principals=principals,
        until=until,
        reason=reason,
    )


@member.command()
def remove(
    group: str,
    principals: Principals,
    reason: Reason = None,
    new: New = False,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove users or groups from a group."""
    target = _named("group", group)
    _change(tenant, as_json, new, op="remove_member", target=target, principals=principals, reason=reason)


def _on_user(op: PermissionOp, help_: str) -> None:
    @commands.command(op, help=help_)
    def command(
        user: str,
        reason: Reason = None,
        new: New = False,
        tenant: TenantOption = None,
        as_json: JsonOption = False,
    ) -> None:
        _change(tenant, as_json, new, op=op, target=_named("user", user), reason=reason)


for _op in _ON_RESOURCES:
    _on_resource(_op)
_on_user("suspend", "Let a user read nothing.")
_on_user("reinstate", "End a suspension.")


@commands.command()
def unrestrict(
    resource: Resource,
    principals: Annotated[
        list[str] | None, typer.Argument(help="Ignored: it is lifted for everyone.")
    ] = None,
    reason: Reason = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Lift a restriction for everyone. To take one reader off it, `restrict` again without them."""
    _change(tenant, as_json, op="unrestrict", target=resource, reason=reason)
    if principals:
        warn("The whole restriction is lifted, and not only for those named. `restrict` sets a new one.")


@commands.command()
def move(
    document: str,
    matter: Annotated[str, typer.Argument(help="The matter's id, or an empty text for none.")],
    reason: Reason = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Put a document in a matter, whose permissions then apply to it."""
    target = document if document.startswith("document:") else f"document:{document}"
    _change(
        tenant,
        as_json,
        op="move",
        target=target,
        matter=matter.removeprefix("matter:") or None,
        reason=reason,
    )


@commands.command()
def dismiss(
    offset: int, reason: Reason = None, tenant: TenantOption = None, as_json: JsonOption = False
) -> None:
    """Reopen what the unreadable permission event at this offset closed."""
    _change(tenant, as_json, op="dismiss", offset=offset, reason=reason)


def _named(kind: str, name: str) -> str:
    return name if name.startswith(("user:", "group:")) else f"{kind}:{name}"


def _change(tenant: str | None, as_json: bool, new: bool = False, **fields: Any) -> None:
    event = checked(PermissionChange, event_id=uuid.uuid4().hex, **fields)
    # Whoever names a tenant speaks for that one alone.
    with connect(load_settings(), tenant, ["access-admin", *([] if tenant else [OPERATOR])]) as client:
        fields = event.model_dump(exclude={"tenant"}, exclude_defaults=True)
        reply = client.change_permissions([cast(PermissionSubmission, fields)])
        if event.op in _WIDENING and not _indexed_soon(client):
            warn("Searches will find what this allows once the indexes catch up. See `privity status`.")
    for note in reply["notes"]:
        if not (new and NEVER_SEEN in note):
            warn(note)
    done = "Recorded at" if event.op == "dismiss" else "In force from"
    end = f", until {event.until}" if event.until else ""
    show(as_json, reply, [f"{done} offset {reply['offset']} of the permission log{end}."])
    if reply["unknown"] and not new:
        warn(
            "It is applied as typed, so it may have missed. Run it again with the right name, or with --new."
        )
        raise typer.Exit(1)


def _indexed_soon(client: Client) -> bool:
    deadline = time.monotonic() + _WIDENING_SECONDS
    with contextlib.suppress(UnavailableError):
        while time.monotonic() < deadline:
            if client.rechecks()["indexed"]:
                return True
            time.sleep(0.05)
    return False
