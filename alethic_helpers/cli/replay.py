from __future__ import annotations

import click

from alethic_helpers.checker import certificates
from alethic_helpers.checker.latex import statement_lines
from alethic_helpers.cli.check import names_a_file
from alethic_helpers.cli.output import print_json, print_text
from alethic_helpers.errors import AlethicError
from alethic_helpers.textfiles import read_bytes


@click.command("replay")
@click.argument("source", metavar="FILE|SESSION")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def replay(source: str, as_json: bool) -> int:
    """Run the kernel alone on a file of certificates, or on a session's. Exits 1 if a proof does not hold."""
    if not names_a_file(source):
        from alethic_helpers.driver.audit import certificates_of, named_session

        source = str(certificates_of(named_session(source)))
    try:
        text = read_bytes(source, certificates.MAX_BYTES, "The certificate file").decode("utf-8-sig")
    except UnicodeDecodeError:
        advice = "Write it again with `check --certificates`."
        raise AlethicError("bad_certificates", f"The certificate file is cut off, or is not UTF-8. {advice}") from None
    results = list(certificates.replay(certificates.read_certificates(text)))
    if as_json:
        print_json({"statements": [_as_json(result) for result in results]})
    else:
        print_text(_as_text(results))
    return int(any(result.fault for result in results))


def _status(result: certificates.Replayed) -> str:
    return "rejected" if result.fault else "confirmed" if result.has_proof else "no proof"


def _lines(result: certificates.Replayed) -> list[str]:
    return statement_lines(result.statement) if result.statement else []


def _as_json(result: certificates.Replayed) -> dict[str, object]:
    return {"label": result.label, "status": _status(result), "detail": result.fault, "statement": _lines(result)}


def _as_text(results: list[certificates.Replayed]) -> str:
    lines = []
    for result in (result for result in results if result.has_proof):
        verdict = f"REJECTED: {result.fault}" if result.fault else "confirmed"
        # One line each, so that no name can pose as a line of ours.
        lines += [" ".join(f"{result.label} {verdict}".split())]
        lines += [*(f"    {line}".replace("\n", " ") for line in _lines(result)), ""]
    statuses = [_status(result) for result in results]
    counts = (f"{statuses.count(status)} {words}" for status, words in _COUNTED.items())
    return "\n".join([*lines, f"{len(results)} statement{'s' * (len(results) != 1)}: {', '.join(counts)}."])


_COUNTED = {"confirmed": "confirmed", "rejected": "rejected", "no proof": "with no proof"}
