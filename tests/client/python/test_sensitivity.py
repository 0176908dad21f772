"""sensitivity=True: the indices, the names of a function's inputs, and the picture."""

import copy
import pickle
from xml.etree import ElementTree

import mcpi
import numpy as np
import pytest
from harness import ROOT

RUN = {"sensitivity": True, "samples": 2**15, "seed": 1}
FIRST, TOTAL = [0.313905, 0.442411, 0], [0.557589, 0.442411, 0.243684]
CUBE = [(-np.pi, np.pi)] * 3


def ishigami(x1, x2, x3):
    return {"y": np.sin(x1) + 7 * np.sin(x2) ** 2 + 0.1 * x3**4 * np.sin(x1)}


def drawn():
    x1, x2, x3 = mcpi.uniform(-np.pi, np.pi, size=3)
    return ishigami(x1, x2, x3)


def assert_near(found, truth):
    assert np.all(abs(found.value - truth) <= 2 * found.error + 1e-9), (found, truth)


def assert_shares(estimate, variances):
    """Of a sum of independent terms, which are given from the greatest down."""
    assert estimate.sensitivity.inputs == tuple(variances)
    assert_near(estimate.sensitivity.total, np.divide(list(variances.values()), sum(variances.values())))


@pytest.mark.parametrize(
    ("model", "bounds", "inputs"),
    [
        ((ROOT / "examples/ishigami.mc").read_text(), None, ("x1", "x2", "x3")),
        (drawn, None, ("x1", "x2", "x3")),
        (ishigami, CUBE, ("x1", "x2", "x3")),
        (lambda x: ishigami(*x), CUBE, ("x[0]", "x[1]", "x[2]")),
        (lambda: ishigami(*mcpi.uniform(-np.pi, np.pi, 3, name=["λ", "b c", "y"])), None, ("λ", "b c", "y")),
    ],
    ids=["text", "draws", "arguments", "vector", "names"],
)
def test_ishigamis_indices(client, model, bounds, inputs):
    estimate = client.integrate(model, bounds, **RUN)
    ranked = estimate.sensitivity
    assert (ranked.of, ranked.inputs) == ("y", inputs)
    assert_near(ranked.first, FIRST)
    assert_near(ranked.total, TOTAL)
    assert ranked.total.error.max() < 0.02
    assert estimate[f"first(y, {inputs[1]})"] is ranked.first[1]
    assert estimate.value == estimate["y"].value


def test_each_call_is_an_input_named_by_its_variable_or_its_distribution(client):
    def noise(sd):
        z = mcpi.normal(0, sd)
        return z

    def model():
        a, b = mcpi.normal(0, 7), mcpi.normal(0, 6)
        near, far = noise(5), noise(4)
        parts = [mcpi.normal(0, 1.5) for _ in range(4)]
        return a + b + near + far + sum(parts) + mcpi.normal(0, 2) + mcpi.normal() + mcpi.bernoulli()

    variances = {"a": 49, "b": 36, "near": 25, "far": 16, "parts": 9, "normal#1": 4, "normal#2": 1}
    assert_shares(client.integrate(model, **RUN), variances | {"bernoulli": 0.25})


def test_loops_and_long_arrays_keep_their_inputs_apart(client):
    def model():
        total = 0
        for day in range(200):  # Every pass has the same form, and so would make one loop.
            total += mcpi.normal(name="early" if day < 150 else "late")
        for _ in range(100):
            shock = mcpi.normal()
            total += shock
        table = mcpi.normal(0, 0.2, size=500)
        picks = mcpi.choice([1, 1], size=1000)

        def step(count, total):
            kick = mcpi.normal()
            return count + 1, total + kick

        _, total = mcpi.while_loop(lambda count, _: count < 5, step, (0, total), limit=5)
        return total + table.sum() + picks.sum()

    run = {"samples": 2**13, "seed": 1}
    estimate = client.integrate(model, sensitivity=True, **run)
    assert_shares(estimate, {"picks": 250, "early": 150, "shock": 100, "late": 50, "table": 20, "kick": 5})


def test_draws_of_one_name_are_one_input_and_keep_their_own_values(client):
    def model():
        return mcpi.normal(name="sum") - mcpi.normal(name="sum") + mcpi.normal(name="pi")

    assert_shares(client.integrate(model, **RUN), {"sum": 2, "pi": 1})


def test_a_traced_model_is_traced_again_unless_it_cannot_be(client):
    model = mcpi.trace(drawn)
    assert client.integrate(model, **RUN).results == client.integrate(drawn, **RUN).results
    with pytest.raises(mcpi.InputError, match="give the function itself"):
        client.integrate(copy.copy(model), **RUN)


def test_arrays_of_results_sweeps_and_derivatives(client):
    def model(x, a):
        return {"y": mcpi.array([a * x[0] + x[1], x[0] + 2 * x[1]])}

    grid = client.integrate(model, [(0, 1)] * 2, sweep={"a": [1, 3]}, derivatives="a", **RUN)
    assert_near(grid["total(y, x)"], np.array([[[0.5, 0.5], [0.2, 0.8]], [[0.9, 0.1], [0.2, 0.8]]]))
    assert_near(grid["d(y)/d(a)"], np.array([[0.5, 0], [0.5, 0]]))
    assert grid.estimates[1].sensitivities["y[1]"].inputs == ("x[1]", "x[0]")
    with pytest.raises(mcpi.InputError, match=r"pick one, as in estimate.sensitivities\['y\[0\]'\]"):
        _ = grid.estimates[0].sensitivity


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: x + mcpi.normal(name=3), "a draw's name is a string"),
        (lambda x: x + mcpi.normal(size=3, name=["a", "b"]).sum(), "one for each of its 3 cells"),
        (lambda x: x + mcpi.normal(name="x"), "both a draw and a variable"),
        (lambda x: mcpi.normal(name="z") + mcpi.normal(size=500, name="z").sum(), "name them apart"),
    ],
)
def test_names_that_cannot_serve_are_refused(client, function, words):
    with pytest.raises(mcpi.TraceError, match=words):
        client.integrate(function, (0, 1), **RUN)


def test_the_indices_print_and_draw_as_ranked_bars(client):
    def model():
        return {"<y>": mcpi.normal(name="a & b") + mcpi.normal(0, 3, name="wide")}

    estimate = client.integrate(model, **RUN)
    title, header, *rows = repr(estimate.sensitivity).splitlines()
    assert (title, header.split()) == ("shares of the variance of <y>:", ["input", "first", "total"])
    assert [(row.split()[0], len(row.split()[-1])) for row in rows] == [("wide", 27), ("a", 3)]
    assert repr(estimate.sensitivity) in repr(estimate)

    picture = estimate.sensitivity._repr_svg_()
    widths = [float(bar.get("width")) for bar in ElementTree.fromstring(picture).iterfind(".//{*}rect")]
    assert np.divide(widths, widths[0] + widths[2]) == pytest.approx([0.9, 0.9, 0.1, 0.1], abs=0.03)
    assert picture in estimate._repr_html_()
    assert pickle.loads(pickle.dumps(estimate)).sensitivity == estimate.sensitivity
