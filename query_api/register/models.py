"""Defines the register's requests and replies."""

import calendar
import re
from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, PrivateAttr, model_validator

from processors.text.language.durations import ISO_DURATION, rough_days
from processors.text.language.places import misspelt_place, place_named
from processors.text.language.words import words_of
from query_api.degradation import DegradedPart
from query_api.filters import AsOf, Filters
from query_api.register.where import KIND, PARTY, Condition, Range
from schemas.model.access import DEFAULT_SCOPES, Scope
from schemas.model.citations import Citation
from schemas.model.terms import PERPETUAL, TERMS

BY_NAME = ("document", "title")
_MOST_VALUES, _LONGEST_VALUE = 100, 200


def _term(name: str, others: tuple[str, ...] = ()) -> str:
    if name not in (*TERMS, *others):
        raise ValueError(f"there is no term {name[:60]!r}. Choose from {', '.join((*others, *TERMS))}")
    return name


def _sort(name: str) -> str:
    _term(name.removeprefix("-"), BY_NAME)
    return name


class Selection(BaseModel, frozen=True, extra="forbid"):
    scopes: frozenset[Scope] = DEFAULT_SCOPES
    filters: Filters = Filters()
    as_of: AsOf
    where: dict[str, Any] = Field(
        {},
        description="Maps a term, `party` or `kind` to a value, a list of values, `{from, to}`, `{not}` or null.",
    )
    sort: Annotated[str, AfterValidator(_sort)] = Field(
        "document", description="With a `-` before it, descending."
    )
    terms: Annotated[list[Annotated[str, AfterValidator(_term)]], Field(max_length=len(TERMS))] | None = (
        Field(None, description="Give only these terms.")
    )
    _conditions: list[Condition] = PrivateAttr([])

    @model_validator(mode="after")
    def _read_where(self) -> "Selection":
        self._conditions = [_condition(_term(name, (PARTY, KIND)), each) for name, each in self.where.items()]
        return self

    @property
    def conditions(self) -> list[Condition]:
        return self._conditions


class RegisterRequest(Selection):
    limit: int = Field(50, ge=1, le=2_000)
    cursor: Annotated[str, Field(max_length=20_000)] | None = Field(
        None, description="An earlier reply's `next`."
    )


class TermValue(BaseModel):
    value: bool | str
    citation: Citation


class Row(BaseModel):
    tenant: str
    document: str
    version: int
    title: str
    kind: str | None
    parties: list[str]
    family: list[str] = Field(description="Its amendments, in the order in which they take effect.")
    terms: dict[str, TermValue | None]


class RegisterReply(BaseModel):
    rows: list[Row]
    next: str | None
    total: int = Field(description="How many agreements that you may read match, on all pages.")
    permissions_offset: int
    degraded: list[DegradedPart]


def _condition(name: str, given: Any) -> Condition:
    is_negated = isinstance(given, dict) and given.keys() == {"not"}
    given = given["not"] if is_negated else given
    if name in TERMS and (given is None or (isinstance(given, bool) and TERMS[name].type != "yes_no")):
        return Condition(name, (), is_negated == bool(given))
    values = given if isinstance(given, list) else [given]
    if not 0 < len(values) <= _MOST_VALUES:
        raise ValueError(f"where.{name} takes a list of 1 to {_MOST_VALUES} values")
    return Condition(name, tuple(_value(name, each) for each in values), is_negated)


def _value(name: str, given: Any) -> str | bool | Range:
    kind = TERMS[name].type if name in TERMS else "text"
    if kind == "yes_no":
        if not isinstance(given, bool):
            raise ValueError(f"where.{name} takes true or false")
        return given
    if kind == "text":
        if not (isinstance(given, str) and words_of(given[:_LONGEST_VALUE]) and len(given) <= _LONGEST_VALUE):
            raise ValueError(f"where.{name} takes a name of up to {_LONGEST_VALUE} characters")
        return _place(given) if name == "governing_law" else given
    if given == PERPETUAL and name in ("expires", "current_term_ends"):
        return PERPETUAL
    ends = given if isinstance(given, dict) else {"from": given, "to": given}
    if not ends or ends.keys() - {"from", "to"}:
        raise ValueError(f"where.{name} takes a value, or a range with `from`, `to` or both")
    read = _duration if kind == "duration" else _day
    low, high = (None if ends.get(end) is None else read(name, str(ends[end]), end) for end in ("from", "to"))
    if low and high and (rough_days(low) > rough_days(high) if kind == "duration" else low > high):
        raise ValueError(f"where.{name} has its `from` after its `to`")
    return Range(low, high)


def _place(given: str) -> str:
    """A contract may name a place that Privity does not know, but hardly one that is a letter away from another."""
    if meant := misspelt_place(given):
        raise ValueError(f"where.governing_law has {given!r}. Did you mean {meant}?")
    return place_named(given)


def _duration(name: str, given: str, _: str) -> str:
    if not ISO_DURATION.fullmatch(given):
        raise ValueError(f"where.{name} takes a duration such as P90D or P1Y, and not {given[:40]!r}")
    return given


def _day(name: str, given: str, end: str) -> str:
    """A year or a month stands for its first day, or for its last as the end of a range."""
    try:
        if not (match := re.fullmatch(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", given)):
            raise ValueError
        year, month = int(match[1]), int(match[2] or (12 if end == "to" else 1))
        return date(
            year, month, int(match[3] or (calendar.monthrange(year, month)[1] if end == "to" else 1))
        ).isoformat()
    except ValueError:
        raise ValueError(f"where.{name} takes a date such as 2028-06-30, and not {given[:40]!r}") from None
