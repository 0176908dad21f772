"""Statistics and weights in traced functions, against true values and against the samples themselves."""

import functools

import mcpi
import numpy as np
import pytest
from scipy import special

pytestmark = pytest.mark.filterwarnings("error::mcpi.McpiWarning")

RUN = {"samples": 2**14, "seed": 1}


def insurance(frequency=20):
    claims = mcpi.poisson(frequency)
    _, loss = mcpi.while_loop(
        lambda paid, loss: paid < claims,
        lambda paid, loss: (paid + 1, loss + mcpi.gamma_dist(0.5, 10)),
        (0, 0),
        limit=200,
    )
    return {
        "expected": loss,
        "spread": mcpi.sd(loss),
        "capital": mcpi.quantile(loss, 0.995),
        "tail": mcpi.shortfall(loss, 0.995),
    }


def credit(chance=0.02, rho=0.2):
    economy = mcpi.normal()
    defaults = mcpi.binomial(
        100, special.ndtr((special.ndtri(chance) - rho**0.5 * economy) / (1 - rho) ** 0.5)
    )
    return {"value_at_risk": mcpi.quantile(defaults, 0.999), "tail": mcpi.shortfall(defaults, 0.999)}


def portfolio(freedom=4):
    scale = 1e-6 * np.array(
        [
            [144, -9.6, 10.8, 84, 72],
            [-9.6, 16, 7.2, -8, 4],
            [10.8, 7.2, 81, 36, 9],
            [84, -8, 36, 400, 40],
            [72, 4, 9, 40, 100],
        ]
    )
    returns = np.linalg.cholesky(scale) @ mcpi.normal(size=5) * np.sqrt(freedom / mcpi.chi_square(freedom))
    loss = -np.array([400, 300, 100, -50, 250]) @ returns
    return {"value_at_risk": mcpi.quantile(loss, [0.95, 0.99]), "tail": mcpi.shortfall(loss, 0.975)}


def schedule():
    design = mcpi.pert(10, 15, 30)
    days = design + np.maximum(mcpi.triangular(20, 25, 45), mcpi.truncated_normal(28, 6, 15, np.inf))
    return {
        "late": days > 60,
        "typical": mcpi.median(days),
        "promise": mcpi.quantile(days, 0.8),
        "link": mcpi.correlation(design, days),
        "shape": mcpi.histogram(days, 40),
    }


def schools():
    effect, error = np.array([28, 8, -3, 7, -1, 1, 18, 12]), np.array([15, 10, 16, 11, 9, 11, 10, 18])
    mu, tau = mcpi.normal(0, 5), 5 * abs(mcpi.student_t(1))
    mcpi.log_weight(mcpi.stats.norm.logpdf(effect, mu, np.hypot(error, tau)))
    return {"common": mu, "between": mcpi.median(tau)}


def resonance(mass, cosine):
    rate = (1 + cosine**2) * 3 / 8 * (0.1 / np.pi / ((mass - 125) ** 2 + 0.01) + np.exp(-mass / 50) / 50)
    return {"total": rate, "spectrum": mcpi.histogram(mass, 250, (50, 250), weights=rate)}


JOBS = {
    insurance: {"expected": 100, "spread": 38.729833, "capital": 222.501558, "tail": 242.432357},
    credit: {"value_at_risk": 24, "tail": 29.086050},
    portfolio: {"value_at_risk[0]": 13.898268, "value_at_risk[1]": 24.427683, "tail": 26.035419},
    schedule: {"late": 0.0408598, "typical": 48.781984, "promise": 54.240537, "link": 0.587004},
    schools: {"common": 4.396821, "between": 2.748731, "log_evidence": -31.311347},
    resonance: {"total": 1.36046243, "spectrum[93]": 0.80116656},
}


@pytest.mark.filterwarnings("ignore::mcpi.AccuracyWarning")
@pytest.mark.parametrize("job", JOBS)
def test_a_real_job_reaches_its_true_values(client, job):
    bounds = [(50, 250), (-1, 1)] if job is resonance else None
    estimate = client.integrate(job, bounds, samples=2**19, confidence=0.9999, seed=1)
    for name, truth in JOBS[job].items():
        assert estimate[name].lower <= truth <= estimate[name].upper, name
        assert estimate[name].error < 0.15 * abs(truth), name


class OfSamples:
    """Stands in for mcpi's statistics, on arrays whose last axis runs over the samples."""

    mean = staticmethod(functools.partial(np.mean, axis=-1))
    sd = staticmethod(functools.partial(np.std, axis=-1))
    variance = staticmethod(functools.partial(np.var, axis=-1))
    median = staticmethod(functools.partial(np.median, axis=-1))

    @staticmethod
    def quantile(x, p):
        return np.moveaxis(np.quantile(x, np.ravel(p), axis=-1), 0, -1).reshape(x.shape[:-1] + np.shape(p))

    @staticmethod
    def covariance(x, y):
        return np.mean(x * y, axis=-1) - np.mean(x, axis=-1) * np.mean(y, axis=-1)


FORMULAS = {
    "ratio": (3, lambda m, x: m.sd(x[0]) / m.mean(x[1])),
    "ufuncs": (3, lambda m, x: np.where(m.mean(x[0]) > 0, np.sqrt(m.variance(x[1])), -1)),
    "cells": (3, lambda m, x: m.median(x) - 2 * m.sd(x)),
    "shares": (3, lambda m, x: m.quantile(x, [[0.2, 0.4], [0.6, 0.8]])),
    "matrix": (3, lambda m, x: m.covariance(x[:, None], x)),
    "reduced": (20, lambda m, x: np.max(m.mean(x))),
    "long": (450, lambda m, x: np.sqrt(m.mean(x))),
    "long, reshaped": (450, lambda m, x: m.mean(x)[::-2]),
    "long, one cell": (450, lambda m, x: m.mean(x)[7]),
    "long, shares": (20, lambda m, x: m.quantile(x, np.linspace(0.2, 0.8, 21))),
}


@pytest.mark.parametrize("name", FORMULAS)
def test_a_formula_of_statistics_is_that_of_the_samples(client, name):
    size, formula = FORMULAS[name]

    def draw():
        return np.arange(1, size + 1) * mcpi.uniform(1, 2, size=size)

    expected = formula(OfSamples, client.sample(draw, **RUN)["result"].T)
    found = client.integrate(lambda: formula(mcpi, draw()), **RUN).value
    assert np.shape(found) == np.shape(expected)
    np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-4)


def test_params_set_shares_ranges_and_factors(client):
    def function(p, high, rate):
        u = mcpi.uniform()
        return {"q": np.exp(rate) * mcpi.quantile(u, 1 - p), "h": mcpi.histogram(u, 2, (0, high / 2))}

    model = mcpi.trace(function, params={"p": [0.5, 0.5], "high": 2, "rate": 0})
    estimate = client.integrate(model, params={"p": [0.75, 0.25], "high": 1, "rate": np.log(4)}, **RUN)
    assert estimate["q"].value == pytest.approx([1, 3], abs=0.06)
    assert estimate["h"].edges.tolist() == [0, 0.25, 0.5]
    assert estimate["h"].above.value == pytest.approx(0.5, abs=0.02)


def test_results_keep_the_order_in_which_they_were_returned(client):
    estimate = client.integrate(lambda: [mcpi.sd(z := mcpi.normal(5, 2)), z], **RUN)
    assert estimate.values == pytest.approx([2, 5], abs=0.1)


def test_a_table_that_two_statistics_take_is_drawn_once(client):
    def function():
        z = mcpi.normal(1, 1, size=500)
        return {"first": mcpi.mean(z)[0], "last": mcpi.sd(z)[-1]}

    assert client.integrate(function, **RUN).dimensions == 500


def twice(term):
    half = term / 2
    mcpi.log_weight(half)
    mcpi.log_weight(half)


def in_a_long_loop(term):
    for share in np.linspace(0, 2, 300):
        mcpi.log_weight(share * term / 300)


def in_three_passes(term):
    def body(passes):
        mcpi.log_weight(term / 3)
        return passes + 1

    mcpi.while_loop(lambda passes: passes < 3, body, 0, limit=10)


def in_a_list(term):
    mcpi.log_weight([term, -1e5, 1e5])


def in_a_table(term):
    mcpi.log_weight(np.full(500, 1 / 500) * term)


@pytest.mark.parametrize("weigh", [twice, in_a_long_loop, in_three_passes, in_a_list, in_a_table])
def test_weights_add_up(client, weigh):
    def function():
        z = mcpi.normal()
        weigh(-((z - 2) ** 2) / 2)
        return z

    estimate = client.integrate(function, samples=2**17, seed=1)
    assert list(estimate.results) == ["result", "log_evidence"]
    assert estimate.values == pytest.approx([1, -1 - np.log(2) / 2], abs=0.015)
    assert estimate.effective_samples / estimate.samples == pytest.approx(
        np.exp(-2 / 3) * 3**0.5 / 2, abs=0.01
    )


def test_a_weight_can_rule_samples_out(client):
    def function():
        z = mcpi.normal()
        mcpi.log_weight(np.where(z > 0, -1e5, -np.inf))
        return z

    estimate = client.integrate(function, samples=2**17, seed=1)
    assert estimate.values == pytest.approx([np.sqrt(2 / np.pi), -1e5 - np.log(2)], abs=0.015)


def test_a_few_heavy_weights_are_a_doubt_about_accuracy(client):
    def function():
        z = mcpi.normal(size=3)
        mcpi.log_weight(-1e6 * z**2)
        return z[0]

    with pytest.warns(mcpi.AccuracyWarning):
        estimate = client.integrate(function, **RUN)
    assert "uneven_weights" in {each.code for each in estimate.warnings}


def test_a_quantile_with_too_few_samples_beyond_it_has_an_open_bound(client):
    with pytest.warns(mcpi.AccuracyWarning, match="^far out: "):
        estimate = client.integrate(lambda: {"far out": mcpi.quantile(mcpi.normal(), 1 - 1e-9)}, **RUN)
    assert estimate.upper == estimate.error == np.inf
    assert " to inf)" in repr(estimate)


def test_the_quantile_of_a_count_is_on_an_atom(client):
    (median,) = client.integrate(lambda: mcpi.median(mcpi.poisson(3)), **RUN).results.values()
    assert (median.value, median.error, median.on_atom) == (3, 0, True)


def test_samples_have_the_arguments_of_statistics_and_the_weight(client):
    def function():
        z, pair = mcpi.normal(), mcpi.uniform(size=2)
        loss = np.exp(z)
        mcpi.log_weight(-z)
        return {"z": z, "spread": mcpi.sd(z), "loss": mcpi.median(loss), "pair's": mcpi.sd(pair)}

    rows = client.sample(function, **RUN)
    assert list(rows) == ["z", "loss", "pair[0]", "pair[1]", "log_weight"]
    np.testing.assert_allclose(rows["loss"], np.exp(rows["z"]))
    np.testing.assert_allclose(rows["log_weight"], -rows["z"])


def test_an_array_of_samples_keeps_a_cell_that_repeats_a_result(client):
    def function():
        path = np.cumsum(mcpi.normal(size=3))
        return {"first": path[0], "band": mcpi.median(path)}

    rows = client.sample(function, **RUN)
    assert list(rows) == ["first", "path[0]", "path[1]", "path[2]"]
    np.testing.assert_array_equal(rows["path"][:, 0], rows["first"])
    steps = client.sample(lambda: mcpi.normal(size=3), **RUN)["result"]
    np.testing.assert_allclose(rows["path"], np.cumsum(steps, axis=1), atol=1e-12)


def test_an_array_of_samples_that_holds_a_statistic_is_refused(client):
    with pytest.raises(KeyError, match="holds a statistic"):
        client.sample(lambda: [z := mcpi.normal(), mcpi.sd(z)], **RUN)["result"]


def test_a_histogram_lends_its_name_to_what_no_variable_holds(client):
    def function():
        b = mcpi.normal([0, 100], 1)
        return {"spread": mcpi.sd(b[0]), "the slope": mcpi.histogram(b[1], 10), "middle": mcpi.median(b[1])}

    histogram = client.integrate(function, **RUN)["the slope"]
    assert repr(histogram).startswith("the slope = 10 bins of the slope from ")
    assert list(histogram.marks) == [0.5]
    assert client.sample(function, **RUN)["the slope"].mean() == pytest.approx(100, abs=0.1)


def test_a_distribution_has_the_functions_names(client):
    def function():
        return {"net gain": mcpi.normal(1, 2), "pair": mcpi.uniform(0, [1, 10])}

    estimate = client.integrate(function, distribution=True, **RUN)
    assert estimate["pair"].shape == (2,)
    assert estimate["sd(net gain)"].value == pytest.approx(2, abs=0.05)
    assert estimate["quantile(pair[1], 0.95)"].value == pytest.approx(9.5, abs=0.1)
    histogram = estimate["histogram(pair[1])"]
    assert (histogram.variable, histogram[0].name) == ("pair[1]", "histogram(pair[1])[0]")
    assert list(histogram.marks) == [0.05, 0.5, 0.95]
    assert histogram.marks[0.5] == estimate["median(pair[1])"]


def test_a_sweep_has_each_runs_histogram(client):
    sweep = client.integrate(
        lambda mean, sd: mcpi.histogram(mcpi.normal(mean, sd), 5),
        sweep={"mean": [0, 100], "sd": [1, 2, 3]},
        **RUN,
    )
    histograms = sweep["result"]
    assert (histograms.values.shape, histograms.edges.shape) == ((2, 3, 5), (2, 3, 6))
    assert histograms[1, 2] is histograms[1][2] is sweep.estimates[5]["result"]
    assert histograms[1, 2, 0].value == histograms[..., 0].value[1, 2] == histograms.values[1, 2, 0]
    assert sweep.to_frame().loc[(100, 3, "result[0]"), "left"] == histograms.edges[1, 2, 0] > 50


def test_a_run_with_a_pilot_continues_to_the_same_bits(client):
    model = mcpi.trace(schedule)
    first = client.integrate(model, samples=2**17, seed=1)
    continued = client.integrate(model, samples=2**18, state=first.state)
    assert continued.results == client.integrate(model, samples=2**18, seed=1).results
    assert continued.pilot_samples == first.pilot_samples > 0
