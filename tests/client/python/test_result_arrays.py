"""Arrays of results, and data frames."""

import sys

import mcpi
import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::mcpi.AccuracyWarning")

RUN = {"samples": 1000, "seed": 1}


@pytest.mark.parametrize("shape", [(3,), (2, 3), (2, 1, 3), (500,), (1, 500), (10, 6, 10)])
def test_results_have_the_shape_that_was_returned(client, shape):
    means = np.arange(np.prod(shape)).reshape(shape)
    model = mcpi.trace(lambda: means + mcpi.uniform(-0.1, 0.1))
    estimate = client.integrate(model, **RUN)
    assert estimate.value.round().tolist() == means.tolist()
    assert estimate.standard_error.shape == estimate.error.shape == shape
    assert ((estimate.lower < estimate.value) & (estimate.value < estimate.upper)).all()

    last = tuple(length - 1 for length in shape)
    assert estimate["result"][last] == estimate[f"result{list(last)}"]
    np.testing.assert_allclose(client.sample(model, **RUN)["result"].mean(axis=0), estimate.value, atol=1e-12)


def test_a_dict_keeps_its_arrays_apart(client):
    estimate = client.integrate(lambda: {"a": [[1, 2], [3, 4]], "b": 5, "c": mcpi.zeros(500) + 6}, **RUN)
    assert estimate["a"].value.tolist() == [[1, 2], [3, 4]]
    assert estimate["a"][:, 1].value.tolist() == [2, 4]
    assert estimate["b"].value == 5
    assert estimate["c"].value.tolist() == [6] * 500
    with pytest.raises(mcpi.InputError, match="several results"):
        _ = estimate.value
    with pytest.raises(KeyError, match="the results: a, b, c"):
        estimate["d"]


def test_the_results_of_text_have_shapes_too(client):
    text = (
        "out table = [[1, 2, 3], [4, 5, 6]]; for j in 1:3 { for i in 9:10 { out loop[i, j] = 10 * i + j } }"
    )
    estimate = client.integrate(text, **RUN)
    assert estimate["table"].value.tolist() == [[1, 2, 3], [4, 5, 6]]
    assert estimate["loop"].value.tolist() == [[91, 92, 93], [101, 102, 103]]
    assert (estimate["table[2, 1]"].value, estimate["loop[9,2]"].value) == (4, 92)


def test_ten_thousand_results_are_shown_in_brief_and_can_be_continued(client):
    model = mcpi.trace(lambda: np.linspace(1, 2, 10_000).reshape(100, 100) * mcpi.normal())
    options = {"seed": 1, "device": "cpu"}
    first = client.integrate(model, samples=4096, **options)
    assert first.value.shape == (100, 100)
    assert len(first.state) > 4 << 20  # Past what gRPC takes by default.
    assert "... 9,990 more" in repr(first)
    assert len(repr(first).splitlines()) < 20

    continued = client.integrate(model, samples=8192, state=first.state, **options)
    assert continued.value.tolist() == client.integrate(model, samples=8192, **options).value.tolist()


@pytest.mark.parametrize("count", [50, 500])
def test_one_doubt_about_many_cells_is_one_warning(client, count):
    with pytest.warns(mcpi.AccuracyWarning, match=rf"result\[0\] and {count - 1} more") as caught:
        estimate = client.integrate(lambda: mcpi.normal() > np.linspace(5, 6, count), **RUN)
    assert len(caught) == 1
    assert [each.result for each in estimate.warnings] == list(estimate.results)
    assert "result[" not in estimate.warnings[0].message


def test_frames(client):
    model = mcpi.trace(lambda: {"z": mcpi.normal(), "pair": mcpi.uniform(size=2)})
    estimate = client.integrate(model, **RUN)
    frame = estimate.to_frame()
    assert frame.index.tolist() == ["z", "pair[0]", "pair[1]"]
    assert frame.columns.tolist() == ["value", "standard_error", "error", "lower", "upper"]
    assert frame.loc["pair[1]", "upper"] == estimate["pair"].upper[1]
    np.testing.assert_allclose(client.sample(model, **RUN).to_frame().mean(), frame["value"])


def test_a_frame_says_that_it_needs_pandas(client, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="pip install pandas"):
        client.estimate(**RUN).to_frame()
