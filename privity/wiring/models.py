"""Loads each generation's embedder once, and never another model in its place."""

import threading
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from infra.models.prepare import load_spec
from infra.models.remote import ModelService, RemoteEmbedder
from infra.models.source import ModelSource
from infra.models.window import ModelWindow, load_window
from infra.settings import Settings
from privity.wiring.connections import secret_value
from processors.text.terms import tagger
from processors.text.terms.linear import LinearModel
from schemas.errors import UnavailableError
from schemas.model.catalog import Generation

if TYPE_CHECKING:
    from infra.models.embedder import Embedder


class Models:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._loading = settings, threading.Lock()
        self.window_of = lru_cache(2)(self._window)
        self._embedders = lru_cache(2)(self._embedder)

    def embedder_of(self, generation: Generation) -> "Embedder":
        with self._loading:
            return self._embedders(generation)

    def for_queries(self, generation: Generation) -> "Embedder | RemoteEmbedder":
        if service := self.service:
            return RemoteEmbedder(service, generation.model_identity, self.window_of(generation))
        return self.embedder_of(generation)

    @cached_property
    def tagger(self) -> LinearModel:
        return LinearModel.load(self._settings.tagger or tagger.SHIPPED)

    @cached_property
    def service(self) -> ModelService | None:
        settings = self._settings
        key = secret_value(settings.models_key)
        return (
            ModelService(settings.models_url, key, settings.rerank_timeout) if settings.models_url else None
        )

    def _window(self, generation: Generation) -> ModelWindow:
        return load_window(self._source(generation))

    def _embedder(self, generation: Generation) -> "Embedder":
        # Imported late, as the chunker needs only the window.
        from infra.models.embedder import Embedder

        return Embedder(self._source(generation), self._settings.device)

    def _source(self, generation: Generation) -> ModelSource:
        source = ModelSource(generation.model, self._settings.cache)
        if load_spec(source).identity != generation.model_identity:
            # Not the event's fault, so a stage waits and condemns nothing.
            raise UnavailableError(
                f"{generation.model} is no longer the model that the index was built with. "
                "Put the old one back, or run `privity rebuild`."
            )
        return source
