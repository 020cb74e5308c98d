"""Calls the query embedder and the reranker, when they run as a service of their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import httpx
import numpy as np
from numpy.typing import NDArray

from infra.models.window import ModelWindow
from schemas.errors import UnavailableError


class ModelService:
    """Calls the service, from any thread."""

    def __init__(self, url: str, key: str | None, timeout: float) -> None:
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        # Passages must not pass through a proxy that the environment happens to name.
        self._http = httpx.Client(base_url=url, headers=headers, timeout=timeout, trust_env=False)

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        return list(self.call("/rerank", query=query, texts=list(texts)))

    def call(self, path: str, **body: object) -> Any:
        try:
            return self._http.post(path, json=body).raise_for_status().json()
        except httpx.HTTPError as error:
            raise UnavailableError(f"The model service failed: {error}") from None


@dataclass(frozen=True)
class RemoteEmbedder:
    service: ModelService
    # The service refuses to embed with any other model.
    identity: str
    window: ModelWindow

    def embed_query(self, text: str) -> NDArray[np.float32]:
        return np.array(self.service.call("/embed", text=text, identity=self.identity), np.float32)

    def knows(self, word: str) -> bool:
        return self.window.count([word]) == [1]
