"""Parameters that several routes take from their path."""

from typing import Annotated

from fastapi import Path

from schemas.names import Id

DocumentId = Annotated[Id, Path(alias="id", description="It may hold slashes, encoded or not.")]
