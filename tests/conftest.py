"""Fixtures for every test, and TAP output so that Meson counts each case."""
import pytest

from support import tap
from support.program import ROOT, Program
from support.terminal import Terminal


def pytest_addoption(parser):
    parser.addoption("--tap", action="store_true", help="report in the Test Anything Protocol")


@pytest.hookimpl(trylast=True)
def pytest_configure(config):
    if config.getoption("--tap"):
        tap.replace_reporter(config)


@pytest.fixture
def tailor(tmp_path, monkeypatch):
    """The program, with an empty folder as the test's working directory."""
    monkeypatch.chdir(tmp_path)
    return Program()


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's data beside the source tree."""
    folder = ROOT.parent / "shared"
    if not (folder / "reference").is_dir():
        pytest.skip("the folder ../shared is absent")
    return folder


@pytest.fixture
def terminal(tailor):
    """Starts the program in a real terminal: terminal("take", "exam.db", columns=80, rows=24)."""
    opened = []

    def start(*arguments, **options):
        opened.append(Terminal(tailor.command(*arguments), **options))
        return opened[-1]

    yield start
    for each in opened:
        each.close()
