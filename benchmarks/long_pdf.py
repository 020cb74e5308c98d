"""Parses and chunks a contract of 200 pages and one of 2,000, as PDFs.

python -m benchmarks.long_pdf
"""

import io
import itertools
from contextlib import closing

from reportlab.pdfgen.canvas import Canvas

from benchmarks.chunking import RoughWindow
from benchmarks.support.timing import timed
from processors.parsing.parser import Parser
from processors.text.analysis import analyse
from tests.unit.processors.text.drafting import contract


def pdf(pages: int) -> bytes:
    out, lines = io.BytesIO(), itertools.cycle(contract(pages, wrap=True).text.splitlines())
    canvas = Canvas(out)
    for _ in range(pages):
        for row in range(50):
            canvas.drawString(60, 780 - 14 * row, next(lines))
        canvas.showPage()
    canvas.save()
    return out.getvalue()


if __name__ == "__main__":
    with closing(Parser()) as parser:
        for pages in (10, 200, 2000):
            content = pdf(pages)
            seconds = timed(lambda c=content: analyse(parser.parse(c, "a.pdf"), RoughWindow(), "a.pdf"))
            print(f"{pages} pages: {seconds:.1f} s")
