"""How chunks and cards are analysed and stored in Elasticsearch. A change needs a new pipeline format."""

from dataclasses import fields
from typing import get_args

from infra.stores.elastic import Json
from schemas.filters import ListField, ScalarField
from schemas.index import CardWords

_FOLDING = ["cjk_width", "lowercase", "asciifolding", "cjk_bigram", "possessive"]
_ANALYZERS = {
    "words": [*_FOLDING, "stop", "stems"],
    "word_pairs": [*_FOLDING, "stems", "pairs"],
}

SETTINGS: Json = {
    # Lets a purge rewrite every segment that still holds a deleted chunk.
    "merge.policy.expunge_deletes_allowed": 0,
    # A clause that repeats a word is hardly more about it, so repeats count for less than usual.
    "similarity": {"default": {"type": "BM25", "k1": 0.6, "b": 0.75}},
    "analysis": {
        "filter": {
            "possessive": {"type": "stemmer", "language": "possessive_english"},
            "stems": {"type": "stemmer", "language": "english"},
            "pairs": {"type": "shingle", "output_unigrams": False},
            # A query may have 1,024 clauses in all, and each of its words makes one for each field.
            "first_words": {"type": "limit", "max_token_count": 200},
        },
        "analyzer": {
            name + suffix: {"tokenizer": "standard", "filter": filters + limit}
            for name, filters in _ANALYZERS.items()
            for suffix, limit in (("", []), ("_of_query", ["first_words"]))
        },
    },
}

_WHOLE_WORDS = {"type": "keyword", "doc_values": False, "ignore_above": 256}
_WORDS, _PAIRS = (
    {"type": "text", "analyzer": name, "search_analyzer": f"{name}_of_query"} for name in _ANALYZERS
)
_SHARED: Json = {
    # The numbers are only ever matched whole, which keywords do faster than longs.
    **{field: {"type": "keyword"} for field in (*get_args(ListField), *get_args(ScalarField))},
    "day": {"type": "integer"},
    "order": {"type": "keyword"},
    "label": {"type": "keyword"},
}

CHUNK_MAPPINGS: Json = {
    "dynamic": False,
    "properties": _SHARED
    | {
        "text": _WORDS | {"fields": {"pairs": _PAIRS}},
        "lead_in": {"properties": {"text": {"type": "text", "index": False, "copy_to": "text"}}},
        "headings": _WORDS,
        "defines": _WORDS,
        "numbers": _WHOLE_WORDS,
    },
}
CARD_MAPPINGS: Json = {
    "dynamic": False,
    "properties": _SHARED | {field.name: _WHOLE_WORDS for field in fields(CardWords)},
}
