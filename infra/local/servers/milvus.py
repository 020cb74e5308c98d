"""Sets up Milvus Lite's server binary, which comes inside the milvus-lite wheel."""

import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from infra.local.home import Home
from infra.local.servers.downloads import Downloads
from infra.local.supervision.plan import Part
from schemas.errors import PrivityError


def install(_: Downloads) -> Path:
    # Found without importing it, which would need pkg_resources.
    spec = find_spec("milvus_lite")
    if spec is None or spec.origin is None or not (Path(spec.origin).parent / "lib" / "milvus").exists():
        raise PrivityError(
            "Milvus Lite's server is missing. Install milvus-lite==2.5.1, or set PRIVITY_MILVUS."
        )
    return Path(spec.origin).parent / "lib"


def prepare(home: Home, downloads: Downloads, _: Callable[[str], int]) -> Part:
    libraries, folder = install(downloads), home.server("vectors")
    folder.mkdir(exist_ok=True)
    # It has no authentication, so it listens where only the home's owner can reach.
    address = f"unix:{os.path.relpath(home.milvus_socket, folder)}"
    return Part(
        "vectors",
        [str(libraries / "milvus"), "milvus.db", address, "ERROR"],
        # It aborts when HOME is unset.
        {"LD_LIBRARY_PATH": str(libraries), "HOME": str(folder)},
        probe="socket",
        url=str(home.milvus_socket),
        server=True,
        folder=str(folder),
    )
