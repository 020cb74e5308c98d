"""Reads a review's questions from the command line and from a file."""

import re
from pathlib import Path
from typing import Annotated

import typer

from infra.settings import Settings
from privity.client import Json

Questions = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="QUESTION...", help="Start one with `yes/no:`, `date:`, `amount:` or `duration:` for a value."
    ),
]
File = Annotated[Path | None, typer.Option("--questions", exists=True, dir_okay=False, help="One a line.")]

_TYPED = re.compile(r"(?is)(yes[/_-]no|date|amount|duration|text):\s*(\S.*)")


def columns_of(questions: Questions, file: File, settings: Settings) -> list[Json]:
    from processors.parsing.plain import read_text_file

    listed = read_text_file(file, settings.encodings).splitlines() if file else []
    return [_column(line.strip()) for line in (*(questions or ()), *listed) if line.strip()]


def _column(line: str) -> Json:
    typed = _TYPED.fullmatch(line)
    return (
        {"question": typed[2], "type": re.sub("[/-]", "_", typed[1].lower())} if typed else {"question": line}
    )
