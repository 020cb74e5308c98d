"""Reads a review's questions from the command line and from a file."""

from pathlib import Path
from typing import Annotated

import typer

from infra.settings import Settings
from privity.client.types import Column

Questions = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="QUESTION...", help="Start one with `yes/no:`, `date:`, `amount:` or `duration:` for a value."
    ),
]
File = Annotated[
    Path | None,
    typer.Option(
        "--questions", exists=True, dir_okay=False, help="One a line, or a column of a CSV or Excel file."
    ),
]


def columns_of(questions: Questions, file: File, settings: Settings) -> list[Column]:
    from privity.cli.reviews.question_files import column_of, read_questions

    listed = read_questions(file, settings.encodings) if file else []
    return [column_of(line.strip()) for line in (*(questions or ()), *listed) if line.strip()]
