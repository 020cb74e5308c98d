"""Calls the routes with the tag `documents`. `make client` writes this from the OpenAPI document."""

# mypy: disable-error-code="no-any-return"

import datetime
from collections.abc import Sequence
from typing import Literal

from privity.client import types
from privity.client.transport import File, Transport, in_path


class DocumentsRoutes(Transport):
    def cards(
        self,
        *,
        scopes: Sequence[Literal["mine", "direct", "groups", "everyone", "public"]] | None = None,
        filters: types.Filters | None = None,
        interpret: bool | None = None,
        as_of: datetime.date | str | None = None,
        query: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> types.CardsReply:
        """Lists the documents that a name fits best, or all that you may read.

        interpret: Find named documents, mend typos, and use look-ups and synonyms. The default is True.
        as_of: What is in force is judged on this day, today by default.
        query: A party, title or file name. Without one, all are listed.
        limit: The default is 10.
        cursor: The `next` of the page before.
        """
        return self._json(
            "POST",
            "/v1/cards",
            body={
                "scopes": scopes,
                "filters": filters,
                "interpret": interpret,
                "as_of": as_of,
                "query": query,
                "limit": limit,
                "cursor": cursor,
            },
        )

    def any_cards(self) -> types.AnyCards:
        """Says whether there is any document that you may read. It shows none."""
        return self._json("GET", "/v1/cards/any")

    def document(
        self,
        id: str,
        *,
        version: int | None = None,
        revision: str | None = None,
        tenant: str | None = None,
        as_of: datetime.date | str | None = None,
    ) -> types.DocumentReply:
        """Returns the text that citations point into, or a 409 if `version` or `revision` is not the current one.

        id: It may hold slashes, encoded or not.
        revision: The citation's or the disclosure's. A span of an earlier one leads to the same words, or a 409.
        """
        return self._json(
            "GET",
            f"/v1/documents/{in_path(id)}",
            query={"version": version, "revision": revision, "tenant": tenant, "as_of": as_of},
        )

    def outline(
        self,
        document: str,
        *,
        version: int | None = None,
        revision: str | None = None,
        tenant: str | None = None,
        as_of: datetime.date | str | None = None,
    ) -> types.Outline:
        """Returns a document's card and sections, without its text.

        version: A 409 unless this is the current one.
        revision: The citation's or the disclosure's. A span of an earlier one leads to the same words, or a 409.
        tenant: The citation's. Yours comes first, then `public`.
        as_of: What is in force is judged on this day, today by default.
        """
        return self._json(
            "GET",
            "/v1/outline",
            query={
                "document": document,
                "version": version,
                "revision": revision,
                "tenant": tenant,
                "as_of": as_of,
            },
        )

    def text(
        self,
        document: str,
        *,
        version: int | None = None,
        revision: str | None = None,
        tenant: str | None = None,
        as_of: datetime.date | str | None = None,
        clause: str | None = None,
        start: int | None = None,
        end: int | None = None,
        most: int | None = None,
    ) -> types.Excerpt:
        """Returns one clause, or a range of characters.

        version: A 409 unless this is the current one.
        revision: The citation's or the disclosure's. A span of an earlier one leads to the same words, or a 409.
        tenant: The citation's. Yours comes first, then `public`.
        as_of: What is in force is judged on this day, today by default.
        clause: Such as 8.1(a) or Article 33.
        most: The most characters to return. The default is 20000.
        """
        return self._json(
            "GET",
            "/v1/text",
            query={
                "document": document,
                "version": version,
                "revision": revision,
                "tenant": tenant,
                "as_of": as_of,
                "clause": clause,
                "start": start,
                "end": end,
                "most": most,
            },
        )

    def places(
        self,
        document: str,
        *,
        version: int | None = None,
        revision: str | None = None,
        tenant: str | None = None,
        as_of: datetime.date | str | None = None,
        clause: str | None = None,
        start: int | None = None,
        end: int | None = None,
    ) -> types.Places:
        """Returns where the words of a clause or a range stand on the file's pages.

        version: A 409 unless this is the current one.
        revision: The citation's or the disclosure's. A span of an earlier one leads to the same words, or a 409.
        tenant: The citation's. Yours comes first, then `public`.
        as_of: What is in force is judged on this day, today by default.
        clause: Such as 8.1(a) or Article 33.
        """
        return self._json(
            "GET",
            "/v1/places",
            query={
                "document": document,
                "version": version,
                "revision": revision,
                "tenant": tenant,
                "as_of": as_of,
                "clause": clause,
                "start": start,
                "end": end,
            },
        )

    def definition(
        self,
        document: str,
        term: str,
        *,
        version: int | None = None,
        revision: str | None = None,
        tenant: str | None = None,
        as_of: datetime.date | str | None = None,
    ) -> types.Excerpt:
        """Shows how a document defines a term.

        version: A 409 unless this is the current one.
        revision: The citation's or the disclosure's. A span of an earlier one leads to the same words, or a 409.
        tenant: The citation's. Yours comes first, then `public`.
        as_of: What is in force is judged on this day, today by default.
        """
        return self._json(
            "GET",
            "/v1/definition",
            query={
                "document": document,
                "version": version,
                "revision": revision,
                "tenant": tenant,
                "as_of": as_of,
                "term": term,
            },
        )

    def original(
        self,
        document: str,
        *,
        version: int | None = None,
        revision: str | None = None,
        tenant: str | None = None,
        as_of: datetime.date | str | None = None,
    ) -> File:
        """Returns the file as it was published, or if words in it are covered, pictures of its pages or its text.

        version: A 409 unless this is the current one.
        revision: The citation's or the disclosure's. A span of an earlier one leads to the same words, or a 409.
        tenant: The citation's. Yours comes first, then `public`.
        as_of: What is in force is judged on this day, today by default.
        """
        return self._file(
            "GET",
            "/v1/original",
            query={
                "document": document,
                "version": version,
                "revision": revision,
                "tenant": tenant,
                "as_of": as_of,
            },
        )
