from pathlib import Path

import click

from alethic_helpers.hosts.scripts import run_script


@click.command()
@click.argument("script", type=click.Path(path_type=Path))
@click.option("--confined", is_flag=True, help="Refuse to run it where bubblewrap does not work.")
def python(script: Path, confined: bool) -> int:
    """Run a role's script from its scratch folder, with limits on time, memory and output."""
    ran = run_script(script, must_confine=confined)
    click.echo(ran.output, nl=False)
    if ran.failure:
        click.echo(f"\nThe script failed: {ran.failure}.")
    return 1 if ran.failure else 0
