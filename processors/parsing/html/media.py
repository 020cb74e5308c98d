"""Tells whether a media query holds for a desktop's screen."""

import operator
import re

import tinycss2
from more_itertools import split_at

from processors.parsing.html.declarations import CssNode, pixels

SCREEN_WIDTH = 1280

_SIZES = {"width": SCREEN_WIDTH, "height": 800}
_TRAITS = {"orientation": "landscape", "prefers-color-scheme": "light", "hover": "hover", "pointer": "fine"}
_TRAITS |= {"any-hover": "hover", "any-pointer": "fine", "scripting": "enabled"}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}


def is_for_desktop(queries: list[CssNode]) -> bool:
    tokens = [token for token in queries if token.type not in ("whitespace", "comment")]
    return any(map(_holds, split_at(tokens, lambda token: token == ",")))


def _holds(query: list[CssNode]) -> bool:
    words = [token.lower_value for token in query if token.type == "ident"]
    tests = [word in ("all", "screen") for word in words if word not in ("not", "only", "and", "or")]
    tests += [_has_feature(token.content) for token in query if token.type == "() block"]
    return (any(tests) if "or" in words else all(tests)) != ("not" in words)


def _has_feature(tokens: list[CssNode]) -> bool:
    if any(token.type == "() block" for token in tokens):
        return _holds(tokens)
    feature = "".join(tinycss2.serialize(tokens).lower().split()).replace("device-", "")
    name, colon, value = feature.partition(":")
    if name in _TRAITS:
        return not colon or _TRAITS[name] == value
    if colon:
        feature = name[4:] + {"min-": ">=", "max-": "<="}.get(name[:4], "=") + value
    terms = re.split(r"([<>]=?|=)", feature)
    sizes = [size for term in terms[::2] if (size := _SIZES.get(term, pixels(term))) is not None]
    return len(sizes) == len(terms[::2]) and all(
        _COMPARISONS[sign](left, right)
        for left, sign, right in zip(sizes, terms[1::2], sizes[1:], strict=False)
    )
