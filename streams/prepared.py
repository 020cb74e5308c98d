"""Reads the messages that pass between stages."""

from schemas.events.documents import Revision
from schemas.events.internal import PreparedDocument
from schemas.model.catalog import Generation
from topics.reader import Record


def revisions_for(generation: Generation, messages: list[tuple[Record, PreparedDocument]]) -> list[Revision]:
    """A message made for other indexes is dropped: the rebuild that replaced them covers its event."""
    return [message.revision() for _, message in messages if message.recipe == generation.recipe]
