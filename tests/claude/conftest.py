import pytest

from tests.support.user import User


@pytest.fixture
def newcomer(tmp_path):
    return User(tmp_path)


@pytest.fixture
def user(newcomer):
    newcomer.helper("install", "--allow-python")
    return newcomer
