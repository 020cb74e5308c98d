"""Installs a conda-forge package into ./prefix: `python -m infra.local.servers.conda PLACE SPEC [DEPENDENCY...]`.

PLACE is where the prefix will be moved, which some programs have written into them. The dependency `*` is all.
As a process of its own, its output lands in a log, and the caller's event loop is no obstacle.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(place: str, spec: str, dependencies: list[str]) -> None:
    here = Path.cwd()
    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=here / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    wanted = {spec.split()[0], *dependencies}
    await rattler.install(
        [record for record in records if {record.name.normalized, "*"} & wanted],
        here / "prefix",
        alternative_target_prefix=place,
        cache_dir=here / "packages",
        execute_link_scripts=False,
        show_progress=False,
    )


if __name__ == "__main__":
    try:
        asyncio.run(install(sys.argv[1], sys.argv[2], sys.argv[3:]))
    except Exception as error:
        print(f"{type(error).__name__}: {error}", flush=True)
        os._exit(1)
    # Rattler's threads outlive the event loop, and must not meet an interpreter that is shutting down.
    os._exit(0)
