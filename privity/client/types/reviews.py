"""Types the JSON of the routes with the tag `reviews`. `make client` writes this from the OpenAPI document."""

from typing import Literal

from typing_extensions import TypedDict

from privity.client.types.common import Citation


class Column(TypedDict):
    question: str
    type: Literal["yes_no", "date", "amount", "duration", "text"] | None
    """Without one, a cell has a value only for a known term."""


class ReviewHead(TypedDict):
    id: str
    name: str
    created: str
    as_of: str
    """What is in force is judged on this day, today by default."""
    columns: list[Column]


class Reviews(TypedDict):
    reviews: list[ReviewHead]


class DocumentVersion(TypedDict):
    tenant: str
    document: str
    version: int


class Check(TypedDict):
    """Holds a lawyer's word on a cell."""

    state: Literal["confirmed", "corrected"]
    value: bool | str | None
    note: str | None
    by: str
    time: str
    is_outdated: bool
    """The cell's words or value have changed since."""


class Cell(TypedDict):
    status: Literal["answered", "unsure", "not_found"]
    answer: str
    value: bool | str | None
    """True or false, an ISO date or duration, an amount or a name."""
    citations: list[Citation]
    notes: list[str]
    degraded: list[Literal["vectors", "reranker", "llm", "amendments"]]
    rests_on: list[DocumentVersion]
    """Relatives that its value or its notes draw on, and that it may not cite."""
    check: Check | None


class ReviewRow(TypedDict):
    tenant: str
    document: str
    version: int
    title: str
    cells: list[Cell]
    seal: str
    """Shows that the server made this row, from these very documents."""


class ReviewPage(TypedDict):
    done: int
    total: int
    id: str
    name: str
    created: str
    as_of: str
    """What is in force is judged on this day, today by default."""
    columns: list[Column]
    rows: list[ReviewRow]
    next: str | None
    problem: str | None
    """Why the rows that are still missing could not be made."""


class Playbook(TypedDict):
    name: str
    questions: list[Column]
    """Each is a question, or `{question, type}`."""


class Playbooks(TypedDict):
    playbooks: list[Playbook]


class RowEvent(TypedDict):
    event: Literal["row"]
    data: ReviewRow


class Progress(TypedDict):
    done: int
    total: int


class ProgressEvent(TypedDict):
    event: Literal["progress"]
    data: Progress
