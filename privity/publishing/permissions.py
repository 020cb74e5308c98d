"""Sends the permission changes that go before a publication's files."""

import shlex
from collections.abc import Sequence
from functools import cached_property

from privity.client import Client, Json, with_retries
from privity.publishing.renames import Predecessors
from privity.publishing.report import FileOutcome
from schemas.names import digest


class PermissionSender:
    def __init__(self, client: Client, allow: Sequence[str], matter: str | None, notes: list[str]) -> None:
        """Takes the `notes`, to which it adds what the publisher should know."""
        self._client, self._notes = client, notes
        self._changes: list[Json] = [{"op": "grant", "principals": [principal]} for principal in allow]
        if matter is not None:
            # First, so that the matter's walls stand before anyone is allowed.
            self._changes.insert(0, {"op": "move", "matter": matter})
        self.has_changed = False

    @cached_property
    def may_carry(self) -> bool:
        return "access-admin" in with_retries(self._client.get, "/v1/me")["roles"]

    def carry(self, files: Sequence[tuple[FileOutcome, Predecessors]]) -> None:
        """Gives each renamed file the permissions of its former id, and marks those that this leaves closed."""
        renames = [
            {"old": before.names, "new": outcome.document, "sure": before.sure}
            for outcome, before in files
            if any(each.has_permissions for each in before.documents)
        ]
        closed = (
            with_retries(self._client.post, "/v1/permissions/renames", {"renames": renames})["closed"]
            if renames
            else {}
        )
        self.has_changed |= bool(renames)
        for outcome, before in files:
            outcome.closed = outcome.document in closed
            if before.documents:
                self._notes.append(_renamed(outcome, before, closed.get(outcome.document)))

    def permit(self, documents: list[str]) -> None:
        """Sends the grants and the move. The events' ids follow from their content, so a retry is harmless."""
        events = {
            f"publish-{digest(document, repr(change)).hex()}": change | {"target": f"document:{document}"}
            for document in documents
            for change in self._changes
        }
        if not events:
            return
        body = {"events": [event | {"event_id": id_, "reason": "publish"} for id_, event in events.items()]}
        reply = with_retries(self._client.post, "/v1/permissions", body, keep_revocations=True)
        self._notes += [_kept(events[id_]) for id_ in reply["withheld"]]
        self.has_changed = True


def _renamed(outcome: FileOutcome, before: Predecessors, restriction: list[str] | None) -> str:
    new, old = outcome.document, " or ".join(before.names[:3])
    if not outcome.closed:
        return f"{new} is {old}, renamed. It has that one's permissions, and the old id is deleted."
    if restriction == []:
        check = (
            "The restrictions that bear on it leave nobody, so choose its readers with `privity restrict`."
        )
    else:
        op = "unrestrict" if restriction is None else "restrict"
        check = f"`{shlex.join(['privity', op, f'document:{new}', *(restriction or ())])}` opens it."
    if before.sure:
        return (
            f"{new} is {old}, renamed, and is published closed, as the two ids' permissions disagree. {check}"
        )
    if before.documents[0].displaced:
        return f"{new} is published closed, since it has the bytes that {old} had until now. {check}"
    return (
        f"{new} is published closed, since it may be {old}, edited, whose file is gone. {check} "
        "If it is the same document, `privity delete` the old id."
    )


def _kept(event: Json) -> str:
    if event["op"] == "move":
        return f"{event['target']} stays out of {event['matter']}, for an earlier move or a wall. See `privity move`."
    return f"{event['principals'][0]} was revoked from {event['target']}, and stays so. `privity grant` allows again."
