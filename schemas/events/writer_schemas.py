"""Defines what is kept of a schema registry's answers."""

from pydantic import BaseModel


class WriterSchema(BaseModel, frozen=True):
    id: str
    format: str = "AVRO"
    texts: tuple[str, ...] = ()
    refusal: str | None = None
    ends: dict[str, int] = {}
    time: int = 0

    @property
    def key(self) -> str:
        return self.id
