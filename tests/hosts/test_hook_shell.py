import os
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alethic_helpers.hosts.hook import shell


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("a  b\n", ["a", "b"]),
        ("""'a b' "c d"e ''""", ["a b", "c de", ""]),
        ("""'Ann'"'"'s' 'Ann'\\''s' a\\ b""", ["Ann's", "Ann's", "a b"]),
        ("next 单摆-2026 --answer 'x=$1; `y`'", ["next", "单摆-2026", "--answer", "x=$1; `y`"]),
        (r'"C:\Users\Ann/bin/x"', [r"C:\Users\Ann/bin/x"]),
    ],
)
def test_plain_commands_are_split(command, words):
    assert shell.split(command) == words


@pytest.mark.parametrize(
    "tail",
    [
        *(
            "; b",
            "&& b",
            "| b",
            "& b",
            "> b",
            "< b",
            "2>&1",
            "\nb",
            "\rb",
            "$b",
            "$(b)",
            "`b`",
            '"$b"',
            '"`b`"',
            '"b\\""',
        ),
        *("*", "b?", "[b]", "{b,c}", "~", "#b", "(b)", "!b", "=b", "$'b'", "'b", '"b', "b\\", "\\\nb"),
    ],
)
def test_anything_that_a_shell_would_act_on_is_refused(tail):
    assert shell.split(f"a {tail}") is None


@settings(derandomize=True)
@given(st.lists(st.text(st.characters(min_codepoint=32, exclude_characters="\x7f"))))
def test_joined_words_come_back(words):
    assert shell.split(shell.join(words)) == words


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")
@settings(derandomize=True, deadline=None, max_examples=5)
@given(st.lists(st.text("ab '\"\\$=!*#;单", max_size=8), min_size=200, max_size=200))
def test_bash_reads_what_we_accept_as_we_do(texts):
    accepted = [text for text in texts if shell.split(f"x {text} y")]
    script = "".join(f"printf '<%s>' x {text} y; echo\n" for text in accepted)
    printed = subprocess.run(["bash"], input=script, capture_output=True, encoding="utf-8").stdout
    ours = ["".join(f"<{word}>" for word in shell.split(f"x {text} y")) for text in accepted]
    assert printed.splitlines() == ours


def test_only_the_launcher_itself_counts(tmp_path):
    launcher = [(tmp_path / "bin" / "python").as_posix(), "-I", "-m", "alethic_helpers"]
    assert shell.helper_arguments(shell.join([*launcher, "list"]), launcher) == ["list"]
    for other in (
        ["python", *launcher[1:]],
        [launcher[0] + "3", *launcher[1:]],
        [launcher[0], "-c", "-m", "alethic_helpers"],
        [(tmp_path / "python").as_posix(), *launcher[1:]],
        ["A=1", *launcher],
    ):
        assert shell.helper_arguments(shell.join([*other, "list"]), launcher) is None
