"""Takes the parser's limits from the settings."""

from pathlib import Path

from infra.settings import Settings
from processors.parsing.limits import Limits


def parse_limits(settings: Settings) -> Limits:
    folder = Path(settings.blobs) if settings.blobs and "://" not in settings.blobs else None
    secrets = tuple(path.absolute() for path in (settings.home, settings.config, folder) if path)
    return Limits(
        settings.parse_seconds, settings.parse_megabytes * 2**20, settings.encodings, secrets=secrets
    )
