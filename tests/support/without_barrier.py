"""Runs `privity` with the barrier taken out, to show that the consistency test can fail."""

from privity.cli.main import main
from processors.access.barrier import Barrier


async def straight_through(barrier, _tenants):
    return barrier.view.position - 1


if __name__ == "__main__":
    Barrier.cross = straight_through
    main()
