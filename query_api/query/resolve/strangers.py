"""Finds the words of a question that no readable document has, which may name a party that the asker cannot see."""

from dataclasses import dataclass
from itertools import pairwise

from query_api.permitted_index import PermittedIndex
from query_api.query.parse.question import ParsedQuestion
from query_api.query.parse.references import GENERIC
from query_api.query.parse.tasks import task_of
from query_api.query.parse.typos import is_ordinary

# In a longer one, a name is more often a person or a place of the asker's own story than a party.
_SHORT_QUESTION = 7


@dataclass(frozen=True)
class Strangers:
    # Their share of the question's words.
    share: float = 0
    # Those that are capitalised, coined or side by side. They may be parties, but also brands, places and holidays.
    names: tuple[str, ...] = ()
    # One is no word of the language.
    has_coined_word: bool = False
    # It is written as a name, and the question has little else to be about.
    asks_about_a_name: bool = False


def strangers(question: ParsedQuestion, index: PermittedIndex) -> Strangers:
    usage, content = question.word_usage, [word for word in question.words if word.has_content]
    unused = [w for w in content if w.key in usage and not usage[w.key].documents and w.text.isalpha()]
    odd = [word for word in unused if word.key not in GENERIC and task_of(word.key)[0] == "fact"]
    coined = [word for word in odd if not is_ordinary(word.key, index)]
    # Two such words side by side, as in "a minimum order with golden field", may be a name however they are written.
    paired = {word for a, b in pairwise(odd) if question.text[a.end : b.start] == " " for word in (a, b)}
    return Strangers(
        len(unused) / max(len(content), 1),
        tuple(word.text for word in odd if word.capital or word in coined or word in paired),
        bool(coined),
        len(content) <= _SHORT_QUESTION and any(word.capital and not word.text.isupper() for word in coined),
    )
