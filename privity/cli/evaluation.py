"""Defines `privity eval`, which measures quality."""

import asyncio
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from infra.settings import load_settings
from privity.cli.options import As, JsonOption, TenantOption, checked, settings_with_logs
from privity.client import connect
from privity.terminal.output import progress, show, table, warn

commands = typer.Typer(rich_help_panel="Questions")


@commands.command("eval")
def evaluate(
    questions: Annotated[
        Path | None,
        typer.Argument(
            exists=True, dir_okay=False, help="Labelled questions. Without them, prints a sample to review."
        ),
    ] = None,
    user: As = None,
    prefix: Annotated[str, typer.Option(help="What the documents' ids have before the labels' names.")] = "",
    sample: Annotated[
        int | None, typer.Option(min=1, help="At most this many of each subset; 100 to review.")
    ] = None,
    seed: int = 0,
    k: Annotated[int, typer.Option("-k", "--k", min=1, max=100)] = 10,
    budget: Annotated[int, typer.Option(min=1, help="The characters that a reader will read.")] = 4000,
    search: Annotated[bool, typer.Option(help="Measure search.")] = True,
    ask: Annotated[bool, typer.Option(help="Measure answers.")] = True,
    alpha: Annotated[float | None, typer.Option(min=0, max=1, help="For the searches.")] = None,
    rerank: Annotated[bool, typer.Option(help="For the searches.")] = True,
    interpret: Annotated[bool, typer.Option(help="For the searches.")] = True,
    start: Annotated[
        str | None, typer.Option("--from", help="Review only questions since this time.")
    ] = None,
    tenant: TenantOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure quality on labelled questions, or sample the query log for people to review."""
    from privity.evaluation import estates, families, labels, scoring

    settings = load_settings()
    if questions is None:
        _review(user, sample or 100, seed, start, tenant, as_json)
        return
    if estates.is_estate(questions, settings.encodings):
        asked = estates.read_estate(questions, settings.encodings)
        asked = labels.sampled(asked, sample, seed) if sample else asked
        with connect(settings, tenant, user=user) as client, progress("Asking", len(asked)) as advance:
            report = estates.evaluate_estate(client, asked, prefix, advance)
            if (relations := questions.with_name("relations.jsonl")).exists():
                report["links"] = families.evaluate_links(client, relations, prefix, settings.encodings)
        lines = [*table(("kind", "questions", *estates.MEASURES), list(estates.rows(report)))]
        if "links" in report:
            lines.append(
                "Links: {labelled} labelled, {found} found, and {right} of those right.".format(
                    **report["links"]
                )
            )
        show(as_json, report, lines)
        return
    labelled = labels.read_labels(questions, prefix, settings.encodings)
    labelled = labels.sampled(labelled, sample, seed) if sample else labelled
    trial = scoring.EvaluationOptions(
        k, budget, search, ask, {"alpha": alpha, "rerank": rerank, "interpret": interpret}
    )
    with connect(settings, tenant, user=user) as client, progress("Asking", len(labelled)) as advance:
        report = scoring.evaluate(client, labelled, trial, advance)
    if report["mean"].get(f"recall@{k}") == 0:
        warn("No labelled document was ever found. Check --prefix, and that the asker (--as) may read them.")
    columns = report["subsets"] | ({"mean": report["mean"]} if len(report["subsets"]) > 1 else {})
    rows = [
        (name, *(f"{each[name]:.3f}" if name in each else "" for each in columns.values()))
        for name in report["mean"]
    ]
    show(as_json, report, table(("measure", *columns), rows))


def _review(
    user: str | None, size: int, seed: int, start: str | None, tenant: str | None, as_json: bool
) -> None:
    from privity.evaluation import review_sample, scoring
    from privity.operations.audit import audit
    from processors.audit.csv_export import as_csv, cell_text
    from processors.audit.findings import Disclosures
    from processors.audit.questions import DisclosuresQuestion

    settings, question = (
        settings_with_logs("command", "critical"),
        checked(DisclosuresQuestion, questions=True, **{"from": start}),
    )
    found = Disclosures.model_validate(asyncio.run(audit(settings, tenant, "disclosures", question)))
    chosen = review_sample.stratified(found.disclosures, size, seed)
    with connect(settings, tenant, user=user) as client:
        rows = list(review_sample.rows(chosen, scoring.DocumentTexts(client)))
    warn(
        ", ".join(f"{count} {name}" for name, count in Counter(row[0] for row in rows).items())
        or "Nobody has asked yet."
    )
    if as_json:
        show(True, [dict(zip(review_sample.COLUMNS, map(cell_text, row), strict=True)) for row in rows], [])
    else:
        sys.stdout.buffer.write(as_csv(review_sample.COLUMNS, rows))
