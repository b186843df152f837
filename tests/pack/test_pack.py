"""The Markdown half. After a deliberate change to a prompt: `pytest tests/pack --snapshot-update`."""

import ast
import json
import re
from pathlib import Path

import jsonschema
import pytest

from alethic_helpers import pack
from alethic_helpers.cli import reference
from alethic_helpers.models.schemas import generate
from alethic_helpers.sessions.briefs import THINKING_ROLES
from tests.support.play import SLIP, SQUARE, USUAL, Play, helper, review, verdict, with_claims

ROOT = pack.bundled()
SNAPSHOTS = Path(__file__).with_name("snapshots")
SKILLS = sorted(path.parent.name for path in ROOT.glob("skills/*/SKILL.md"))
LAYERS = [
    "words",
    "models",
    "notation",
    "sources",
    "long_work",
    "arguments",
    "replies",
    "datasets",
    "flows",
    "sessions",
    "parts",
    "checker",
    "compare_math",
    "formulas",
    "reports",
    "driver",
    "hosts",
    "cli",
]
pytestmark = pytest.mark.usefixtures("project", "no_page")


def front_matter(path):
    return dict(re.findall(r"(?m)^([\w-]+): (.*)", path.read_text(encoding="utf-8").split("---")[1]))


def plays(project):
    """Between them, every role and every kind of brief."""
    (project / "work.txt").write_text("(a+b)^2 = a^2 - 2ab + b^2")
    yield (
        "derive",
        Play(
            '-B 2 --textbook "P"',
            generator=with_claims(SLIP),
            reviser=SLIP,
            fidelity="FIDELITY: MAJOR_ALTERATION",
        ),
    )
    for language, statement in (("en", "Prove that it holds"), ("zh", "证明命题成立")):
        reviews = [review("revise", "Mind the base."), review()]
        text = f"--yes --feedback full --ref work.txt --constraint C {statement}"
        yield f"proof-{language}", Play(text, "math-proof", prover=SQUARE, reviewer=reviews)
    annotation = {".claims": USUAL["annotator"], "transcript.md": SLIP}
    yield "check", Play("work.txt", "alethic-check", annotator=annotation, verifier=verdict("major_flaw"))
    (project / "work.md").write_text(SQUARE + SQUARE.replace("Square", "Again").replace("{1}", "{2}"))
    yield "check-parts", Play("work.md --only Square,Again --confirm 0", "alethic-check")


@pytest.mark.parametrize("skill", SKILLS)
def test_prompt_files(snapshot, skill):
    snapshot.snapshot_dir = SNAPSHOTS / "prompts"
    files = {path.name: path.read_bytes() for path in (ROOT / "skills" / skill / "prompts").iterdir()}
    snapshot.assert_match_dir(files, skill)


def test_rendered_briefs_and_stored_files(snapshot, project):
    snapshot.snapshot_dir = SNAPSHOTS / "briefs"
    schemas = {path.name.split(".")[0]: json.loads(path.read_bytes()) for path in ROOT.glob("schemas/*.json")}
    validate = {name: jsonschema.Draft202012Validator(schema).validate for name, schema in schemas.items()}
    roles = set()
    for name, play in plays(project):
        briefs = {}
        for job in play.jobs:
            text = job.brief.replace(pack.command(), "HELPER").replace(play.folder.as_posix(), "SESSION")
            text = re.sub(r"'(SESSION[^']*)'", r"\1", text)
            briefs[f"{job.id}.md"] = re.sub(r"(?m) — at .*", " — COUNTEREXAMPLE", text).encode()
            roles.add(job.role)
        snapshot.assert_match_dir(briefs, name)

        validate["session"](json.loads(play.read("session.json")))
        for line in play.read("events.jsonl").splitlines():
            validate["event"](json.loads(line))
        for card in play.folder.glob("worklog/tasks/*/task.json"):
            validate["task"](json.loads(card.read_bytes()))
        for step in play.steps:
            validate["step"](step)
            assert all(len(spawn["prompt"]) <= 400 for spawn in step["spawn"])
        validate["verdict"](helper("parse-verdict", play.result["review"]))
    for line in (project / ".alethic/sessions.jsonl").read_bytes().splitlines():
        validate["index-line"](json.loads(line))
    assert roles == {path.stem for path in ROOT.glob("agents/*.md")}


def test_schemas_have_not_drifted():
    assert {path.name: path.read_text(encoding="utf-8") for path in ROOT.glob("schemas/*.json")} == generate()


@pytest.mark.parametrize("skill", SKILLS)
def test_a_skill_survives_the_host(skill):
    path = ROOT / "skills" / skill / "SKILL.md"
    text = path.read_text(encoding="utf-8")
    assert len(text) <= 10_000
    assert not re.search(r"\$(\d|ARGUMENTS)", text)  # the host would replace these
    assert front_matter(path)["name"] == skill
    assert len(front_matter(path)["description"]) <= 1024


@pytest.mark.parametrize("role", USUAL)
def test_an_agent_has_only_its_tools(role):
    agent = front_matter(ROOT / "agents" / f"{role}.md")
    more = ", Edit, Bash, WebSearch" if role in THINKING_ROLES else ", Edit, Bash" * (role == "annotator")
    assert (agent["tools"], agent["effort"], agent["omitClaudeMd"]) == (f"Read, Write{more}", "high", "true")


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_only_up_the_list(layer):
    for path in (ROOT / "alethic_helpers" / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("alethic_helpers."):
                other = node.module.split(".")[1]
                assert other not in LAYERS[LAYERS.index(layer) + 1 :], f"{path} imports {node.module}"
                assert (layer, other) != ("checker", "sessions"), path


def test_the_command_reference_has_not_drifted():
    assert (ROOT / "docs/commands.md").read_text(encoding="utf-8") == reference.generate()


def test_links_between_the_docs_lead_somewhere():
    for path in [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", path.read_text(encoding="utf-8"))
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"
