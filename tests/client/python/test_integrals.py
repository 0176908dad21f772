"""Known integrals, by mcpi and by two other libraries from the same NumPy functions."""

import mcpi
import numpy as np
import pytest
import qmcpy
from scipy import integrate, special, stats

A = np.array([1, 1.5, 2, 2.5, 3])
W = np.array([0.3, 0.4, 0.5, 0.6, 0.7])


def keister(z):
    return np.pi ** (z.shape[-1] / 2) * np.cos(np.sqrt(np.sum(z**2, axis=-1) / 2))


def call(z):
    return np.exp(-0.05) * np.maximum(100 * np.exp(0.03 + 0.2 * z[..., 0]) - 100, 0)


# A function of the last axis, its dimension, each variable's range (None for a normal), and the value.
INTEGRALS = {
    "oscillatory": (lambda x: np.cos(2 * np.pi * W[0] + x @ A), 5, (0, 1), 0.305179634377816),
    "corner peak": (lambda x: (1 + x @ A) ** -6, 5, (0, 1), 1.15617542518127e-4),
    "gaussian": (lambda x: np.exp(-((x - W) ** 2) @ A**2), 5, (0, 1), 0.187322741194594),
    "step": (lambda x: np.exp(x @ A) * np.all(x[..., :2] <= W[:2], axis=-1), 5, (0, 1), 17.4310933753653),
    "distance": (lambda x: np.linalg.norm(x, axis=-1), 3, (0, 1), 0.960591956455053),
    "ball": (lambda x: 1.0 * (np.sum(x**2, axis=-1) < 1), 5, (-1, 1), 5.26378901391432),
    "keister 3": (keister, 3, None, 2.16830910216548),
    "keister 25": (keister, 25, None, -1356914.09789792),
    "call": (call, 1, None, 10.4505835721856),
}


@pytest.mark.parametrize("name", INTEGRALS)
def test_agrees_with_scipy_and_qmcpy(client, name):
    function, dimension, ends, truth = INTEGRALS[name]
    run = {"sampler": "sobol", "samples": 16 * 2**13, "seed": 1}
    if ends:
        ours = client.integrate(function, [ends] * dimension, **run)
    else:
        ours = client.integrate(lambda: function(mcpi.normal(size=dimension)), **run)
    assert ours.value == pytest.approx(truth, abs=4 * ours.standard_error)

    def on_cube(u):
        if ends is None:
            return function(special.ndtri(u))
        return function(ends[0] + np.ptp(ends) * u) * np.ptp(ends) ** dimension

    scipys = integrate.qmc_quad(
        lambda u: on_cube(np.clip(u.T, 2**-32, 1 - 2**-32)),  # It tries the corners first.
        np.zeros(dimension),
        np.ones(dimension),
        n_estimates=16,
        n_points=2**13,
        qrng=stats.qmc.Sobol(dimension, seed=1),
    )
    both = np.hypot(ours.standard_error, scipys.standard_error)
    assert ours.value == pytest.approx(scipys.integral, abs=4 * both)
    assert ours.standard_error < 4 * scipys.standard_error

    tolerance = 0.005 * abs(truth)
    integrand = qmcpy.CustomFun(qmcpy.Uniform(qmcpy.DigitalNetB2(dimension, seed=1)), on_cube)
    qmcpys, _ = qmcpy.CubQMCNetG(integrand, abs_tol=tolerance).integrate()
    assert ours.value == pytest.approx(qmcpys, abs=tolerance + 4 * ours.standard_error)


@pytest.mark.parametrize(
    ("model", "bounds", "truth"),
    [
        (lambda x, y: np.exp(-(x**2) - y**2), [(0, 1), (0, np.inf)], np.pi / 4 * special.erf(1)),
        (lambda x, y: x, [(0, 1), (0, lambda x: x)], 1 / 3),
        (lambda x: x[0] * x[1], np.array([(0, 1), (2, 0)]), -1),
        (lambda *x: sum(x), [(0, 1)] * 3, 1.5),
        (lambda x, scale=3: scale * x * mcpi.uniform(), (0, 2), 3),
        (lambda x: np.mean(x), [(0, 1)] * 500, 0.5),
        (np.sin, (0, np.pi), 2),
        ("exp(x) * y", {"x": (-np.inf, 0), "y": (0, "sqrt(2)")}, 1),
    ],
)
def test_bounds(client, model, bounds, truth):
    estimate = client.integrate(model, bounds, sampler="sobol", tolerance=1e-5, seed=1)
    assert estimate.value == pytest.approx(truth, abs=2e-5)
    assert estimate.tolerance_met


def test_a_heavy_tail_is_a_warning(client):
    with pytest.warns(mcpi.AccuracyWarning):
        estimate = client.integrate(lambda x: np.prod(3 * x**2), [(0, 1)] * 30, seed=1)
    assert "heavy_tail" in [caveat.code for caveat in estimate.warnings]
