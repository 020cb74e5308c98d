"""Calls the routes with the tag `queries`. `make client` writes this from the OpenAPI document."""

# mypy: disable-error-code="no-any-return"

import datetime
from collections.abc import Iterator, Sequence
from typing import Literal

from privity.client import types
from privity.client.transport import Transport


class QueriesRoutes(Transport):
    def search(
        self,
        query: str,
        *,
        scopes: Sequence[Literal["mine", "direct", "groups", "everyone", "public"]] | None = None,
        filters: types.Filters | None = None,
        interpret: bool | None = None,
        as_of: datetime.date | str | None = None,
        k: int | None = None,
        rerank: bool | None = None,
        alpha: float | None = None,
        cache_control: str | None = None,
    ) -> types.SearchReply:
        """Finds the best passages of the documents that you may read.

        interpret: Find named documents, mend typos, and use look-ups and synonyms. The default is True.
        as_of: What is in force is judged on this day, today by default.
        k: The default is 8.
        rerank: The default is True.
        alpha: From 0, keywords only, to 1, vectors only.
        cache_control: `no-cache` skips the caches.
        """
        return self._json(
            "POST",
            "/v1/search",
            body={
                "scopes": scopes,
                "filters": filters,
                "interpret": interpret,
                "as_of": as_of,
                "query": query,
                "k": k,
                "rerank": rerank,
                "alpha": alpha,
            },
            headers={"cache-control": cache_control},
        )

    def ask(
        self,
        question: str,
        *,
        scopes: Sequence[Literal["mine", "direct", "groups", "everyone", "public"]] | None = None,
        filters: types.Filters | None = None,
        interpret: bool | None = None,
        as_of: datetime.date | str | None = None,
        conversation: str | None = None,
        k: int | None = None,
        cache_control: str | None = None,
    ) -> types.AskReply:
        """Gives a cited answer, the closest words as `unsure`, or `not_found`.

        interpret: Find named documents, mend typos, and use look-ups and synonyms. The default is True.
        as_of: What is in force is judged on this day, today by default.
        conversation: That of an earlier reply.
        k: Also return this many of the passages that were considered.
        cache_control: `no-cache` skips the caches.
        """
        return self._json(
            "POST",
            "/v1/ask",
            body={
                "scopes": scopes,
                "filters": filters,
                "interpret": interpret,
                "as_of": as_of,
                "question": question,
                "conversation": conversation,
                "k": k,
            },
            headers={"cache-control": cache_control},
        )

    def ask_stream(
        self,
        question: str,
        *,
        scopes: Sequence[Literal["mine", "direct", "groups", "everyone", "public"]] | None = None,
        filters: types.Filters | None = None,
        interpret: bool | None = None,
        as_of: datetime.date | str | None = None,
        conversation: str | None = None,
        k: int | None = None,
        cache_control: str | None = None,
    ) -> Iterator[types.SentenceEvent | types.DoneEvent]:
        """Gives the reply of `ask` as events, while it is made."""
        return self._events(
            "POST",
            "/v1/ask",
            body={
                "scopes": scopes,
                "filters": filters,
                "interpret": interpret,
                "as_of": as_of,
                "question": question,
                "conversation": conversation,
                "k": k,
                "stream": True,
            },
            headers={"cache-control": cache_control},
        )

    def feedback(self, question: str, right: bool) -> None:
        """Marks the answer to one of your questions as right or wrong, for the sample that people review."""
        self._send("POST", "/v1/feedback", body={"question": question, "right": right})

    def me(self) -> types.Me:
        """Says who the token says you are, and your groups by the permission log."""
        return self._json("GET", "/v1/me")
