"""The catalogues of users' words."""

import re
import subprocess
import sys
from importlib import import_module
from string import Formatter
from typing import get_args

import pytest

from alethic_helpers.words import Language, catalogue, phrase


def fields(language):
    return {
        key: {name for _, name, _, _ in Formatter().parse(text) if name is not None}
        for key, text in catalogue(language).items()
    }


@pytest.mark.parametrize("language", get_args(Language))
def test_each_language_has_the_same_keys_and_fields_and_each_key_once(language):
    assert fields(language) == fields("en")
    assert sum(map(len, import_module(f"alethic_helpers.words.{language}").TABLES)) == len(
        catalogue(language)
    )


def test_no_english_sentence_is_left_in_the_chinese():
    prose = {key: re.sub(r"`[^`]*`|\{\w+\}", "", text) for key, text in catalogue("zh").items()}
    assert [key for key, text in prose.items() if re.search("[a-z]{2,} [a-z]{2,}", text)] == []


def test_a_value_is_never_read_as_a_template():
    assert phrase("warning", "en", warning="\\frac{warning}{0}") == "Warning: \\frac{warning}{0}"


def test_the_catalogue_loads_nothing_heavy():
    script = "import sys; from alethic_helpers.words import catalogue; catalogue('zh'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "alethic_helpers.words.zh" in loaded.split()
    assert not {"pydantic", "sympy", "click"} & set(loaded.split())
