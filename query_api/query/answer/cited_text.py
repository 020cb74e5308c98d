"""Collects an answer's sentences, and numbers their citations in the order of first use."""

import re
from collections.abc import AsyncGenerator, Sequence

from query_api.query.answer.quotations import Quotation
from query_api.query.models import Sentence, Status
from schemas.model.citations import Citation

CITATION_MARKER = re.compile(r"\[(\d{1,4})\]")


class CitedText:
    def __init__(self) -> None:
        self.sentences: list[Sentence] = []
        self.citations: list[Citation] = []
        self._in_doubt = False

    @property
    def status(self) -> Status:
        return "unsure" if self._in_doubt else "answered" if self.citations else "not_found"

    @property
    def text(self) -> str:
        return "\n".join(sentence.text for sentence in self.sentences)

    async def replay(self) -> AsyncGenerator[Sentence]:
        for sentence in self.sentences:
            yield sentence

    def doubt(self, reason: str) -> Sentence:
        """Makes the answer `unsure`, and says so before all else, even when sentences have been streamed."""
        self._in_doubt = True
        self.sentences.insert(0, Sentence(text=reason, citations=[], numbers=[]))
        return self.sentences[0]

    def quote(self, quotation: Quotation, label: str | None) -> Sentence:
        pieces = quotation.pieces
        words = " ".join(f"“{_inert(piece.text)}” [{self._number(piece)}]" for piece in pieces)
        title = f"{_inert(label)}: " if label else ""
        return self._add(f"{title}{words}{' (The sentence goes on.)' if quotation.cut_short else ''}", pieces)

    def state(self, words: str, citation: Citation | None = None) -> Sentence:
        """Adds a sentence of our own, which may hold a title or the asker's words."""
        cited = [citation] if citation else []
        return self._add(_inert(words) + "".join(f" [{self._number(each)}]." for each in cited), cited)

    def lead_with(self, words: str, citation: Citation) -> Sentence:
        """States something before the quotations, and after any doubt."""
        self.state(words, citation)
        self.sentences.insert(self._in_doubt, self.sentences.pop())
        return self.sentences[self._in_doubt]

    def write(self, text: str, supplied: Sequence[Citation]) -> Sentence:
        """Adds a written sentence, in whose `text` [1] is the first of `supplied`."""
        cited = [supplied[number - 1] for number in dict.fromkeys(map(int, CITATION_MARKER.findall(text)))]
        return self._add(
            CITATION_MARKER.sub(lambda match: f"[{self._number(supplied[int(match[1]) - 1])}]", text), cited
        )

    def _number(self, citation: Citation) -> int:
        if citation not in self.citations:
            self.citations.append(citation)
        return self.citations.index(citation) + 1

    def _add(self, text: str, cited: Sequence[Citation]) -> Sentence:
        self.sentences.append(
            Sentence(text=text, citations=list(cited), numbers=list(map(self._number, cited)))
        )
        return self.sentences[-1]


def _inert(text: str) -> str:
    # A document's own "[2]" must not read as a citation.
    return CITATION_MARKER.sub(r"［\1］", " ".join(text.split()))
