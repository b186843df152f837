import click

from alethic_helpers.cli.output import print_json
from alethic_helpers.driver import record
from alethic_helpers.sessions.store import find


@click.command()
@click.argument("skill")
@click.argument("source", metavar="[FILE|-]", default="-")
def start(skill: str, source: str) -> None:
    """Create a session from the text after a slash command, and print its first step."""
    from alethic_helpers import pack
    from alethic_helpers.arguments.skill_flags import parse_skill
    from alethic_helpers.driver.start import read_request, start
    from alethic_helpers.reports import progress

    name = parse_skill(skill)
    request = read_request(name, source)
    step = start(name, request)
    language = find(step.session).journal.started.language
    step.say += progress.about_the_chat(request.config, language, in_sandbox=pack.in_host_sandbox())
    print_json(step.model_dump(mode="json"))


@click.command("next")
@click.argument("session", required=False)
@click.option("--done", multiple=True, metavar="ID", help="This task's sub-agent has returned.")
@click.option("--failed", multiple=True, metavar="ID", help="It ended in an error. It is not tried again.")
@click.option("--interrupted", multiple=True, metavar="ID", help="A rate limit or an outage cut it off.")
@click.option("--answer", multiple=True, metavar="NAME=VALUE", help="The user's answer to a question.")
def next_step(
    session: str | None, done: list[str], failed: list[str], interrupted: list[str], answer: list[str]
) -> None:
    """Record what has happened, and print the next step. Safe to repeat."""
    print_json(record.next_step(find(session), done, failed, interrupted, answer).model_dump(mode="json"))


@click.command()
@click.argument("session", required=False)
def resume(session: str | None) -> None:
    """Issue every unfinished task again, at no cost to the budget."""
    print_json(record.resume(find(session)).model_dump(mode="json"))


@click.command()
@click.argument("session", required=False)
def stop(session: str | None) -> None:
    """End a session with its best draft so far."""
    print_json(record.stop(find(session)).model_dump(mode="json"))
