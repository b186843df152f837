import dataclasses

import click

from alethic_helpers.cli.output import print_json
from alethic_helpers.textfiles import MAX_OUTPUT, read_reply


@click.command("parse-args")
@click.option("--skill", default="alethic-derive", show_default=True, help="Whose flags to read.")
@click.argument("source", metavar="[FILE|-]", default="-")
def parse_args(skill: str, source: str) -> None:
    """Split the text after a slash command into a problem and its settings."""
    from alethic_helpers.arguments.skill_flags import parse_skill
    from alethic_helpers.driver.start import read_request

    print_json(read_request(parse_skill(skill), source).model_dump(mode="json"))


@click.command("parse-verdict")
@click.option(
    "--kind", type=click.Choice(["verifier", "review", "fidelity"]), default="verifier", show_default=True
)
@click.argument("source", metavar="[FILE|-]", default="-")
def parse_verdict(kind: str, source: str) -> None:
    """Read a verifier's, a reviewer's or a fidelity report."""
    text = read_reply(source, MAX_OUTPUT, "The report")
    if kind == "verifier":
        from alethic_helpers.replies import verdicts

        print_json(dataclasses.asdict(verdicts.parse_verdict(text)))
    else:
        from alethic_helpers.replies.reviews import parse_fidelity, parse_review

        print_json(dataclasses.asdict(parse_review(text) if kind == "review" else parse_fidelity(text)))
