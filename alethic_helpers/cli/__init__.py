"""The `alethic-helpers` command. A command's module is imported only when that command is called."""

from __future__ import annotations

import gc
import importlib
import io
import os
import sys

import click

from alethic_helpers import __version__
from alethic_helpers.cli.output import print_json, print_text
from alethic_helpers.errors import AlethicError

# Command name -> "module:function" in this package.
COMMANDS = {
    "parse-args": "parse:parse_args",
    "parse-verdict": "parse:parse_verdict",
    "start": "drive:start",
    "next": "drive:next_step",
    "resume": "drive:resume",
    "stop": "drive:stop",
    "status": "browse:status",
    "list": "browse:list_sessions",
    "export": "export:export",
    "check": "check:check",
    "replay": "replay:replay",
    "compare-math": "check:compare_math",
    "python": "script:python",
    "run": "headless:run",
    "batch": "headless:batch",
    "bench": "headless:bench",
    "demo": "headless:demo",
    "install": "setup:install",
    "uninstall": "setup:uninstall",
    "add": "setup:add",
    "doctor": "setup:doctor",
}
ALWAYS_JSON = {"parse-args", "parse-verdict", "start", "next", "resume", "stop"}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{module}"), name)
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="alethic-helpers")
def cli() -> None:
    """Parses, counts and keeps the records for the Alethic skills."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Pydantic would otherwise search every installed package for plugins, on every call.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # A plot loads NumPy, whose idle threads would spin for a tenth of a page's time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(500_000)  # imports and a replay make many objects, and almost no garbage
    code = run(sys.argv[1:])
    gc.freeze()  # or Python's last collection walks all that was imported: a sixth of the time of `next`
    sys.exit(code)


def run(arguments: list[str]) -> int:
    """Runs one command and returns its exit code. Every expected failure ends here, as exit code 2."""
    try:
        return int(cli.main(arguments, prog_name="alethic-helpers", standalone_mode=False) or 0)
    except click.Abort:
        return 130
    except click.ClickException as error:
        failure = AlethicError("usage", error.format_message())
    except OSError as error:
        failure = AlethicError.from_os_error(error)
    except AlethicError as error:
        failure = error
    if ALWAYS_JSON.intersection(arguments[:1]) or "--json" in arguments:
        print_json({"error": {"code": failure.code, "message": failure.message}})
    else:
        print_text(f"Error: {failure.message}", err=True)
    return 2
