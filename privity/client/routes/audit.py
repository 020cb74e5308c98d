"""Calls the routes with the tag `audit`. `make client` writes this from the OpenAPI document."""

# mypy: disable-error-code="no-any-return"

from typing import Literal

from privity.client import types
from privity.client.transport import File, Transport


class AuditRoutes(Transport):
    def audit_log(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        from_: str | None = None,
        to: str | None = None,
        target: str | None = None,
        actor: str | None = None,
        principal: str | None = None,
        op: Literal[
            "grant",
            "revoke",
            "deny",
            "undeny",
            "set",
            "set_deny",
            "restrict",
            "unrestrict",
            "move",
            "add_member",
            "remove_member",
            "suspend",
            "reinstate",
            "dismiss",
            "hold",
            "release",
            "rename",
            "provision",
            "deprovision",
            "issue_token",
            "revoke_token",
        ]
        | None = None,
    ) -> types.Log:
        """Lists the permission log, oldest first.

        limit: The default is 1000.
        cursor: The `next` of the page before.
        from_: A time or a log offset; the log's start.
        to: A time or a log offset, included; now.
        """
        return self._json(
            "GET",
            "/v1/audit/log",
            query={
                "limit": limit,
                "cursor": cursor,
                "from": from_,
                "to": to,
                "target": target,
                "actor": actor,
                "principal": principal,
                "op": op,
            },
        )

    def audit_log_csv(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        from_: str | None = None,
        to: str | None = None,
        target: str | None = None,
        actor: str | None = None,
        principal: str | None = None,
        op: Literal[
            "grant",
            "revoke",
            "deny",
            "undeny",
            "set",
            "set_deny",
            "restrict",
            "unrestrict",
            "move",
            "add_member",
            "remove_member",
            "suspend",
            "reinstate",
            "dismiss",
            "hold",
            "release",
            "rename",
            "provision",
            "deprovision",
            "issue_token",
            "revoke_token",
        ]
        | None = None,
    ) -> File:
        """Gives the reply of `audit_log` as a CSV file."""
        return self._file(
            "GET",
            "/v1/audit/log",
            accept="text/csv",
            query={
                "limit": limit,
                "cursor": cursor,
                "from": from_,
                "to": to,
                "target": target,
                "actor": actor,
                "principal": principal,
                "op": op,
            },
        )

    def audit_who(
        self, document: str, *, from_: str | None = None, to: str | None = None, at: str | None = None
    ) -> types.Who:
        """Says who could read a document at a moment, or at any moment of a period.

        from_: A time or a log offset; the log's start.
        to: A time or a log offset, included; now.
        at: A time or a log offset, including that event; now.
        """
        return self._json(
            "GET", "/v1/audit/who", query={"from": from_, "to": to, "at": at, "document": document}
        )

    def audit_who_csv(
        self, document: str, *, from_: str | None = None, to: str | None = None, at: str | None = None
    ) -> File:
        """Gives the reply of `audit_who` as a CSV file."""
        return self._file(
            "GET",
            "/v1/audit/who",
            accept="text/csv",
            query={"from": from_, "to": to, "at": at, "document": document},
        )

    def audit_explain(
        self,
        document: str,
        user: str,
        *,
        from_: str | None = None,
        to: str | None = None,
        at: str | None = None,
    ) -> types.Why:
        """Lists the events by which a user could, or could not, read a document.

        from_: A time or a log offset; the log's start.
        to: A time or a log offset, included; now.
        at: A time or a log offset, including that event; now.
        """
        return self._json(
            "GET",
            "/v1/audit/explain",
            query={"from": from_, "to": to, "at": at, "document": document, "user": user},
        )

    def audit_explain_csv(
        self,
        document: str,
        user: str,
        *,
        from_: str | None = None,
        to: str | None = None,
        at: str | None = None,
    ) -> File:
        """Gives the reply of `audit_explain` as a CSV file."""
        return self._file(
            "GET",
            "/v1/audit/explain",
            accept="text/csv",
            query={"from": from_, "to": to, "at": at, "document": document, "user": user},
        )

    def audit_access(
        self,
        user: str,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        from_: str | None = None,
        to: str | None = None,
        at: str | None = None,
    ) -> types.Access:
        """Lists what a user could read.

        limit: The default is 1000.
        cursor: The `next` of the page before.
        from_: A time or a log offset; the log's start.
        to: A time or a log offset, included; now.
        at: A time or a log offset, including that event; now.
        """
        return self._json(
            "GET",
            "/v1/audit/access",
            query={"limit": limit, "cursor": cursor, "from": from_, "to": to, "at": at, "user": user},
        )

    def audit_access_csv(
        self,
        user: str,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        from_: str | None = None,
        to: str | None = None,
        at: str | None = None,
    ) -> File:
        """Gives the reply of `audit_access` as a CSV file."""
        return self._file(
            "GET",
            "/v1/audit/access",
            accept="text/csv",
            query={"limit": limit, "cursor": cursor, "from": from_, "to": to, "at": at, "user": user},
        )

    def audit_disclosures(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        from_: str | None = None,
        to: str | None = None,
        document: str | None = None,
        user: str | None = None,
        questions: bool | None = None,
    ) -> types.Disclosures:
        """Lists who was shown what, by any route, oldest first.

        limit: The default is 1000.
        cursor: The `next` of the page before.
        from_: A time or a log offset; the log's start.
        to: A time or a log offset, included; now.
        questions: Adds what was asked. Needs the role question-auditor.
        """
        return self._json(
            "GET",
            "/v1/audit/disclosures",
            query={
                "limit": limit,
                "cursor": cursor,
                "from": from_,
                "to": to,
                "document": document,
                "user": user,
                "questions": questions,
            },
        )

    def audit_disclosures_csv(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        from_: str | None = None,
        to: str | None = None,
        document: str | None = None,
        user: str | None = None,
        questions: bool | None = None,
    ) -> File:
        """Gives the reply of `audit_disclosures` as a CSV file."""
        return self._file(
            "GET",
            "/v1/audit/disclosures",
            accept="text/csv",
            query={
                "limit": limit,
                "cursor": cursor,
                "from": from_,
                "to": to,
                "document": document,
                "user": user,
                "questions": questions,
            },
        )

    def audit_history(self, document: str) -> types.History:
        """Lists every publish, delete, purge and hold of a document, under each id that it has had.

        document: Any id that it has had.
        """
        return self._json("GET", "/v1/audit/history", query={"document": document})

    def audit_history_csv(self, document: str) -> File:
        """Gives the reply of `audit_history` as a CSV file."""
        return self._file("GET", "/v1/audit/history", accept="text/csv", query={"document": document})

    def audit_certificate(self, document: str) -> types.Certificate:
        """States what the purges of a document erased and verified, and what they could not reach.

        document: Any id that it has had.
        """
        return self._json("GET", "/v1/audit/certificate", query={"document": document})

    def audit_certificate_csv(self, document: str) -> File:
        """Gives the reply of `audit_certificate` as a CSV file."""
        return self._file("GET", "/v1/audit/certificate", accept="text/csv", query={"document": document})

    def audit_checkpoint(self) -> types.Checkpoint:
        """Returns hashes of both logs as they are now. Keep them outside the system."""
        return self._json("GET", "/v1/audit/checkpoint")

    def audit_checkpoint_csv(self) -> File:
        """Gives the reply of `audit_checkpoint` as a CSV file."""
        return self._file("GET", "/v1/audit/checkpoint", accept="text/csv")

    def audit_verify(self, checkpoint: types.Checkpoint) -> types.Verification:
        """Checks whether the logs still begin with what a checkpoint covered."""
        return self._json("POST", "/v1/audit/verify", body=checkpoint)

    def audit_verify_csv(self, checkpoint: types.Checkpoint) -> File:
        """Gives the reply of `audit_verify` as a CSV file."""
        return self._file("POST", "/v1/audit/verify", body=checkpoint, accept="text/csv")
