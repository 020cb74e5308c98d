"""Builds small presentations. Places are (left, top, width, height), in points."""

from tests.unit.processors.parsing.samples import archive

_KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_NAMES = (
    'xmlns="http://schemas.openxmlformats.org/presentationml/2006/main" '
    f'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="{_KINDS}"'
)
_THEME = (
    f"<a:theme {_NAMES}><a:themeElements><a:clrScheme>"
    '<a:dk1><a:sysClr val="windowText" lastClr="000000"/></a:dk1><a:lt1><a:srgbClr val="FFFFFF"/></a:lt1>'
    "</a:clrScheme></a:themeElements></a:theme>"
)


def fill(colour, changes=""):
    tag = "schemeClr" if colour in ("tx1", "bg1") else "srgbClr"
    return f'<a:solidFill><a:{tag} val="{colour}">{changes}</a:{tag}></a:solidFill>'


def run(text, marks="", inner=""):
    return f"<a:r><a:rPr {marks}>{inner}</a:rPr><a:t>{text}</a:t></a:r>"


def line(*runs, own=""):
    return f"<a:p>{own}{''.join(each if each[0] == '<' else run(each) for each in runs)}</a:p>"


def frame(place, tag="a:xfrm", inner=""):
    x, y, cx, cy = (each * 12700 for each in place)
    return f'<{tag}><a:off x="{x}" y="{y}"/><a:ext cx="{cx}" cy="{cy}"/>{inner}</{tag}>'


def shape(place, *lines, paint="", holder="", marks=""):
    text = "".join(each if each.startswith("<a:p>") else line(each) for each in lines)
    return (
        f"<sp><nvSpPr><cNvPr {marks}/><nvPr>{holder and f'<ph {holder}/>'}</nvPr></nvSpPr>"
        f"<spPr>{frame(place) if place else ''}{paint}</spPr><txBody><a:bodyPr/>{text}</txBody></sp>"
    )


def graphic(place, data):
    held = f"<a:graphic><a:graphicData>{data}</a:graphicData></a:graphic>"
    return f"<graphicFrame>{frame(place, 'xfrm')}{held}</graphicFrame>"


def page(*shapes, marks="", before="", after=""):
    return f"<sld {_NAMES} {marks}><cSld>{before}<spTree>{''.join(shapes)}</spTree></cSld>{after}</sld>"


def deck(*slides, layout=(), **parts):
    """Stores the slides in the reverse of their shown order. Each of them links to all the `parts`."""

    def links(**targets):
        items = (
            f'<Relationship Id="{k}" Type="{_KINDS}/{k}" Target="/ppt/{v}"/>' for k, v in targets.items()
        )
        return f"<Relationships>{''.join(items)}</Relationships>"

    names = [f"s{len(slides) - index}" for index in range(len(slides))]
    listed = "".join(f'<sldId id="1" r:id="{name}"/>' for name in names)
    bullets = '<txStyles><bodyStyle><a:lvl1pPr><a:buChar char="-"/></a:lvl1pPr></bodyStyle></txStyles>'
    of_slide = links(slideLayout="layout", **{name: name for name in parts})
    members = {
        "main": f"<presentation {_NAMES}><sldIdLst>{listed}</sldIdLst></presentation>",
        "_rels/main.rels": links(**{name: name for name in names}),
        "layout": page(*layout),
        "_rels/layout.rels": links(slideMaster="master"),
        "master": page(after=f'<clrMap bg1="lt1" tx1="dk1"/>{bullets}'),
        "_rels/master.rels": links(theme="theme"),
        "theme": _THEME,
        **dict(zip(names, slides, strict=True)),
        **{f"_rels/{name}.rels": of_slide for name in names},
        **parts,
    }
    return archive(
        {"_rels/.rels": links(officeDocument="main")} | {f"ppt/{k}": v for k, v in members.items()}
    )
