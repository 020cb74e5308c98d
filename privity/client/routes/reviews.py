"""Calls the routes with the tag `reviews`. `make client` writes this from the OpenAPI document."""

# mypy: disable-error-code="no-any-return"

import datetime
from collections.abc import Iterator, Sequence
from typing import Literal

from privity.client import types
from privity.client.transport import File, Transport, as_segment


class ReviewsRoutes(Transport):
    def reviews(self) -> types.Reviews:
        """Lists your saved reviews, the latest first."""
        return self._json("GET", "/v1/reviews")

    def create_review(
        self,
        *,
        scopes: Sequence[Literal["mine", "direct", "groups", "everyone", "public"]] | None = None,
        filters: types.Filters | None = None,
        interpret: bool | None = None,
        as_of: datetime.date | str | None = None,
        name: str | None = None,
        playbook: str | None = None,
        questions: Sequence[str | types.Column] | None = None,
    ) -> types.ReviewPage:
        """Saves a review of the documents that you may read, and starts making its rows.

        interpret: Find named documents, mend typos, and use look-ups and synonyms. The default is True.
        as_of: What is in force is judged on this day, today by default.
        playbook: Its questions come before any others.
        questions: Each is a question, or `{question, type}`.
        """
        return self._json(
            "POST",
            "/v1/reviews",
            body={
                "scopes": scopes,
                "filters": filters,
                "interpret": interpret,
                "as_of": as_of,
                "name": name,
                "playbook": playbook,
                "questions": questions,
            },
        )

    def review(self, id: str, *, limit: int | None = None, cursor: str | None = None) -> types.ReviewPage:
        """Gives the rows that are ready, of those that you may read now. It is finished when `done` equals `total`.

        limit: The default is 100.
        """
        return self._json("GET", f"/v1/reviews/{as_segment(id)}", query={"limit": limit, "cursor": cursor})

    def delete_review(self, id: str) -> None:
        """Stops and erases one of your reviews."""
        self._send("DELETE", f"/v1/reviews/{as_segment(id)}")

    def export_review(self, id: str, *, format: Literal["xlsx", "csv"] | None = None) -> File:
        """Gives a finished review as an Excel or a CSV file.

        format: The default is 'xlsx'.
        """
        return self._file("GET", f"/v1/reviews/{as_segment(id)}/export", query={"format": format})

    def check_cell(
        self,
        id: str,
        document: str,
        column: int,
        state: Literal["confirmed", "corrected"] | None,
        *,
        tenant: str | None = None,
        value: bool | str | None = None,
        note: str | None = None,
        seal: str | None = None,
    ) -> types.ReviewRow:
        """Confirms or corrects one cell.

        column: From 0.
        state: Null takes an earlier one back.
        value: The right value, for a correction.
        seal: That of the row that you saw. If it has changed, this is a 409.
        """
        return self._json(
            "POST",
            f"/v1/reviews/{as_segment(id)}/checks",
            body={
                "document": document,
                "tenant": tenant,
                "column": column,
                "state": state,
                "value": value,
                "note": note,
                "seal": seal,
            },
            nullable=["state"],
        )

    def playbooks(self) -> types.Playbooks:
        """Lists your playbooks, with their questions."""
        return self._json("GET", "/v1/playbooks")

    def save_playbook(self, name: str, questions: Sequence[str | types.Column]) -> types.Playbook:
        """Saves questions under a name, in place of any that had it.

        questions: Each is a question, or `{question, type}`.
        """
        return self._json("POST", "/v1/playbooks", body={"name": name, "questions": questions})

    def delete_playbook(self, name: str) -> None:
        """Erases one of your playbooks."""
        self._send("DELETE", "/v1/playbooks", query={"name": name})

    def review_stream(
        self,
        questions: Sequence[str | types.Column],
        *,
        scopes: Sequence[Literal["mine", "direct", "groups", "everyone", "public"]] | None = None,
        filters: types.Filters | None = None,
        interpret: bool | None = None,
        as_of: datetime.date | str | None = None,
    ) -> Iterator[types.RowEvent | types.ProgressEvent]:
        """Runs a review that is not saved. Sends `row` and `progress` events until `done` equals `total`.

        interpret: Find named documents, mend typos, and use look-ups and synonyms. The default is True.
        as_of: What is in force is judged on this day, today by default.
        questions: Each is a question, or `{question, type}`.
        """
        return self._events(
            "POST",
            "/v1/review",
            body={
                "scopes": scopes,
                "filters": filters,
                "interpret": interpret,
                "as_of": as_of,
                "questions": questions,
            },
        )

    def review_workbook(
        self, questions: Sequence[str | types.Column], rows: Sequence[types.ReviewRow]
    ) -> File:
        """Lays out the rows that a review sent you as an Excel file, but for those that you may no longer read.

        questions: Each is a question, or `{question, type}`.
        rows: As the review sent them.
        """
        return self._file("POST", "/v1/review/workbook", body={"questions": questions, "rows": rows})
