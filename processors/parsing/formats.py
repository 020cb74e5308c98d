"""Lists the supported formats and their size limits. The command line imports this, so it stays light."""

from enum import StrEnum
from pathlib import PurePosixPath

MAX_FILE_BYTES = 256 * 2**20
MAX_UNPACKED_BYTES = 2**30
# A dense page holds about 6,000 characters, so this is 5,000 of them.
MAX_CHARACTERS = 30_000_000
MAX_PAGES = 10_000
# An A3 page at 1,000 dots to the inch.
MAX_PIXELS = 200_000_000


class Format(StrEnum):
    """Names each format as messages do."""

    TEXT = "text"
    MARKDOWN = "Markdown"
    HTML = "HTML"
    CSV = "CSV"
    EMAIL = "email"
    OUTLOOK = "Outlook"
    PDF = "PDF"
    WORD = "Word"
    DOC = "Word 97-2003"
    RTF = "RTF"
    ODT = "OpenDocument text"
    XLSX = "Excel"
    XLS = "Excel 97-2003"
    ODS = "OpenDocument spreadsheet"
    PPTX = "PowerPoint"
    PICTURE = "picture"


EXTENSIONS = {
    ".txt": Format.TEXT,
    ".text": Format.TEXT,
    ".md": Format.MARKDOWN,
    ".markdown": Format.MARKDOWN,
    ".html": Format.HTML,
    ".htm": Format.HTML,
    ".xhtml": Format.HTML,
    ".csv": Format.CSV,
    ".tsv": Format.CSV,
    ".eml": Format.EMAIL,
    ".msg": Format.OUTLOOK,
    ".pdf": Format.PDF,
    ".docx": Format.WORD,
    ".docm": Format.WORD,
    ".dotx": Format.WORD,
    ".doc": Format.DOC,
    ".rtf": Format.RTF,
    ".odt": Format.ODT,
    ".xlsx": Format.XLSX,
    ".xlsm": Format.XLSX,
    ".xls": Format.XLS,
    ".ods": Format.ODS,
    **dict.fromkeys((".pptx", ".pptm", ".ppsx"), Format.PPTX),
    **dict.fromkeys((".tif", ".tiff", ".jpg", ".jpeg", ".png"), Format.PICTURE),
}


def format_by_name(filename: str) -> Format | None:
    return EXTENSIONS.get(PurePosixPath(filename).suffix.lower())


def is_supported(filename: str) -> bool:
    return format_by_name(filename) is not None
