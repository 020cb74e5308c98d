"""Runs the command line as `python -m privity`."""

from privity.cli.main import main

if __name__ == "__main__":
    main()
