import dataclasses
import sys

import click

from alethic_helpers.cli.output import print_json
from alethic_helpers.hosts.installer.places import HOSTS, place_of
from alethic_helpers.parts.catalogue import PARTS

host_option = click.option(
    "--host", type=click.Choice(list(HOSTS)), default="claude", show_default=True, help="The agent program."
)
project_option = click.option("--project", is_flag=True, help="In the current folder only, not for the user.")

QUESTION = (
    "Alethic's roles check their algebra with Python scripts that they write. Here those cannot be confined, "
    "so they would run with your rights.\nLet them run without asking you each time?"
)


@click.command()
@host_option
@project_option
@click.option(
    "--allow-python/--no-allow-python",
    default=None,
    help="Whether roles' scripts may run unasked where they cannot be confined. An upgrade keeps your choice.",
)
def install(host: str, project: bool, allow_python: bool | None) -> None:
    """Install or upgrade the skills. Files that you edited are kept."""
    from alethic_helpers.hosts.installer import doctor, install, launchers, manifest, porting

    place = place_of(host, project)
    if allow_python is None and (old := manifest.load(place)):
        allow_python = old.allow_python
    at_terminal = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
    if allow_python is None and host == "claude" and at_terminal and doctor.script_policy(None) == "asked":
        allow_python = click.confirm(QUESTION, default=False)

    lines = install.install(place, allow_python)
    absences = filter(None, map(doctor.about_absence, PARTS.values()))
    lines += [finding.message for finding in absences if finding.status != "ok"]
    if host == "claude":
        lines.append(doctor.about_scripts(allow_python))
    else:
        lines.append(
            f"{HOSTS[host]} runs no hook of ours: there, only its brief holds a role to its own files."
        )
    example = f'{porting.sign(host)}alethic-derive "Derive the period of a simple pendulum"'
    lines.append(f"In a new {HOSTS[host]} conversation, try: {example}")
    click.echo("\n".join([*lines, f"The helper is {launchers.main_launcher(place)}"]))


@click.command()
@host_option
@project_option
def uninstall(host: str, project: bool) -> None:
    """Remove the skills. Sessions, and files that you edited or added, are kept."""
    from alethic_helpers.hosts.installer import install

    click.echo("\n".join(install.uninstall(place_of(host, project))))


@click.command()
@click.argument("parts", nargs=-1, required=True, type=click.Choice([*PARTS, "all"]))
def add(parts: tuple[str, ...]) -> None:
    """Add optional parts now, not on their first use. Nothing that is installed is changed."""
    from alethic_helpers.parts import adding

    for name in PARTS if "all" in parts else parts:
        adding.add(PARTS[name])
        click.echo(f"{name} is present.")


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print {ok, findings}.")
def doctor(as_json: bool) -> int:
    """Check the install and this folder's sessions. Exits 1 if it finds a problem."""
    from alethic_helpers.hosts.installer.doctor import examine

    findings = examine()
    ok = all(finding.status != "problem" for finding in findings)
    if as_json:
        print_json({"ok": ok, "findings": [dataclasses.asdict(finding) for finding in findings]})
    else:
        click.echo("\n".join(f"{each.status:<8} {each.topic:<9} {each.message}" for each in findings))
    return 0 if ok else 1
