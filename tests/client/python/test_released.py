"""States that were saved through release 0.2.0's package still continue."""

import json

import mcpi
import pytest
from harness import ROOT
from released_programs import LONG, SHORT

TEXTS = json.loads((ROOT / "tests/data/traced-by-0.2.0.json").read_text())


@pytest.mark.parametrize("name", SHORT)
def test_short_arrays_trace_to_the_same_text(name):
    function, bounds, params = SHORT[name]
    assert mcpi.trace(function, bounds, params=params).text.splitlines() == TEXTS[name]


@pytest.mark.parametrize("name", LONG)
def test_a_state_from_long_arrays_continues_to_the_same_bits(client, name):
    function, bounds, params = LONG[name]
    text = "\n".join(TEXTS[name])
    state = client.integrate(text, params=params, samples=4096, seed=1).state
    unbroken = client.integrate(text, params=params, samples=8192, seed=1).values

    continued = client.integrate(function, bounds, params=params, samples=8192, seed=1, state=state)
    assert continued.values.tolist() == unbroken.tolist()
    fresh = client.integrate(function, bounds, params=params, samples=8192, seed=1)
    assert fresh.values == pytest.approx(unbroken, rel=1e-9)


def test_the_state_of_another_model_is_still_refused(client):
    state = client.integrate("normal(0, 1)", samples=4096, seed=1).state
    with pytest.raises(mcpi.StateError, match="another model"):
        client.integrate(LONG["path"][0], seed=1, state=state)


@pytest.mark.full
def test_arrays_that_tables_cannot_hold_still_run(client):
    """Each of these tables is stored, and together they pass the limit. Loops over their cells store none."""

    def paths():
        return sum(mcpi.normal(size=9000).cumsum()[-1] for _ in range(16))

    assert client.integrate(paths, samples=64, seed=1).dimensions == 144_000
