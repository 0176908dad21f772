"""The text that statistics trace to, and the advice for those that can't be written."""

import mcpi
import numpy as np
import pytest


def test_statistics_become_reports_of_the_functions_own_variables():
    def function(p):
        loss = mcpi.lognormal(0, 1)
        mcpi.log_weight(-loss)
        mcpi.sd(loss + 1)
        return {
            "capital": mcpi.quantile(loss, p),
            "large": loss > 2,
            "spread": mcpi.sd(loss) / mcpi.mean(loss),
            "shape": mcpi.histogram(loss, 40, (0, 5)),
        }

    assert mcpi.trace(function, params={"p": 0.995}).text.splitlines() == [
        "param p = 0.995",
        "_1 = lognormal(0, 1)",
        "log_weight((-_1))",
        "loss = _1",
        "out large = _1 > 2",
        "report capital = quantile(loss, p)",
        "report spread = sd(loss) / mean(loss)",
        "report shape = histogram(loss, 40, 0, 5)",
    ]


def test_arguments_with_one_name_are_kept_apart():
    def spread(x):
        return mcpi.sd(x)

    model = mcpi.trace(lambda: {"x": (z := mcpi.normal()), "a": spread(z + 1), "b": spread(z + 2)})
    assert model.text.splitlines()[1:] == [
        "x_2 = _1 + 1",
        "x_3 = _1 + 2",
        "out x = _1",
        "report a = sd(x_2)",
        "report b = sd(x_3)",
    ]


def test_weights_in_a_long_loop_are_written_once():
    def function(data):
        mu = mcpi.normal()
        for y in data:
            mcpi.log_weight(-((y - mu) ** 2))
        return mu

    assert mcpi.trace(function, params={"data": np.arange(300)}).text.count("log_weight") == 1


def squared_often(statistic):
    for _ in range(100):
        statistic = statistic - statistic**2
    return statistic


@pytest.mark.parametrize(
    ("function", "cure"),
    [
        (lambda z: z / mcpi.sd(z), "mcpi.mean(x) / mcpi.sd(x)"),
        (lambda z: z > mcpi.quantile(z, 0.9), "mcpi.shortfall"),
        (lambda z: mcpi.normal(size=500) - mcpi.mean(z), "known only after the run"),
        (lambda z: mcpi.normal(0, mcpi.sd(z)), "known only after the run"),
        (lambda z: mcpi.log_weight(mcpi.sd(z)), "known only after the run"),
        (lambda z: mcpi.require(mcpi.sd(z) > 0), "known only after the run"),
        (lambda z: mcpi.while_loop(lambda s: s < 1, lambda s: s + 1, mcpi.sd(z), limit=3), "after the run"),
        (lambda z: mcpi.while_loop(lambda s: s < 1, mcpi.sd, z, limit=3), "inside a while_loop"),
        (lambda z: mcpi.sd(mcpi.median(z)), "another can't be taken of it"),
        (lambda z: mcpi.quantile(z, 95), "as 0.95 does for 95%"),
        (lambda z: mcpi.shortfall(z, [0.5, np.nan]), "nan does not"),
        (lambda z: mcpi.quantile(z, mcpi.uniform()), "can't be drawn"),
        (lambda z: mcpi.histogram(z, 2.5), "whole number"),
        (lambda z: mcpi.histogram(z, [0, 1, 2]), "edges of your own"),
        (lambda z: mcpi.histogram([z, z], 10), "one number"),
        (lambda z: mcpi.histogram(z, 10, 1), "a pair (low, high)"),
        (lambda z: mcpi.histogram(z, 10, (0, mcpi.sd(z))), "or be a statistic"),
        (lambda z: mcpi.histogram(z, 10, weights=z), "needs its range"),
        (lambda z: 2 * mcpi.histogram(z, 10), "returned as it is"),
        (lambda z: np.cumsum(mcpi.histogram(z, 10)), "returned as it is"),
        (lambda z: mcpi.histogram(z, 10)[0], "returned as it is"),
        (lambda z: [z, mcpi.histogram(z, 10)], "returned as it is"),
        (lambda z: squared_often(mcpi.sd(z)), "too long to write out"),
    ],
)
def test_a_misused_statistic_gets_its_cure(function, cure):
    with pytest.raises(mcpi.TraceError) as raised:
        mcpi.trace(lambda: function(mcpi.normal()))
    assert cure in str(raised.value)


@pytest.mark.filterwarnings("error::mcpi.ModelWarning")
@pytest.mark.parametrize(
    ("function", "ours"),
    [
        (np.std, "mcpi.sd(z)"),
        (np.median, "mcpi.median(z)"),
        (lambda z: np.quantile(z, 0.95), "mcpi.quantile(z, p)"),
        (lambda z: np.percentile(z, 95), "mcpi.quantile(z, 0.95)"),
        (lambda z: np.histogram(z, 10), "mcpi.histogram(z, bins)"),
        (lambda z: mcpi.sd(z - np.mean(z)), "mcpi.mean(z)"),
    ],
)
def test_numpys_statistic_of_one_value_names_ours(function, ours):
    with pytest.raises((mcpi.ModelWarning, mcpi.TraceError)) as raised:
        mcpi.trace(lambda: function(mcpi.normal()))
    assert ours in str(raised.value)


@pytest.mark.parametrize("size", [5, 500])
@pytest.mark.parametrize("function", [np.median, lambda x: np.percentile(x, [5, 95], axis=0)])
def test_numpys_quantile_of_an_array_names_ours(function, size):
    with pytest.raises(mcpi.TraceError, match=r"mcpi\.quantile\(x, 0\.95\)"):
        mcpi.trace(lambda: function(mcpi.normal(size=size)))


def test_numpys_name_for_a_statistic_leads_to_ours():
    with pytest.raises(AttributeError, match=r"the statistic is mcpi\.sd"):
        mcpi.std(0)


def test_a_statistic_of_data_is_left_to_numpy():
    with pytest.raises(mcpi.TraceError, match="outside one, use NumPy"):
        mcpi.median([1, 2, 3])
