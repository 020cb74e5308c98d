"""Defines the routes of reviews and playbooks."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from query_api.http.downloads import Download, download
from query_api.http.parameters import Anyone
from query_api.http.streaming import EventNames, described_events, event_stream
from query_api.review import playbooks
from query_api.review.models import (
    Name,
    NewCheck,
    NewReview,
    Playbook,
    Playbooks,
    Progress,
    ReviewPage,
    ReviewRequest,
    ReviewRow,
    Reviews,
    SentRows,
)
from query_api.review.saved import SavedReviews
from query_api.review.streamed import StreamedReviews
from query_api.spreadsheets import FileFormat

_EVENTS: EventNames = {ReviewRow: "row", Progress: "progress"}


def review_routes(saved: SavedReviews, streamed: StreamedReviews) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["reviews"])

    @router.post("/reviews", status_code=201)
    async def create(asker: Anyone, request: NewReview) -> ReviewPage:
        """Saves a review of the documents that you may read, and starts making its rows."""
        return await saved.create(asker, request)

    @router.get("/reviews")
    async def listed(asker: Anyone) -> Reviews:
        """Lists your saved reviews, the latest first."""
        return Reviews(reviews=await saved.listed(asker))

    @router.get("/reviews/{id}")
    async def read(
        asker: Anyone, id: str, limit: Annotated[int, Query(ge=0, le=500)] = 100, cursor: str | None = None
    ) -> ReviewPage:
        """Gives the rows that are ready, of those that you may read now. It is finished when `done` equals `total`."""
        return await saved.page(asker, id, limit, cursor)

    @router.get("/reviews/{id}/export", response_class=Download)
    async def export(asker: Anyone, id: str, format: FileFormat = "xlsx") -> Response:
        """Gives a finished review as an Excel or a CSV file."""
        return download(f"review.{format}", await saved.export(asker, id, format))

    @router.post("/reviews/{id}/checks")
    async def check(asker: Anyone, id: str, given: NewCheck) -> ReviewRow:
        """Confirms or corrects one cell."""
        return await saved.check(asker, id, given)

    @router.delete("/reviews/{id}", status_code=204)
    async def delete(asker: Anyone, id: str) -> None:
        """Stops and erases one of your reviews."""
        await saved.delete(asker, id)

    @router.get("/playbooks")
    async def list_playbooks(asker: Anyone) -> Playbooks:
        """Lists your playbooks, with their questions."""
        return Playbooks(playbooks=await playbooks.playbooks_of(saved.gate, asker))

    @router.post("/playbooks")
    async def save_playbook(asker: Anyone, playbook: Playbook) -> Playbook:
        """Saves questions under a name, in place of any that had it."""
        await playbooks.save_playbook(saved.gate, asker, playbook)
        return playbook

    @router.delete("/playbooks", status_code=204)
    async def delete_playbook(asker: Anyone, name: Name) -> None:
        """Erases one of your playbooks."""
        await playbooks.delete_playbook(saved.gate, asker, name)

    @router.post("/review", response_class=Response, responses=described_events(_EVENTS))
    async def review(asker: Anyone, request: ReviewRequest) -> Response:
        """Runs a review that is not saved. Sends `row` and `progress` events until `done` equals `total`."""
        return await event_stream(streamed.rows(asker, request), _EVENTS)

    @router.post("/review/workbook", response_class=Download)
    async def workbook(asker: Anyone, finished: SentRows) -> Response:
        """Lays out the rows that a review sent you as an Excel file, but for those that you may no longer read."""
        content, left_out = await streamed.workbook(asker, finished)
        response = download("review.xlsx", content)
        response.headers["X-Rows-Left-Out"] = str(left_out)
        return response

    return router
