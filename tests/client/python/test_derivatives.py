"""derivatives= and second_derivatives=, of text and of functions, against true values."""

import math
import pickle

import mcpi
import numpy as np
import pytest
from harness import ROOT
from scipy import special, stats

RUN = {"samples": 2**16, "seed": 1}
MARKET = {"spot": 100, "volatility": 0.2}
GREEKS = {
    "d(call)/d(spot)": 0.636831,
    "d(call)/d(volatility)": 37.524035,
    "d2(call)/d(spot)2": 0.0187620,
    "d(digital)/d(spot)": 0.0187620,
    "d(digital)/d(volatility)": -0.656671,
    "d2(digital)/d(spot)2": -0.000328335,
}


def calls(spot, volatility):
    price = spot * mcpi.lognormal(0.05 - volatility**2 / 2, volatility)
    return {"call": np.exp(-0.05) * np.maximum(price - 100, 0), "digital": np.exp(-0.05) * (price > 100)}


def assert_near(found, truth):
    assert np.shape(found.value) == np.shape(truth)
    assert np.all(abs(found.value - truth) <= 2 * found.error + 1e-9), (found, truth)


@pytest.mark.parametrize("model", [(ROOT / "examples/digital.mc").read_text(), calls], ids=["text", "traced"])
def test_the_greeks_of_a_call_and_a_digital(client, model):
    estimate = client.integrate(model, params=MARKET, second_derivatives="all", samples=2**20, seed=1)
    for name, truth in GREEKS.items():
        assert_near(estimate[name], truth)
        assert estimate[name].error < abs(truth) / 3

    smooth, jumping = estimate["d(call)/d(spot)"], estimate["d(digital)/d(spot)"]
    assert (smooth.of, smooth.params, smooth.method, smooth.bias) == ("call", ("spot",), "pathwise", 0)
    assert (jumping.method, jumping.step > 0) == ("differences", True)
    assert "(by differences, with a step of " in repr(jumping)
    assert repr(jumping) in repr(estimate)
    assert estimate["d2(call)/d(volatility)d(spot)"] is estimate["d2(call)/d(spot)d(volatility)"]
    assert len(estimate.derivatives) == 10
    assert pickle.loads(pickle.dumps(estimate)) == estimate


def test_names_that_the_text_cannot_use_come_back_as_they_were_given(client):
    def model(**given):
        return {"net value": given["λ"] * given["limit"] * given["in"] * mcpi.uniform()}

    params = {"λ": 2, "limit": 3, "in": 4}
    estimate = client.integrate(model, params=params, derivatives=["λ", "in"], history=True, **RUN)
    assert list(estimate.results) == ["net value", "d(net value)/d(λ)", "d(net value)/d(in)"]
    assert_near(estimate["d(net value)/d(λ)"], 6)
    assert estimate.history[0]["d(net value)/d(in)"].params == ("in",)
    assert float(estimate) == estimate.value == estimate["net value"].value


def test_arrays_give_jacobians_in_their_own_shapes(client):
    m, w = np.arange(6.0).reshape(2, 3), np.array([1.0, 2, 3])
    fixed = np.linspace(0, 1, 500)  # Data of the text's own, which "all" must leave out.

    def model(m, w):
        return {"price": m @ w * np.max(fixed * mcpi.uniform(0, 2))}

    estimate = client.integrate(model, params={"m": m, "w": w}, derivatives="all", samples=4096, seed=1)
    assert_near(estimate["d(price)/d(w)"], m)
    assert_near(estimate["d(price)/d(m)"], np.eye(2)[:, :, None] * w)
    assert_near(estimate["d(price[1])/d(w)"], m[1])
    assert_near(estimate["d(price)/d(w[2])"], m[:, 2])
    assert_near(estimate["d(price[1])/d(m[1,2])"], 3)
    assert estimate["d(price[1])/d(m[1, 2])"].params == ("m[1, 2]",)
    assert estimate.value.shape == estimate["price"].shape == (2,)


def test_a_table_in_text_gives_a_hessian_and_counts_from_one(client):
    text = "param w = [1, 2]; out y = w[1] * w[2]^2 * uniform(0, 2)"
    estimate = client.integrate(text, second_derivatives="w", **RUN)
    assert_near(estimate["d2(y)/d(w)2"], np.array([[0, 4], [4, 2]]))
    assert estimate["d(y)/d(w)"][0] is estimate["d(y)/d(w[1])"]


@pytest.mark.parametrize("shape", [(3, 4), (30, 20), (5, 10, 10)])
def test_one_cell_of_an_array_of_any_length(client, shape):
    weights = np.arange(math.prod(shape), dtype=float).reshape(shape)
    index = (2, 1, 3)[: len(shape)]
    cell = f"w{list(index)}"
    estimate = client.integrate(
        lambda w: np.sum(w**2) * mcpi.uniform(), params={"w": weights}, derivatives=cell, **RUN
    )
    assert [each.params for each in estimate.derivatives] == [(cell,)]
    assert_near(estimate[f"d(result)/d({cell})"], weights[index])


def test_statistics_have_derivatives(client):
    def model(scale):
        return {"q": mcpi.quantile(mcpi.exponential(rate=1 / scale), [0.5, 0.9])}

    estimate = client.integrate(model, params={"scale": 2}, derivatives="scale", **RUN)
    assert_near(estimate["d(q)/d(scale)"], np.log([2, 10]))
    assert estimate["d(q[0])/d(scale)"].method == "smoothed"


def test_sweeps_and_streams(client):
    def model(a):
        return a**2 * mcpi.uniform()

    grid = client.integrate(model, sweep={"a": [1, 2, 3]}, derivatives="a", **RUN)
    assert_near(grid["d(result)/d(a)"], np.array([1, 2, 3]))
    assert grid.value.shape == (3,)
    *_, last = client.stream(mcpi.trace(model, params={"a": 1}), params={"a": 2}, derivatives="a", **RUN)
    assert last["d(result)/d(a)"].value == grid["d(result)/d(a)"][1].value


@pytest.mark.parametrize(
    ("wanted", "params", "words"),
    [
        ("b", {"a": 1}, "'b' is not one; the function's are a. A default"),
        ("all", {}, "the function was given none"),
        ("a[2]", {"a": [1, 2]}, r"no cell of the param 'a', which has the shape \(2,\)"),
        (True, {"a": 1}, "the name of a param, a list of them, or 'all'"),
    ],
)
def test_what_is_no_param_is_refused(client, wanted, params, words):
    with pytest.raises(mcpi.InputError, match=words):
        client.integrate(lambda a=1, b=2: a * b * mcpi.uniform(), params=params, derivatives=wanted)


def test_a_result_that_jumps_at_the_param_has_a_warning_under_its_own_name(client):
    with pytest.warns(mcpi.AccuracyWarning, match=r"d\(a b\)/d\(s\[0\]\): .* may jump"):
        estimate = client.integrate(
            lambda s: {"a b": (s[0] >= 1) * mcpi.uniform()}, params={"s": [1]}, derivatives="s", **RUN
        )
    assert [caveat.code for caveat in estimate.warnings] == ["no_derivative"]


CONTINUOUS = {
    "logaddexp": lambda _, a, x: np.logaddexp(a * x, 1),
    "logaddexp at a tie": lambda _, a, x: x * np.logaddexp(a, 1.5) + np.logaddexp(1.5 * x, a * x),
    "logaddexp from nothing": lambda _, a, x: np.logaddexp(np.logaddexp(-np.inf, -np.inf * x), a * x),
    "xlogy": lambda _, a, x: special.xlogy(a, x) + special.xlog1py(a, a * x),
    "xlogy at 0": lambda _, a, x: special.xlogy(np.maximum(a - x, 0), np.maximum(a - x, 0) ** 2),
    "digamma": lambda _, a, x: special.digamma(a * x) + special.zeta(2, a + x),
    "clip": lambda _, a, x: np.clip(a * x, 1, 2),
    "gamma": lambda s, a, x: s.gamma.pdf(x - 1, a + 1, scale=a),
    "lognorm": lambda s, a, x: s.lognorm.pdf(x - 1, a, scale=a),
    "expon": lambda s, a, x: s.expon.logpdf(x, scale=a),
    "beta": lambda s, a, x: s.beta.pdf(x / 3, a, 2 * a),
    "poisson": lambda s, a, x: s.poisson.pmf(2, a * x),
    "ppf": lambda s, a, x: s.norm.ppf(x / (a + 1)),
    "truncnorm's cdf": lambda s, a, x: s.truncnorm.cdf(x, a - 1.5, np.inf),
}


@pytest.mark.parametrize("name", CONTINUOUS)
def test_continuous_functions_are_not_taken_for_jumps(client, name):
    function, run = CONTINUOUS[name], {"samples": 256, "seed": 1}
    model = mcpi.trace(lambda a: function(mcpi.stats, a, mcpi.uniform(0.5, 2)), params={"a": 1.5})
    estimate = client.integrate(model, derivatives="a", **run)
    x = 0.5 + 1.5 * client.points(dimensions=1, **run)
    below, here, above = (np.mean(function(stats, a, x)) for a in (1.5 - 1e-6, 1.5, 1.5 + 1e-6))
    (slope,) = estimate.derivatives
    assert slope.method == "pathwise"
    assert estimate.value == pytest.approx(here, rel=1e-9)
    assert slope.value == pytest.approx((above - below) / 2e-6, rel=1e-5)
