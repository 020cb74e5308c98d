"""Calls the routes with the tag `register`. `make client` writes this from the OpenAPI document."""

# mypy: disable-error-code="no-any-return"

import datetime
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from privity.client import types
from privity.client.transport import File, Transport


class RegisterRoutes(Transport):
    def register(
        self,
        *,
        scopes: Sequence[Literal["mine", "direct", "groups", "everyone", "public"]] | None = None,
        filters: types.Filters | None = None,
        as_of: datetime.date | str | None = None,
        where: Mapping[str, Any] | None = None,
        sort: str | None = None,
        terms: Sequence[str] | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> types.RegisterReply:
        """Gives a row of cited terms for each agreement that you may read, as amended.

        as_of: What is in force is judged on this day, today by default.
        where: Maps a term, `party` or `kind` to a value, a list of values, `{from, to}`, `{not}` or null.
        sort: With a `-` before it, descending. The default is 'document'.
        terms: Give only these terms.
        limit: The default is 50.
        cursor: An earlier reply's `next`.
        """
        return self._json(
            "POST",
            "/v1/register",
            body={
                "scopes": scopes,
                "filters": filters,
                "as_of": as_of,
                "where": where,
                "sort": sort,
                "terms": terms,
                "limit": limit,
                "cursor": cursor,
            },
        )

    def export_register(
        self,
        *,
        scopes: Sequence[Literal["mine", "direct", "groups", "everyone", "public"]] | None = None,
        filters: types.Filters | None = None,
        as_of: datetime.date | str | None = None,
        where: Mapping[str, Any] | None = None,
        sort: str | None = None,
        terms: Sequence[str] | None = None,
        format: Literal["xlsx", "csv"] | None = None,
    ) -> File:
        """Gives every matching row as an Excel or a CSV file.

        as_of: What is in force is judged on this day, today by default.
        where: Maps a term, `party` or `kind` to a value, a list of values, `{from, to}`, `{not}` or null.
        sort: With a `-` before it, descending. The default is 'document'.
        terms: Give only these terms.
        format: The default is 'xlsx'.
        """
        return self._file(
            "POST",
            "/v1/register/export",
            body={
                "scopes": scopes,
                "filters": filters,
                "as_of": as_of,
                "where": where,
                "sort": sort,
                "terms": terms,
            },
            query={"format": format},
        )
