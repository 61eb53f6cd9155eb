"""The commands that go through every scene of a source."""

import csv
import sys
from collections import Counter
from contextlib import closing
from typing import Any

import click

import scenelogic
from scenelogic.cli.group import cli
from scenelogic.cli.options import (
    BAD_INPUT,
    NO_ANSWER,
    PATH,
    engine_options,
    graph_option,
    images_option,
    json_option,
    note,
    run_options,
)

VIOLATED = 1
_CAUSES_NAMED = {"undecided": 3}
# A spreadsheet would take a cell that starts so for a formula.
_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n")

html_option = click.option("--html", type=PATH, metavar="FILE", help="Write a gallery with the objects marked.")


def line(*cells: object) -> None:
    """Cells between tabs. None of them can start another cell or line."""
    texts = (str(cell).replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r") for cell in cells)
    print("\t".join(texts), flush=True)


class Causes:
    """Names on stderr the first scenes that were not decided, and at the end how the run went."""

    def __init__(self) -> None:
        self.seen: set[tuple[str, str]] = set()
        self.named: Counter[str] = Counter()

    def add(self, image: str, outcome: str, explanation: str) -> None:
        if self.named[outcome] < _CAUSES_NAMED.get(outcome, 20) and (outcome, explanation) not in self.seen:
            self.seen.add((outcome, explanation))
            self.named[outcome] += 1
            note(f"{image}: {outcome.replace('_', ' ')}: {explanation}")

    def finish(self, counts: Counter[str], rest: str) -> None:
        from scenelogic.collection.api import summary

        note(summary(counts) + f" {rest}" * any(counts[outcome] > named for outcome, named in self.named.items()))


@cli.command()
@click.argument("source", type=PATH)
@click.argument("description", required=False)
@graph_option
@images_option
@engine_options
@run_options
@html_option
@click.option("--undecided", is_flag=True, help="Print the scenes that could not be decided, in place of the matches.")
@json_option
def find(as_json: bool, undecided: bool, **arguments: Any) -> None:
    """Print the scenes of SOURCE that fit a description or a yes-or-no question, one on each line.

    Scenes that could not be decided are counted on stderr. The exit status is 0 if a scene was printed, else 1, and 2
    for bad input.
    """
    causes, wanted = Causes(), ("undecided", "error") if undecided else ("match",)
    with closing(scenelogic.find(**arguments, progress=True)) as findings:
        note(f"Read as: {findings.reading}")
        for finding in findings:
            if finding.outcome in wanted:
                line(finding.to_json() if as_json else finding.image)
            elif finding.outcome in ("undecided", "error"):
                causes.add(finding.image, finding.outcome, finding.explanation)
    counts = findings.counts
    causes.finish(counts, "--undecided lists those that were not decided.")
    sys.exit(BAD_INPUT if counts["error"] == findings.scenes else 0 if any(map(counts.get, wanted)) else NO_ANSWER)


@cli.command()
@click.argument("source", type=PATH)
@images_option
@engine_options
@run_options
@click.option("--report", type=PATH, metavar="FILE", help="Record each image's outcome, with hashes of the setup.")
@html_option
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each image that is not clean.")
def check(as_json: bool, **arguments: Any) -> None:
    """Print each violation(Message,Object) that --rules derive on SOURCE: image, message, object and box.

    The exit status is 2 if any image was undecided, unreadable or timed out, else 1 if there are violations, else 0.
    """
    causes = Causes()
    with closing(scenelogic.check(**arguments, progress=True)) as verdicts:
        for verdict in verdicts:
            if as_json and verdict.outcome != "clean":
                line(verdict.to_json())
            for found in () if as_json else verdict.violations:
                subject = "scene" if found.id is None else f"{found.name} #{found.id}"
                line(verdict.image, found.message, subject, *([" ".join(map(str, found.box))] if found.box else []))
            if verdict.explanation:
                causes.add(verdict.image, verdict.outcome, verdict.explanation)
    counts = verdicts.counts
    causes.finish(counts, "--json or --report lists them all.")
    sys.exit(BAD_INPUT if counts.keys() - {"clean", "violation"} else VIOLATED if counts["violation"] else 0)


def ask_all(as_csv: bool, **arguments: Any) -> None:
    table = csv.writer(sys.stdout, lineterminator="\n")
    with closing(scenelogic.ask_all(**arguments, progress=True)) as answers:
        if answers.reading:
            note(f"Read as: {answers.reading}")
        if as_csv:
            table.writerow(["scene", "image", "status", "answer", "explanation"])
        for answer in answers:
            result = answer.result
            if as_csv:
                cells = (answer.scene, answer.image, result.status, result.answer or "", result.explanation)
                table.writerow(map(_as_text, cells))
                sys.stdout.flush()
            else:
                line(answer.to_json())
    counts = answers.counts
    Causes().finish(counts, "")
    sys.exit(
        BAD_INPUT if counts["error"] == answers.scenes else 0 if counts["answered"] + counts["guessed"] else NO_ANSWER
    )


def _as_text(cell: str) -> str:
    is_formula = cell.startswith(_FORMULA) or cell.lstrip().startswith(_FORMULA)
    return f"'{cell}" if is_formula and not cell.removeprefix("-").isdecimal() else cell
