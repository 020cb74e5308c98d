"""Checks, without a model, whether a written sentence keeps to its citations."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from processors.text.language.note_marks import in_plain_characters
from processors.text.language.quantities import quantities
from processors.text.language.words import WORD, singular, stem, words_of
from query_api.query.answer.cited_text import CITATION_MARKER
from query_api.query.parse.words import split_words
from schemas.model.citations import Citation, quoting

_QUOTE = re.compile(r"""["“„«]([^"“”„«»]+)(?:["”“»]|$)|(?<!\w)['‘]((?:[^'‘’]|['’](?=\w))+)['’](?!\w)""")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S*\w|\S+@\S*\w")
_COMPARES = re.compile(r"\b(?:than|over|above|below|under|exceeds?|within|beyond|between)\b", re.IGNORECASE)
_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur|us)\b")
_OPENING = """yes however clause section article neither otherwise unless except therefore furthermore instead
    because since although though even whatever whichever whoever anyone anything everyone someone nobody nothing none
    staff people ask get give tell send use keep make take contact call email go put let"""
_OPENERS = frozenset(_OPENING.split())
# Ordinary words end so, and names seldom do.
_ORDINARY = re.compile(r"\w{3,}(?:ing|ly|ed|tions?|ments?|ees|ers|ors|ies|ances?|als?|ive|ity)")


@dataclass(frozen=True)
class Source:
    """Holds a passage as the model is given it, with what its document and its headings say of it."""

    citation: Citation
    parties: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    # Such as "amended by the First Variation from 1 June 2026".
    standing: str | None = None

    @property
    def about(self) -> str:
        """Returns whose words they are, if not the document's own, and what has become of them."""
        quoted = self.citation.quoted
        return ", ".join(filter(None, (quoting(quoted) if quoted else None, self.standing)))

    def for_the_model(self) -> dict[str, object]:
        about = {"parties": self.parties, "headings": self.headings, "standing": self.about}
        return {name: each for name, each in about.items() if each} | self.citation.model_dump(
            include={"title", "clause", "text"}
        )


def find_fault(sentence: str, sources: Sequence[Source], question: str = "") -> str | None:
    """Returns why the sentence may not be shown, or None if it may."""
    numbers = set(map(int, CITATION_MARKER.findall(sentence)))
    if not numbers or not numbers <= set(range(1, len(sources) + 1)):
        return "citation"
    cited = [sources[number - 1] for number in sorted(numbers)]
    claim = CITATION_MARKER.sub(" ", in_plain_characters(sentence))
    text = in_plain_characters(
        " ".join(" ".join([*each.headings, each.about, each.citation.text]) for each in cited)
    )
    names = [in_plain_characters(name) for each in cited for name in (each.citation.title, *each.parties)]
    for each in cited:
        # The clause's own number may be given as a clause number, but not as an amount.
        own = rf"(?i)\b(?:clause|section|article)\s+{re.escape(each.citation.clause or '')}(?![\d.]*\d|\()"
        claim = re.sub(own, " ", claim) if each.citation.clause else claim
    source = words_of(" ".join([text, *names, *(each.citation.document for each in cited)]))
    spoken = f" {' '.join(source)} "
    if any(f" {' '.join(words_of(''.join(quote)))} " not in spoken for quote in _QUOTE.findall(claim)):
        return "quote"
    if not _has_the_figures(claim, text, names, in_plain_characters(question)):
        return "number"
    # Beside a contract, a name from the question could be passed off as one of its parties.
    asked = () if any(each.parties for each in cited) else (*words_of(question), *_author(cited, sources))
    if not _names_in(claim, sources) <= {"i", *map(singular, (*source, *asked))}:
        return "name"
    return "address" if any(address not in text for address in _ADDRESS.findall(claim)) else None


def _author(cited: Sequence[Source], sources: Sequence[Source]) -> list[str]:
    """Returns what a policy's "we" may stand for: a name that opens a title, and that many of the passages have."""
    if not any(_WE.search(each.citation.text) for each in cited):
        return []
    texts = (f"{each.citation.title}. {each.citation.text}" for each in sources)
    counts = Counter(
        key for text in texts for key in {w.key for w in split_words(text) if w.capital and w.has_content}
    )
    opening = {word for each in sources for word in words_of(each.citation.title)[:1]}
    return [key for key in opening if counts[key] >= max(len(sources) / 4, 2)]


def _has_the_figures(claim: str, text: str, names: Sequence[str], question: str) -> bool:
    for name in names:
        # The year in "Travel Policy 2026" is no figure of the claim's.
        claim = claim.replace(name, " ") if not name.isdigit() else claim
    given = quantities(text)
    # The asker's own figure may be set against a like one of the source's, but never passed off as it.
    for word in _COMPARES.finditer(claim):
        own, limit = (
            quantities(each, strictly=True) for each in (claim[: word.start()], claim[word.end() :])
        )
        alike = any(not each[0].isdigit() for each in own & limit) and any(
            each[0].isdigit() for each in limit
        )
        if alike and limit <= given and own <= given | quantities(question):
            return True
    return quantities(claim, strictly=True) <= given


def _names_in(claim: str, sources: Sequence[Source]) -> set[str]:
    # Any word opens a sentence with a capital, so there a form of any passage's ordinary word will do.
    ordinary = {
        stem(word, 4) for each in sources for word in WORD.findall(each.citation.text) if word.islower()
    }
    return {
        singular(word.key)
        for word in split_words(claim)
        if word.capital
        or (
            word.text[0].isupper()
            and word.has_content
            and not (
                word.key in _OPENERS
                or stem(word.key, 4) in ordinary
                or _ORDINARY.fullmatch(word.key)
                or quantities(word.key)
            )
        )
    }
