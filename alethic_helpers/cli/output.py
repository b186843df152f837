"""How commands print. A control character in a user's text must not reach the terminal."""

import json
import re

import click

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def _escaped(text: str) -> str:
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def print_json(value: object) -> None:
    click.echo(_escaped(json.dumps(value, ensure_ascii=False, indent=1)))


def print_text(text: str, err: bool = False) -> None:
    click.echo(_escaped(text), err=err)
