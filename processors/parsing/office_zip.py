"""Opens Word, Excel, PowerPoint and OpenDocument files, which are zip archives of XML."""

import posixpath
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from processors.parsing.errors import TOO_LARGE_UNPACKED, ParseError
from processors.parsing.formats import MAX_UNPACKED_BYTES

Element = etree._Element

_STRICT_WORD = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_USUAL_WORD = b"http://schemas.openxmlformats.org/wordprocessingml/2006/main"


class OfficeZip:
    def __init__(self, content: bytes) -> None:
        self._archive = ZipFile(BytesIO(content))
        # zipfile never unpacks more than a member declares, so the declared sizes can be trusted.
        if sum(member.file_size for member in self._archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ParseError(TOO_LARGE_UNPACKED)
        self._names = {name.lower().replace("\\", "/"): name for name in self._archive.namelist()}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._names

    def read(self, name: str) -> bytes:
        return self._archive.read(self._names[name.lower()])

    def xml(self, name: str) -> Element:
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
        )
        return etree.fromstring(self.read(name).replace(_STRICT_WORD, _USUAL_WORD), parser)

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        """Yields each element with one of the tags as it ends, and then empties it, so that memory stays small."""
        with self._archive.open(self._names[name.lower()]) as part:
            for _, element in etree.iterparse(
                part, tag=tags, resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True
            ):
                yield element
                element.clear()
                if (previous := element.getprevious()) is not None and (
                    parent := element.getparent()
                ) is not None:
                    parent.remove(previous)

    def relationships(self, name: str) -> dict[str, str]:
        """Returns the parts that the part `name` refers to, by kind and by id. "" names the archive."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        parts: dict[str, str] = {}
        for link in self.xml(listing) if listing in self else ():
            target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            if target in self:
                parts[link.get("Id", "")] = parts[link.get("Type", "").rpartition("/")[2]] = target
        return parts


def local_name(element: Element) -> str:
    """Returns the tag without its namespace, which differs between Office's usual and strict formats."""
    return str(element.tag).rpartition("}")[2]


def linked_id(element: Element, name: str = "id") -> str:
    """Returns the id by which the element refers to another part."""
    return next((value for key, value in element.items() if key.endswith(f"relationships}}{name}")), "")


def is_on(element: Element | None, attribute: str, default: bool = False) -> bool:
    value = None if element is None else element.get(attribute)
    return default if value is None else value in ("1", "true")
