"""Names the pipeline's stages."""

from typing import Literal

StageName = Literal["chunker", "embedder", "access", "indexer"]
