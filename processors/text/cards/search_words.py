"""Collects the words by which a question can name a document."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import PurePosixPath
from urllib.parse import unquote

from processors.text.cards.kinds import LEGISLATION
from processors.text.language.words import WORD, folded, words_of
from schemas.model.index import CardWords
from schemas.model.text import Card

_HUMP = re.compile(r"[A-Z]?[a-z]++|[A-Z]+(?![a-z])|\d++")
_OPENING, _CLOSING = 3000, 1000
_FRAGMENT = 8000
_MOST_WORDS = 20_000

# Words for one kind of document. A question that names one kind is never answered from another.
_KINDS = {
    "nda": "nda ndas mnda nondisclosure confidentiality secrecy",
    "merger": "merger acquisition takeover purchase spa reorganization",
    "policy": "policy policies privacy",
    "lease": "lease sublease tenancy",
    "licence": "licence license licensing",
    "supply": "supply manufacturing",
    "distribution": "distribution distributor distributorship reseller",
    "employment": "employment",
    "consulting": "consulting consultancy consultant",
    "franchise": "franchise",
    "loan": "loan credit facility",
    "sponsorship": "sponsorship endorsement",
}
KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}


def kinds_of(words: list[str]) -> set[str]:
    return {KIND_OF[word] for word in _with_compounds(words) if word in KIND_OF}


def card_words(text: str, card: Card, title: str, name: str, labelled: bool) -> CardWords:
    """Collects the words. `name` is a file's name or an id. `labelled` says a person chose it, or the title."""
    path = PurePosixPath(unquote(name).replace("\\", "/"))
    label = " ".join([*path.parent.parts, path.stem if path.suffix[1:].isalpha() else path.name])
    filed = {*words_of(label), *map(folded, _HUMP.findall(label))}
    filed |= {f"{word}s" for word in filed if len(word) > 3 and word.isalpha()}
    titled = set(_with_compounds(words_of(title)))
    # A fragment of no known kind has no parties, whatever it happens to capitalise.
    has_parties = len(text) > _FRAGMENT or card.kind not in (None, "guidance", *LEGISLATION)
    named = (*card.parties, *card.aliases) if has_parties else ()
    parties = {word for party in named for word in _with_compounds(words_of(party))}
    # People leave out the apostrophe of "Mulqueen's".
    parties |= {
        f"{word}s" for party in named for word in words_of(party)[:1] if len(word) > 4 and word.isalpha()
    }
    written, capitalised = Counter[str](), Counter[str]()
    for word, count in Counter(WORD.findall(text)).items():
        written[folded(word)] += count
        capitalised[folded(word)] += 0 if word.islower() else count
    at_ends = set(words_of(f"{text[:_OPENING]} {text[-_CLOSING:]}"))
    proper = {
        word
        for word, count in capitalised.items()
        if count > written[word] * 0.6 and (word in at_ends or count >= 5 + len(text) / 20_000)
    }
    common = {word for word, _ in written.most_common(_MOST_WORDS)}
    return CardWords(
        parties=sorted(parties),
        file=sorted(filed),
        title=sorted(titled),
        proper=sorted(proper | (parties - written.keys())),
        vocabulary=sorted(common | parties | filed | titled),
        kinds=sorted(kinds_of(words_of(f"{title} {card.kind or ''} {' '.join(_HUMP.findall(path.name))}"))),
        whole=labelled or bool(parties) or len(text) > (_OPENING if card.kind else _FRAGMENT),
    )


def _with_compounds(words: list[str]) -> list[str]:
    # People write Petro-Lube as Petrolube, and non-disclosure as nondisclosure.
    return [*words, *map("".join, pairwise(words))]
