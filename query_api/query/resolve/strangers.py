"""Finds the words of a question that no readable document has, which may name a party that the asker cannot see."""

from dataclasses import dataclass

from query_api.permitted_index import PermittedIndex
from query_api.query.parse.question import ParsedQuestion
from query_api.query.parse.references import GENERIC
from query_api.query.parse.tasks import task_of
from query_api.query.parse.typos import is_ordinary


@dataclass(frozen=True)
class Strangers:
    # Their share of the question's words.
    share: float = 0
    # Those that are capitalised or coined. They may be parties, but also brands, places and holidays.
    names: tuple[str, ...] = ()
    # One is no word of the language, and it is written as a name too.
    has_coined_word: bool = False
    has_coined_name: bool = False


def strangers(question: ParsedQuestion, index: PermittedIndex) -> Strangers:
    usage, content = question.word_usage, [word for word in question.words if word.has_content]
    unused = [w for w in content if w.key in usage and not usage[w.key].documents and w.text.isalpha()]
    odd = [word for word in unused if word.key not in GENERIC and task_of(word.key)[0] == "fact"]
    coined = [word for word in odd if not is_ordinary(word.key, index)]
    return Strangers(
        len(unused) / max(len(content), 1),
        tuple(word.text for word in odd if word.capital or word in coined),
        bool(coined),
        any(word.capital for word in coined),
    )
