"""Defines what an auditor asks."""

from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from schemas.events.documents import Owner
from schemas.events.permissions import PermissionOp
from schemas.names import Id, Principal, canonical_name
from schemas.times import parse_moment

MAX_PAGE = 10_000


def _is_moment(text: str) -> str:
    parse_moment(text)
    return text


Moment = Annotated[str, Field(max_length=40), AfterValidator(_is_moment)]
Target = Annotated[
    str, AfterValidator(lambda text: canonical_name(text, ("document", "matter", "group", "user")))
]


class Period(BaseModel, frozen=True, extra="forbid"):
    start: Moment | None = Field(None, alias="from", description="A time or a log offset; the log's start.")
    end: Moment | None = Field(None, alias="to", description="A time or a log offset, included; now.")

    @model_validator(mode="after")
    def _runs_forwards(self) -> Self:
        ends = (
            [parse_moment(self.start), parse_moment(self.end, whole_day=True)]
            if self.start and self.end
            else []
        )
        if ends and type(ends[0]) is type(ends[1]) and sorted(ends) != ends:
            raise ValueError("from is later than to")
        return self


class When(Period):
    at: Moment | None = Field(None, description="A time or a log offset, including that event; now.")

    @model_validator(mode="after")
    def _is_a_moment_or_a_period(self) -> Self:
        if self.at and (self.start or self.end):
            raise ValueError("give either at, or from and to")
        return self


class Paged(BaseModel):
    limit: int = Field(1000, ge=1, le=MAX_PAGE)
    cursor: str | None = Field(None, max_length=8192, description="The `next` of the page before.")


class LogQuestion(Period, Paged):
    target: Target | None = None
    actor: str | None = None
    principal: Principal | None = None
    op: PermissionOp | None = None


class WhoQuestion(When):
    document: Id


class WhyQuestion(When):
    document: Id
    user: Owner


class AccessQuestion(When, Paged):
    user: Owner


class DisclosuresQuestion(Period, Paged):
    document: Id | None = None
    user: Owner | None = None
    questions: bool = Field(False, description="Adds what was asked. Needs the role question-auditor.")
