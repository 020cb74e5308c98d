"""Names the documents that an answer quotes, so that a reader can tell them apart."""

from collections.abc import Collection

from query_api.candidates import PermittedDocument
from schemas.names import Address

_LONGEST_FILE_NAME, _MOST_PARTIES = 48, 2


def labels_of(documents: Collection[PermittedDocument]) -> dict[Address, str]:
    return {each.revision.address: _label(each, documents) for each in documents}


def _label(document: PermittedDocument, quoted: Collection[PermittedDocument]) -> str:
    """Returns its title and file's name, and among contracts of one kind, the parties that not all of them have."""
    title, (_, name) = document.manifest.title, document.revision.address
    alike = [each for each in quoted if each.kinds & document.kinds]
    own = [party for party in document.parties if not all(party in each.parties for each in alike)]
    return f"{', '.join([title, *own[:_MOST_PARTIES]])} ({name.rpartition('/')[2][:_LONGEST_FILE_NAME]})"
