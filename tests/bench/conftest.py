import sys

import pytest
from harness import ROOT, run


@pytest.fixture
def bench(tmp_path):
    """Runs scripts/bench, with its output in tmp_path."""

    def run_bench(*words):
        env = {"MCPI_NO_BUILD": "1", "PYTHON": sys.executable}
        return run(ROOT / "scripts/bench", "--out", tmp_path, *words, env=env)

    return run_bench
