"""Downloads the files of a model that Privity needs, and no others."""

from collections.abc import Callable
from pathlib import Path

import httpx
from huggingface_hub import HfApi, hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils.tqdm import tqdm

from infra.models.conversion.checkpoint import Checkpoint
from infra.models.source import BASE_EMBEDDER
from schemas.errors import PrivityError, UnavailableError

_SETTINGS = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "1_Pooling/config.json",
    "README.md",
)


class _NoBar(tqdm):
    """Shows nothing, since the caller owns the terminal and hears of progress through its callback."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        super().__init__(disable=True)  # type: ignore[no-untyped-call]


def download(name: str, folder: Path, progress: Callable[[str], None]) -> None:
    try:
        _download(name, folder, progress)
    except HFValidationError as error:
        raise PrivityError(
            f"The model '{name}' is neither a folder nor a hub id such as {BASE_EMBEDDER}."
        ) from error
    except (httpx.HTTPError, OSError) as error:
        if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            raise PrivityError(
                f"There is no folder {name}, and the model hub has no such model that you may read. "
                "Check the name, or set HF_TOKEN for a private model."
            ) from error
        raise UnavailableError(
            f"The model {name} could not be downloaded ({error}). Check the network, set HF_ENDPOINT to "
            "a mirror, or name a folder that holds the model."
        ) from error


def _download(name: str, folder: Path, progress: Callable[[str], None]) -> None:
    model = HfApi().model_info(name, timeout=30)
    listed = {file.rfilename for file in model.siblings or ()}

    def fetch(*files: str) -> None:
        for file in files:
            if file in listed:
                hf_hub_download(name, file, revision=model.sha, local_dir=folder, tqdm_class=_NoBar)

    # The settings come first, so that an unsupported architecture is refused before its weights arrive.
    fetch(*_SETTINGS)
    weights = Checkpoint(name, folder).choose_weights(listed.__contains__)
    progress(f"Downloading the weights of {name}")
    fetch(weights, f"{weights}_data", f"{weights}.data")
