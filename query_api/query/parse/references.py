"""Finds the places where a question points at a document: "our NDA with Bosch", "the Zix deal"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from more_itertools import locate, unique_everseen

from processors.text.cards.search_words import KIND_OF, kinds_of
from processors.text.language.words import singular
from query_api.query.parse.words import QUESTION_WORDS, Word

_SINGULAR = """agreement contract nda mnda msa spa sow deal merger acquisition lease licence license policy memo
    letter deed amendment addendum handbook document file one pdf docx txt"""
_PLURAL = "agreements contracts ndas deals leases licences licenses policies letters documents files ones"
_LEGISLATION = frozenset(
    ("act", "regulation", "regulations", "rulebook", "directive", "statute", "code", "terms")
)
PLURAL = frozenset(_PLURAL.split())
_CONTRACT = "agreement contract nda mnda msa spa sow deal merger acquisition lease deed amendment addendum"
_CONTRACT_NOUNS = frozenset(_CONTRACT.split())
COLLECTIVE = PLURAL | {"project"}
NOUNS = frozenset(_SINGULAR.split()) | PLURAL | _LEGISLATION

# These say what sort of company or of contract it is, and not which.
_GENERIC = """inc incorporated llc llp lp ltd limited corp corporation co company plc gmbh ag sa bv nv pty com
    mutual non disclosure signed executed final latest current parent target buyer seller
    supplier customer client vendor tenant landlord counterparty standard new old main original previous project
    draft existing revised updated unsigned proposed attached wrong same whole entire"""
GENERIC = frozenset(_GENERIC.split()) | NOUNS | KIND_OF.keys()
# In lower case too, the word before one of these is likely a company's name.
_FORMS = """inc incorporated llc llp lp ltd corp corporation plc gmbh ag bv nv pty associates bancorp bancshares bank
    biosciences brothers enterprises group holding holdings industries laboratories partners pharmaceuticals
    technologies therapeutics university ventures"""
COMPANY_FORMS = frozenset(_FORMS.split())
# These go on a party's name, but may also end a description, as in "the green energy contract".
_TRADES = """capital chemicals energy engineering estates financial foods international labs logistics pharma solutions
    transport"""
COMPANY_ENDINGS = COMPANY_FORMS | frozenset(_TRADES.split())

_INDEFINITE = frozenset(("a", "an", "any", "each", "every", "no", "another", "such", "its", "their"))
_DEFINITE = frozenset(("the", "our", "my", "this", "that"))
_PLACING = frozenset(("in", "under", "of", "for", "per"))
_JOINING = frozenset(("and", "of", "the", "for", "de", "s"))
_TO_PARTIES = frozenset(("with", "between", "among", "amongst"))
_TO_OWNER = frozenset(("for", "of", "from", "by"))
_BRIDGE = frozenset(
    ("that", "which", "we", "i", "have", "has", "had", "signed", "made", "entered", "into", "by", "and")
)
_IN_A_TITLE = frozenset(("on", "of", "for"))
_OF_A_PARTY = frozenset(("nda", "mnda", "msa", "spa"))
_COMPLETE = frozenset(("agreement", "nda", "contract", "deal", "policy", "one"))
_LONGEST_LOWER_CASE = 5


@dataclass(frozen=True)
class DocumentReference:
    words: list[Word]
    noun: Word
    # Each party or other name, as the words that could be part of it.
    names: list[list[Word]]
    # It is all that stands before a dash or a colon, as in "Zix supply agreement: when does it end?".
    fills_its_part: bool = False

    @property
    def is_one_whole_name(self) -> bool:
        """Returns whether it gives a contract one name with a clear start, so that no word of it is the topic."""
        is_set_off = self.fills_its_part or any(word.key in _DEFINITE for word in self.words[:2])
        return is_set_off and self.is_to_a_contract and len(self.names) == 1

    @property
    def kinds(self) -> set[str]:
        """Returns the kinds that it calls the document, such as `nda`. A party called Acme Supply is not one."""
        before = self.words[: self.words.index(self.noun) + 1]
        owner = max((at for at, word in enumerate(before) if word.key == "s" or word.quoted), default=-1)
        return kinds_of([word.key for word in before[owner + 1 :][-4:]])

    @property
    def generic_words(self) -> list[Word]:
        """Returns "under the NDA" of "under the Bosch NDA"."""
        return [word for word in self.words[:2] if word.key in _PLACING | _DEFINITE] + [self.noun]

    def as_typed(self, question: str) -> str:
        first, last = self.words[self.words[0].key in _PLACING], self.words[-1]
        return question[first.start - first.quoted : last.end + last.quoted]

    @property
    def surely_a_name(self) -> list[Word]:
        """Returns the word before "NDA" and the like, however it is spelt."""
        beside = {word for word, after in pairwise(self.words) if after.key in _OF_A_PARTY}
        return [word for name in self.names for word in name if word in beside]

    @property
    def parties(self) -> list[Word]:
        """Returns the words that stand where a party does: after "with" or "between … and", or before "deal"."""
        beside = {after for word, after in pairwise(self.words) if word.key in _TO_PARTIES}
        beside |= {word for word, after in pairwise(self.words) if after.key == "deal"}
        if any(word.key == "between" for word in self.words):
            beside |= {after for word, after in pairwise(self.words) if word.key == "and"}
        return [word for name in self.names for word in name if word in beside]

    @property
    def has_a_bare_party(self) -> bool:
        """Returns True for "in our NDA with golden field", and False for "with job candidates".

        Without "in" or the like, the words may belong to a verb, as in "end the lease with written notice".
        """
        last = self.names[-1][-1].key
        return self.words[0].key in _PLACING and self.names[0][0] in self.parties and singular(last) == last

    @property
    def is_to_a_contract(self) -> bool:
        """Returns False for "my contract" too, which is seldom among a firm's documents."""
        return singular(self.noun.key) in _CONTRACT_NOUNS and all(word.key != "my" for word in self.words)

    @property
    def has_an_owner(self) -> bool:
        """Returns whether a name in it is a party's. In "the Christmas leave policy" it is only a subject."""
        owned = any(word.key in ("s", "privacy") for word in self.words) or self.noun.key in (
            "project",
            "memo",
        )
        return owned or self.is_to_a_contract

    @property
    def is_legislation(self) -> bool:
        return self.noun.key in _LEGISLATION


def find_references(question: str, words: Sequence[Word]) -> Iterator[DocumentReference]:
    taken = 0
    for at, word in enumerate(words):
        following = words[at + 1] if at + 1 < len(words) else None
        if (
            at >= taken
            and word.key == "project"
            and following
            and following.capital
            and following.has_content
        ):
            first, taken = at - (at > taken and words[at - 1].key in _PLACING), at + 2
            yield DocumentReference(list(words[first:taken]), word, [[following]])
        if at < taken or word.key not in NOUNS or word.quoted or _goes_on(question, words, at):
            continue
        first, last = _start(question, words, at, taken), _end(words, at)
        if first > 0 and words[first - 1].key in (_INDEFINITE if last == at else ("no",)):
            continue
        if word.key == "one" and following and following.has_content and following.part == word.part:
            continue
        for leading in (_DEFINITE, _PLACING):
            first -= first > taken and words[first - 1].key in leading and words[first - 1].part == word.part
        parties = next((n for n in range(at, last) if words[n].key in _TO_PARTIES), None)
        # Where parties follow, the words before them are a title, which people often get a little wrong.
        given = _names(question, words[first if parties is None else parties : last + 1])
        names = list(unique_everseen(given, lambda name: tuple(each.key for each in name)))
        if names or kinds_of([each.key for each in words[first : at + 1]]):
            taken = last + 1
            fills = words[first].opens_part and taken < len(words) and words[taken].opens_part
            yield DocumentReference(list(words[first:taken]), word, names, fills)


def _goes_on(question: str, words: Sequence[Word], at: int) -> bool:
    """Returns whether the title goes on past this noun, as it does past "License" in "License and Supply Agreement"."""
    if words[at].key in _COMPLETE:
        return any(
            word.key in NOUNS and word.key != "terms" and word.part == words[at].part
            for word in words[at + 1 : at + 2]
        )
    for count, word in enumerate(words[at + 1 : at + 12]):
        if word.part != words[at].part or word.key in _TO_PARTIES or word.quoted:
            return False
        if word.key in NOUNS:
            return word.key != "terms"
        in_title = word.capital or word.text.isdigit() or word.key in ("and", "to", "the")
        if not (in_title or (count in (1, 2) and words[at + 1].key == "and" and word.has_content)):
            return False
    return False


def _start(question: str, words: Sequence[Word], at: int, floor: int) -> int:
    first, plain = at, 0
    while first > floor and (word := words[first - 1]).part == words[at].part:
        before = words[first - 2] if first - 2 >= floor else None
        joins = word.key == "s" or (
            word.key in _JOINING
            and word.key != "the"
            and before is not None
            and ((before.capital and words[first].capital) or (word.key == "and" and words[at].key in PLURAL))
        )
        named = word.quoted or (word.capital and word.key not in _DEFINITE)
        joins = joins or (word.key == "of" and before is not None and before.has_content and plain > 0)
        if not (named or joins):
            # A word in lower case before a name, as in "terminate Acme's lease", is no part of it.
            after_name = words[first].quoted or (words[first].capital and words[first].key not in GENERIC)
            after_name = after_name and word.text.isalpha() and word.text.islower() and word.key != "com"
            plain += word.key not in GENERIC
            if (
                not word.has_content
                or after_name
                or plain > _LONGEST_LOWER_CASE
                or "," in question[word.end : words[first].start]
            ):
                break
        first -= 1
    return first


def _end(words: Sequence[Word], at: int) -> int:
    rest = [word for word in words[at + 1 :] if word.part == words[at].part]
    # A title may go on, as in "the Contract on Design of Leeds Station between".
    in_title = _IN_A_TITLE if any(word.key == "between" for word in rest) else ()
    ends = (word.key in _TO_PARTIES or not (_bridges(word) or word.key in in_title) for word in rest)
    lead = next(locate(ends), None)
    if lead is None or rest[lead].key not in _TO_PARTIES:
        if len(rest) < 2 or rest[0].key not in _TO_OWNER or not (rest[1].capital or rest[1].quoted):
            return at
        lead = 0
    last, capitals, plain = -1, False, 0
    for n, word in enumerate(rest[lead + 1 :], lead + 1):
        if word.key in _COMPLETE | {"lease"} and not word.quoted and word.key != "one" and last >= 0:
            # The next reference has begun, as in "the NDA with Bosch and the Zix deal".
            return at + 1 + max((m - 1 for m in range(lead + 2, n) if rest[m].key == "and"), default=last)
        if word.key in QUESTION_WORDS and not word.quoted and last >= 0 and not word.text.isupper():
            break
        if word.quoted or word.capital or word.text[0].isdigit():
            last, capitals = n, True
        elif word.key in GENERIC or len(word.key) == 1:
            last = n if last >= 0 and word.key != "a" else last
        elif word.key in _JOINING:
            plain, capitals = 0, capitals and word.key != "and"
        elif word.has_content and not capitals and (plain := plain + 1) <= _LONGEST_LOWER_CASE:
            last = n
        else:
            break
    return at + 1 + last


def _bridges(word: Word) -> bool:
    """Returns whether the word may stand between a title and its parties, as in "Agreement (2014), signed with"."""
    return word.key in _BRIDGE or word.capital or word.text[0].isdigit() or len(word.key) == 1


def _names(question: str, words: Sequence[Word]) -> Iterator[list[Word]]:
    name: list[Word] = []
    for word in words:
        apart = (
            word.key == "and"
            or word.key in _TO_OWNER - {"of"}
            or (bool(name) and "," in question[name[-1].end : word.start])
        )
        if apart and name and not word.quoted:
            yield name
            name = []
        if (
            word.has_content or (word.capital and word.key not in _JOINING | _DEFINITE and len(word.key) > 1)
        ) and word.key not in GENERIC:
            name.append(word)
    if name:
        yield name
