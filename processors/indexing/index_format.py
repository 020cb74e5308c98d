"""States how the indexes are made, and numbers each way of making them."""

# Raise this when the indexes' layout, their content, the tagger or the default embedder changes.
# `privity up` then rebuilds them.
INDEX_FORMAT = 6
# Raise this too when parsing or chunking changes. The rebuild then reads every file again.
TEXT_FORMAT = 4
# A clause that repeats a word is hardly more about it, so repeats count for less than usual.
BM25 = {"k1": 0.6, "b": 0.75}
