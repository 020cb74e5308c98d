"""Writes the parts of small Word documents."""

from processors.parsing.word.document import read_word
from tests.unit.processors.parsing.samples import docx

OPEN_XML = "http://schemas.openxmlformats.org"
NAMES = (
    f'xmlns:wp="{OPEN_XML}/drawingml/2006/wordprocessingDrawing" xmlns:a="{OPEN_XML}/drawingml/2006/main" '
    f'xmlns:pic="{OPEN_XML}/drawingml/2006/picture" xmlns:r="{OPEN_XML}/officeDocument/2006/relationships" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)
WHITE = '<w:color w:val="FFFFFF"/>'


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def p(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{c if c.startswith('<') else p(c)}</w:tc>" for c in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def style(name, run_properties="", more=""):
    return f'<w:style w:styleId="{name}">{more}<w:rPr>{run_properties}</w:rPr></w:style>'


def val(name, value):
    return f'<w:{name} w:val="{value}"/>'


def read_body(*body, **parts):
    return read_word(docx("".join(body), **parts), None)


def drawing(kind, width, height, content, placing="", behind=0):
    extent = f'<wp:extent cx="{width * 12700}" cy="{height * 12700}"/>'
    graphic = f"<a:graphic><a:graphicData>{content}</a:graphicData></a:graphic>"
    placed = f'<wp:{kind} behindDoc="{behind}">{placing}{extent}{graphic}</wp:{kind}>'
    return f"<w:r><w:drawing {NAMES}>{placed}</w:drawing></w:r>"


def shape(colour="tx1", words="", at=(0, 0, 0, 0), line=""):
    frame = '<a:xfrm><a:off x="{}" y="{}"/><a:ext cx="{}" cy="{}"/></a:xfrm>'.format(*(12700 * n for n in at))
    fill = f'<a:solidFill><a:schemeClr val="{colour}"/></a:solidFill>' if colour else "<a:noFill/>"
    form = f'<wps:spPr>{frame}<a:prstGeom prst="rect"/>{fill}{line}</wps:spPr>'
    return f"<wps:wsp>{form}<w:txbxContent>{words}</w:txbxContent></wps:wsp>"


def box(top=0, height=12, left=0, width=120, origin="paragraph", behind=0, content=None, **looks):
    sides = (("H", "column" if origin == "paragraph" else origin, left), ("V", origin, top))
    place = '<wp:position{0} relativeFrom="{1}"><wp:posOffset>{2}</wp:posOffset></wp:position{0}>'
    placing = "".join(place.format(axis, start, at * 12700) for axis, start, at in sides)
    return drawing("anchor", width, height, content or shape(**looks), placing + "<wp:wrapNone/>", behind)
