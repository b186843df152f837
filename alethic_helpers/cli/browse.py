import click

from alethic_helpers.cli.output import print_json
from alethic_helpers.driver.steps import overview, step_of
from alethic_helpers.reports.listing import list_text, status_text
from alethic_helpers.sessions.store import all_sessions, find
from alethic_helpers.sessions.views import session_view


@click.command()
@click.argument("session", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print a step.")
def status(session: str | None, as_json: bool) -> None:
    """Show where a session stands. Changes nothing."""
    found = find(session)
    step = step_of(found)
    if as_json:
        print_json(step.model_dump(mode="json"))
    else:
        click.echo(status_text(session_view(found.journal), step))


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print an array, one object a session.")
def list_sessions(as_json: bool) -> None:
    """List the sessions started from this folder, newest first."""
    entries = [overview(session) for session in reversed(all_sessions())]
    if as_json:
        print_json(entries)
    else:
        click.echo(list_text(entries))
