"""Defines a document's text and what is read from it. Every offset counts code points in `ParsedText.text`."""

from dataclasses import dataclass

from pydantic import BaseModel, Field

from schemas.model.lineage import Lineage


@dataclass(frozen=True, slots=True)
class Heading:
    """Points to a line that the file's format marks as a heading. Level 1 is the outermost."""

    start: int
    end: int
    level: int


@dataclass(frozen=True, slots=True)
class Table:
    """Points to a table with one row a line. `text[start:header_end]` is its header row."""

    start: int
    header_end: int
    end: int


@dataclass(frozen=True, slots=True)
class LeftOut:
    """Counts the words that a file holds and its text does not."""

    # Blacked out or whited out. Readers must not be given the file itself.
    covered: int = 0
    struck: int = 0
    hidden: int = 0
    covered_pages: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class ParsedText:
    """Holds what a parser gives: the text that citations point into, and the structure that the format marks."""

    text: str
    page_starts: tuple[int, ...] = ()
    headings: tuple[Heading, ...] = ()
    tables: tuple[Table, ...] = ()
    title: str | None = None
    left_out: LeftOut = LeftOut()
    # Where each word stands on its page, as `places.py` packs it. Empty for a format without pages.
    places: bytes = b""
    # When words on its pages are covered, a PDF of pictures of those pages.
    flattened: bytes = b""


class Quoted(BaseModel, frozen=True):
    """Names the earlier message that an email quotes."""

    author: str | None = Field(description="As the email names them.")
    date: str | None = Field(description="The day on which it was sent, in ISO 8601.")


@dataclass(frozen=True, slots=True)
class Chunk:
    """Describes the unit of search and of citation."""

    start: int
    end: int
    clause: str | None
    page: int | None
    # The path of headings above the chunk, outermost first, without their numbers.
    headings: tuple[str, ...]
    # What the embedder reads. It holds nothing that changes with the rest of the document.
    embedded_text: str
    # A list's lead-in or a table's header row, when it lies in an earlier chunk.
    lead_in: tuple[int, int] | None = None
    # Every clause number that starts inside the chunk or runs through it, as (offset, number).
    clauses: tuple[tuple[int, str], ...] = ()
    # Positions in `Analysis.definitions` of the terms that the chunk uses and that are defined elsewhere.
    uses: tuple[int, ...] = ()
    # The terms that the chunk defines.
    defines: tuple[str, ...] = ()
    # Set when all of it is an earlier message's words, and not the sender's own.
    quoted: Quoted | None = None


@dataclass(frozen=True, slots=True)
class Definition:
    term: str
    start: int
    end: int
    clause: str | None
    page: int | None


@dataclass(frozen=True, slots=True)
class Section:
    """Describes an entry of the outline. `summary` is quoted from the section, and empty for a minor one."""

    clause: str | None
    heading: str
    level: int
    start: int
    end: int
    page: int | None
    summary: str = ""


@dataclass(frozen=True, slots=True)
class Card:
    """Holds what people name a document by. `date` is ISO 8601, and `summary` is quoted from the text."""

    title: str
    parties: tuple[str, ...]
    date: str | None
    kind: str | None
    summary: str
    # Other names that it can be asked for by: a party's short or former name, or one that it keeps using.
    aliases: tuple[str, ...] = ()
    # The day from which it says that it applies, if it names one.
    effective: str | None = None
    signed_by: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Analysis:
    card: Card
    chunks: tuple[Chunk, ...]
    outline: tuple[Section, ...]
    definitions: tuple[Definition, ...]
    lineage: Lineage
