from __future__ import annotations

from collections import Counter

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
        raise AlethicError(
            "bad_certificates", f"The certificate file is cut off, or is not UTF-8. {advice}"
        ) from None
    counts: Counter[str] = Counter()
    listed = []
    for result in certificates.replay(certificates.read_certificates(text)):
        status = "rejected" if result.fault else "confirmed" if result.has_proof else "no proof"
        counts[status] += 1
        # One line each, so that no name can pose as a line of ours.
        lines = (
            [line.replace("\n", " ") for line in statement_lines(result.statement)]
            if result.statement and not result.fault
            else []
        )
        if as_json:
            listed.append(
                {"label": result.label, "status": status, "detail": result.fault, "statement": lines}
            )
        elif result.has_proof:
            head = f"{result.label} REJECTED: {result.fault}" if result.fault else f"{result.label} confirmed"
            print_text("\n    ".join([" ".join(head.split()), *lines]) + "\n")
    if as_json:
        print_json({"statements": listed})
    else:
        print_text(
            f"{counts['confirmed']} confirmed, {counts['rejected']} rejected, {counts['no proof']} with no proof."
        )
    return int(counts["rejected"] > 0)
