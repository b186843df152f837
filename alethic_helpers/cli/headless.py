import dataclasses
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from alethic_helpers.cli.output import print_json
from alethic_helpers.errors import AlethicError

if TYPE_CHECKING:
    from alethic_helpers.hosts.headless.runner import Limits, Paused
    from alethic_helpers.hosts.headless.watcher import Watcher
    from alethic_helpers.models.base import Skill
    from alethic_helpers.models.step import Step

F = TypeVar("F", bound=Callable[..., Any])

allow_python = click.option(
    "--allow-python", is_flag=True, help="Run the roles' scripts even where they cannot be confined."
)
out_folder = click.Path(file_okay=False, path_type=Path)


def limit_options(jobs: int) -> Callable[[F], F]:
    options = [
        click.option(
            "--max-cost", type=float, metavar="USD", help="Pause once this command has spent so much."
        ),
        click.option("--jobs", default=jobs, show_default=True, help="The most model calls in flight."),
        click.option(
            "--retries", default=5, show_default=True, help="Tries after a rate limit or an outage."
        ),
        allow_python,
    ]

    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


class PassThrough(click.Command):
    """Leaves the skill's own flags among the words."""

    ignore_unknown_options = True

    def get_help_option_names(self, ctx: click.Context) -> list[str]:
        return ["--help"]  # with `-h` known, click would find it inside `-i hbar`

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, ["--help"] if args[-1:] == ["-h"] else args)


@click.command(cls=PassThrough)
@click.argument("words", nargs=-1, metavar="SKILL [--] TEXT...")
@click.option("--resume", is_flag=True, help="Go on with a session: name it in place of SKILL and TEXT.")
@limit_options(jobs=32)
@click.option("--json", "as_json", is_flag=True, help="Print the last step.")
def run(words: tuple[str, ...], resume: bool, as_json: bool, **options: Any) -> int:
    """Run a whole session, with no chat. TEXT is what would follow the slash command; - reads it in."""
    from alethic_helpers.arguments.shell_words import typed_text
    from alethic_helpers.arguments.skill_flags import FLAGS, parse_skill
    from alethic_helpers.driver import record
    from alethic_helpers.driver.start import read_request, start
    from alethic_helpers.hosts.headless.runner import Paused
    from alethic_helpers.hosts.headless.single import finish
    from alethic_helpers.hosts.headless.tasks import request_of
    from alethic_helpers.sessions.store import find

    if not words and not resume:
        raise click.UsageError(f"Name a skill ({', '.join(FLAGS)}) and a problem, or use --resume.")
    limits = _limits(options)
    if resume:
        names = [word for word in words if word not in FLAGS]
        if len(names) > 1:
            raise click.UsageError("--resume takes one session and no text: it keeps its problem and flags.")
        step = record.resume(find(names[0] if names else None))
    else:
        skill, text = parse_skill(words[0]), typed_text(words[1:])
        step = start(skill, read_request(skill, "-") if text == "-" else request_of(skill, text))
    try:
        with _display() as display:
            step = finish(step, limits, display)
    except Paused as pause:
        return _report_pause(pause, as_json, pause.step.model_dump(mode="json") if pause.step else {})
    _print_result(step, as_json)
    return 0


@click.command(cls=PassThrough)
@click.argument("words", nargs=-1, required=True, metavar="SKILL FILE|FOLDER [FLAGS]...")
@click.option("--column", metavar="HEADER", help="The column that holds the problems.")
@click.option("--out", type=out_folder, help="The folder for the table.  [default: FILE's name + -results]")
@limit_options(jobs=4)
@click.option("--json", "as_json", is_flag=True, help="Print the counts, and the paths of the table.")
def batch(words: tuple[str, ...], column: str | None, out: Path | None, as_json: bool, **options: Any) -> int:
    """Run each problem of a CSV, Excel, JSONL or Markdown file, with the skill's FLAGS.

    For alethic-check, a FOLDER gives a row for each file in it.

    Run again, it skips what is finished. Exits 1 if a row could not be run.
    """
    limits = _limits(options)

    from alethic_helpers.arguments.skill_flags import parse_skill
    from alethic_helpers.datasets.hand_ins import read_folder
    from alethic_helpers.datasets.problem_sets import read_problems, read_works
    from alethic_helpers.hosts.headless.batch import PAGE, TABLE, UNFINISHED, Batch
    from alethic_helpers.hosts.headless.runner import Runner
    from alethic_helpers.reports.batch_table import tally

    skill = parse_skill(words[0])
    file, flags = _file_and_flags(skill, words[1:])
    is_class = skill == "alethic-check" and file.is_dir()
    title = file.resolve().name if is_class else file.name
    folder = _folder(out or Path(f"{title if is_class else file.stem}-results"), file, TABLE, PAGE)
    if is_class:
        problems, notes = read_folder(file, _folder(folder, file, os.curdir))
    else:
        problems, notes = (read_works if skill == "alethic-check" else read_problems)(file, column)
    with _display(len(problems)) as display:
        for note in notes:
            display.warn(note)
        runner = Runner(limits, display)
        summary = Batch(skill, problems, flags, runner).run(folder, title)
    if not as_json:
        click.echo(
            f"{tally(summary.statuses, summary.cost_usd)}\nTable: {summary.table}\nPage: {summary.page}"
        )
    if any(status in summary.statuses for status in UNFINISHED):
        return _report_pause(runner.pause("The same command goes on."), as_json, dataclasses.asdict(summary))
    if as_json:
        print_json(dataclasses.asdict(summary))
    return int("error" in summary.statuses)


@click.command(cls=PassThrough)
@click.argument("words", nargs=-1, required=True, metavar="FILE [FLAGS]...")
@click.option("--out", type=out_folder, help="The folder for the scores.  [default: FILE's name + -bench]")
@limit_options(jobs=4)
@click.option("--json", "as_json", is_flag=True, help="Print the figures, and each proof's score.")
def bench(words: tuple[str, ...], out: Path | None, as_json: bool, **options: Any) -> int:
    """Measure the reviewers on graded proofs, with math-proof's FLAGS, such as --model and --confirm.

    Run again, it skips what is finished. Exits 1 if a row was left out.
    """
    limits = _limits(options)

    from alethic_helpers.datasets.graded_proofs import read_graded_proofs
    from alethic_helpers.hosts.headless.bench import SCORES, bench
    from alethic_helpers.hosts.headless.runner import Paused, Runner
    from alethic_helpers.reports.accuracy import accuracy_text

    file, flags = _file_and_flags("math-proof", words)
    folder = _folder(out or Path(f"{file.stem}-bench"), file, SCORES)
    proofs, errors = read_graded_proofs(file)
    try:
        with _display(len(proofs)) as display:
            for error in errors:
                display.warn(f"Left out: {error}")
            result = bench(proofs, flags, Runner(limits, display), folder)
    except Paused as pause:
        return _report_pause(pause, as_json, {})
    left_out = len(errors) + len(proofs) - len(result.scores)
    if as_json:
        print_json({**dataclasses.asdict(result), "left_out": left_out})
    else:
        click.echo(accuracy_text(result) + (f"\nRows left out: {left_out}." if left_out else ""))
        click.echo(f"Each proof: {(folder / SCORES).absolute()}")
    return int(left_out > 0)


@click.command()
@allow_python
@click.option("--json", "as_json", is_flag=True, help="Print the last step.")
def demo(allow_python: bool, as_json: bool) -> None:
    """Replay a recorded derivation through the real loop and checker. Needs no account."""
    from alethic_helpers.hosts.headless.demo import RECORDING, replay

    _print_result(
        replay(RECORDING, lambda line: click.echo(line, err=True), allow_python=allow_python), as_json
    )


def _limits(options: dict[str, Any]) -> "Limits":
    """Also adds the part `run`, so it comes before any import that needs that."""
    from alethic_helpers.hosts.headless.runner import Limits, require_extra

    limits = Limits(**options)
    require_extra()
    return limits


@contextmanager
def _display(problems: int | None = None) -> Iterator["Watcher"]:
    """While it shows, a request to terminate pauses the work as Ctrl-C does."""
    from alethic_helpers.hosts.headless.display import Display

    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with Display(problems) as display:
            yield display
    finally:
        signal.signal(signal.SIGTERM, before)


def _file_and_flags(skill: "Skill", words: tuple[str, ...]) -> tuple[Path, str]:
    from alethic_helpers.arguments.shell_words import typed_text
    from alethic_helpers.hosts.headless.tasks import check_flags

    if not words:
        raise click.UsageError("Name the file after the skill.")
    file, *rest = words if not words[0].startswith("-") else (words[-1], *words[:-1])
    flags = typed_text(rest)
    check_flags(skill, flags)
    return Path(file), flags


def _folder(folder: Path, source: Path, *names: str) -> Path:
    if any((folder / name).resolve() == source.resolve() for name in names):
        raise AlethicError("same_file", f"{source} would be overwritten. Name another folder with --out.")
    return folder


def _print_result(step: "Step", as_json: bool) -> None:
    from alethic_helpers.hosts.headless.costs import spent_on

    assert step.result
    if as_json:
        return print_json(step.model_dump(mode="json"))
    click.echo(f"\n{step.result.text}\n")
    if (spent := spent_on(Path(step.session))).tokens:
        click.echo(f"Cost: ${spent.cost_usd:.2f} ({spent.tokens:,} tokens)")
    if page := step.result.page or step.result.output:
        click.echo(f"Open {page}")
    return None


def _report_pause(pause: "Paused", as_json: bool, fields: dict[str, Any]) -> int:
    if as_json:
        print_json({**fields, "error": {"code": pause.code, "message": pause.message}})
    else:
        click.echo(pause.message if pause.code == "interrupted" else f"Error: {pause.message}", err=True)
    return 130 if pause.code == "interrupted" else 2
