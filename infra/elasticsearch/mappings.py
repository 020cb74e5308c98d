"""Says how chunks and cards are stored in Elasticsearch. A change needs a new index format."""

from dataclasses import fields
from typing import get_args

from infra.elasticsearch.analyzer import STOP_TERMS
from infra.elasticsearch.client import Json
from infra.elasticsearch.entries import ENTRY_MAPPINGS
from schemas.model.conditions import ListField, ScalarField
from schemas.model.index import CardWords

SETTINGS: Json = {
    # The default is 100.
    "max_docvalue_fields_search": len(ENTRY_MAPPINGS),
    # The text comes already analysed. These few parts are in every build of Elasticsearch and OpenSearch.
    "analysis": {
        "filter": {
            "stop_terms": {"type": "stop", "stopwords": list(STOP_TERMS.values())},
            "pairs": {"type": "shingle", "output_unigrams": False},
        },
        "analyzer": {
            "terms": {"tokenizer": "standard", "filter": ["stop_terms"]},
            "term_pairs": {"tokenizer": "standard", "filter": ["pairs"]},
        },
    },
}

_WHOLE_WORDS = {"type": "keyword", "doc_values": False, "ignore_above": 256}
_TERMS: Json = {"type": "text", "analyzer": "terms"}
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
        "text_terms": _TERMS | {"fields": {"pairs": {"type": "text", "analyzer": "term_pairs"}}},
        "heading_terms": _TERMS,
        "defined_terms": _TERMS,
        "numbers": _WHOLE_WORDS,
    },
}
CARD_MAPPINGS: Json = {
    "dynamic": False,
    "properties": _SHARED | {field.name: _WHOLE_WORDS for field in fields(CardWords)} | ENTRY_MAPPINGS,
}
