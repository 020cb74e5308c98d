"""Reads the messages that pass between stages."""

from schemas.catalog import Generation
from schemas.documents import Revision
from schemas.messages import PreparedDocument
from topics.reader import Record


def revisions_for(generation: Generation, messages: list[tuple[Record, PreparedDocument]]) -> list[Revision]:
    """A message made for other indexes is dropped: the rebuild that replaced them covers its event."""
    return [message.revision() for _, message in messages if message.recipe == generation.recipe]
