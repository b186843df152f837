import pytest


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty current folder, with the bundled pack and no installed one."""
    folder = tmp_path.resolve() / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.delenv("ALETHIC_PACK", raising=False)
    return folder


@pytest.fixture
def no_page(monkeypatch):
    """For tests of many sessions, which would spend most of their time typesetting."""
    monkeypatch.setattr("alethic_helpers.driver.pages.write_page", lambda session: None)
