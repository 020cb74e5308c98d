"""Decides how much of an email's history is a part of what the email agrees."""

import re
from collections.abc import Sequence
from itertools import groupby

from processors.text.language.options import blank_unticked
from processors.text.language.spans import Span, blanked
from processors.text.language.typesetting import blank_typesetting
from processors.text.lineage.changes import read_amendment
from schemas.model.index import ChunkedDocument

ACCEPTED = re.compile(
    r"(?i:\b(?:agreed?|accept(?:ed)?|confirm(?:ed)?)\b[^.]{0,20}\b(?:on behalf of|for)) [A-Z]|\b[Ww]e accept\b"
)
_MOST_READ = 10


def binding_text(document: ChunkedDocument) -> str:
    """Returns the text with its typesetting blanked, and any history or option that binds nobody."""
    text = blank_typesetting(document.text)
    runs = (
        list(run) for quoted, run in groupby(document.analysis.chunks, lambda each: each.quoted) if quoted
    )
    return blank_unticked(blanked(text, bygone_history(text, [(run[0].start, run[-1].end) for run in runs])))


def bygone_history(text: str, history: Sequence[Span]) -> Sequence[Span]:
    """Returns the quoted spans that bind nobody: all of them, or those before an offer that is accepted."""
    is_accepted = bool(history and ACCEPTED.search(blanked(text, history)))
    for at, (start, end) in enumerate(history[:_MOST_READ]):
        # The latest quoted message may be the acceptance, when the sender only acknowledges or forwards it.
        is_accepted = is_accepted or (at == 0 and bool(ACCEPTED.search(text, start, end)))
        if not is_accepted:
            break
        if any(each.instructs for each in read_amendment(text[start:end]).changes):
            return history[at + 1 :]
    return history
