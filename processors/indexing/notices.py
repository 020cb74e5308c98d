"""Tells a publisher what a file holds that its readers are not given. No notice quotes the file."""

from collections.abc import Iterator, Sequence

from more_itertools import consecutive_groups

from processors.parsing.appearance.unseen import REDACTED, count_words
from schemas.model.index import ChunkedDocument

_MOST_RUNS = 12


def notices(document: ChunkedDocument) -> Iterator[str]:
    left_out = document.left_out
    if covered := left_out.covered:
        given = "pictures of its pages" if "pictures" in document.page_blobs else "its text"
        yield (
            f"The file still holds {_words(covered)} that cannot be seen{_on(left_out.covered_pages)}, as under "
            f"a black box. Readers get only {given}, with what is covered left out, and never the file itself. "
            "Before the file goes anywhere else, redact it with a tool that removes the words."
        )
    reasons = {"struck through": left_out.struck, "hidden": left_out.hidden, "covered": covered}
    lost = sum(reasons.values())
    if lost and lost > (kept := count_words(document.text.replace(REDACTED, " "))):
        why = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items() if count)
        yield (
            f"Most of the file's words were left out ({why}), and only {_words(kept)} can be searched. "
            "If the others should count, publish a copy that shows them plainly."
        )


def _words(count: int) -> str:
    return f"{count:,} word{'s' * (count != 1)}"


def _on(pages: Sequence[int]) -> str:
    groups = [list(each) for each in consecutive_groups(pages)]
    runs = [f"{each[0]} to {each[-1]}" if len(each) > 1 else str(each[0]) for each in groups[:_MOST_RUNS]]
    more = " and others" * (len(groups) > _MOST_RUNS)
    return f" on page{'s' * (len(pages) > 1)} {', '.join(runs)}{more}" if pages else ""
