"""Converts the older word-processor formats to .docx, which keeps their automatic numbers."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from processors.parsing.errors import ParseError, damaged
from processors.parsing.formats import Format

_FILTERS = {Format.DOC: "MS Word 97", Format.RTF: "Rich Text Format", Format.ODT: "writer8"}
_ON_MACOS = "/Applications/LibreOffice.app/Contents/MacOS/soffice"
_SETTINGS = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item>
</oor:items>"""


def convert_to_docx(content: bytes, source: Format) -> bytes:
    program = shutil.which("soffice") or shutil.which("libreoffice") or shutil.which(_ON_MACOS)
    if program is None:
        raise ParseError(
            f"is in the {source} format, which needs LibreOffice. Install it where the chunker runs, "
            "or publish the file as .docx."
        )
    if source is Format.RTF and not content.rstrip(b"\0\x1a \t\r\n").endswith(b"}"):
        raise ParseError(damaged(source))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # With a shared profile, a second LibreOffice hands its work to the first and exits.
        settings = folder / "profile" / "user" / "registrymodifications.xcu"
        settings.parent.mkdir(parents=True)
        settings.write_text(_SETTINGS)
        (folder / "document").write_bytes(content)
        command = [program, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
        command += [f"--infilter={_FILTERS[source]}", "--convert-to", "docx:MS Word 2007 XML", "document"]
        # It fails in the same way on a bad file and when it is killed, and only the first fails twice.
        for _ in range(2):
            finished = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, check=False)
            if finished.returncode == 0 and (folder / "document.docx").exists():
                return (folder / "document.docx").read_bytes()
    raise ParseError(damaged(source))
