"""The manual's examples and the notebook, as a user with no server running would try them."""

import json
import re

import pytest
from harness import ROOT

# Stands in for a notebook's display, and then reports what the cells found.
BEFORE_CELLS = """
import matplotlib.pyplot as plt
plt.show = lambda: plt.savefig(f"figure-{plt.gcf().number}.png")
"""
AFTER_CELLS = 'print(slopes["philox"], slopes["sobol"], price.value, prices.values[strikes == 100][0])'


def test_the_manual_prints_what_it_says(python):
    program = "".join(re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text()))
    promised = re.findall(r"(?m)^print\(.*  # (.*)$", program)
    printed = [line for line in python(program).splitlines() if "% confidence" not in line]
    assert printed == promised
    assert promised


def test_the_notebook(python, tmp_path):
    cells = json.loads((ROOT / "examples/tour.ipynb").read_text())["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert not any(cell["outputs"] or cell["execution_count"] for cell in code)

    program = "\n".join([BEFORE_CELLS, *("".join(cell["source"]) for cell in code), AFTER_CELLS])
    philox, sobol, *prices = map(float, python(program, MPLBACKEND="agg").split())
    assert philox == pytest.approx(-0.5, abs=0.01)
    assert sobol == pytest.approx(-0.75, abs=0.05)
    assert prices == pytest.approx([5.83685, 5.83685], abs=0.02)
    assert len(list(tmp_path.glob("figure-*.png"))) == 3
