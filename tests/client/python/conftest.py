import os
import sys

import mcpi
import pytest
from harness import BIN, ENVIRONMENT, ROOT, run


@pytest.fixture(autouse=True)
def no_variables(monkeypatch):
    for name in os.environ.keys() - ENVIRONMENT.keys():
        monkeypatch.delenv(name)
    monkeypatch.setenv("MCPI_KERNEL_CACHE", ENVIRONMENT["MCPI_KERNEL_CACHE"])


@pytest.fixture(scope="module")
def client(server):
    return mcpi.connect(server.address)


@pytest.fixture
def user_environment():
    """That of someone with the package and mcpi-server installed."""
    return {"PYTHONPATH": str(ROOT / "client/python"), "PATH": f"{BIN}:{os.environ['PATH']}"}


@pytest.fixture
def python(user_environment, tmp_path):
    """Runs a program that must succeed in a fresh interpreter, and gives what it printed."""

    def run_program(program, **env):
        done = run(sys.executable, "-c", program, env=user_environment | env, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run_program
