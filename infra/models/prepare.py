"""Turns a model's published files into what the loaders read, once for each cache."""

import shutil
from collections.abc import Callable
from pathlib import Path

from infra.disk import move_into_place
from infra.models.source import ModelSource
from infra.models.spec import ModelSpec, Role
from schemas.errors import PrivityError


def prepare(source: ModelSource, progress: Callable[[str], None]) -> None:
    """Downloads, builds and quantises the model, unless that is done. Many processes may call it at once."""
    target = source.prepared()
    if target.is_dir():
        return
    # Imported late, so that a prepared model costs its users none of these.
    from filelock import FileLock

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        progress(f"Preparing {source.name}")
        with FileLock(f"{target}.lock"):
            if not target.is_dir():
                _build(source, target, progress)
    except OSError as error:
        raise PrivityError(f"The model {source.name} was not prepared in {target.parent}: {error}") from error


def load_spec(source: ModelSource, role: Role = "embedder") -> ModelSpec:
    prepare(source, lambda _: None)
    spec = ModelSpec.read(source.prepared())
    if spec.role != role:
        raise PrivityError(
            f"The model {source.name} is set as the {role}, but works only as the {spec.role}."
        )
    return spec


def _build(source: ModelSource, target: Path, progress: Callable[[str], None]) -> None:
    from infra.models.conversion.convert import convert
    from infra.models.conversion.download import download

    downloaded, staged = Path(f"{target}.download"), Path(f"{target}.partial")
    folder, adapter = source.folder(), source.adapter()
    if adapter and not adapter.is_file():
        raise PrivityError(f"There is no folder {source.name}, and Privity has no adapter of that name.")
    if folder is None:
        folder = downloaded
        download(source.name.partition("+")[0], folder, progress)
    progress(f"Building and quantising {source.name}")
    shutil.rmtree(staged, ignore_errors=True)
    staged.mkdir()
    try:
        convert(source.name, folder, staged, adapter)
        move_into_place(staged, target)
    finally:
        shutil.rmtree(staged, ignore_errors=True)
        shutil.rmtree(downloaded, ignore_errors=True)
