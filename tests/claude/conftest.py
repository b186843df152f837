import shutil

import pytest

from tests.support.user import User


@pytest.fixture
def newcomer(tmp_path):
    return User(tmp_path)


@pytest.fixture(scope="session")
def installed_pack(tmp_path_factory):
    first = User(tmp_path_factory.mktemp("first"))
    first.helper("install", "--allow-python")
    return first.pack


@pytest.fixture
def user(newcomer, installed_pack):
    """An installed pack may be moved, and a copy is quicker than an install."""
    shutil.copytree(installed_pack, newcomer.pack)
    return newcomer
