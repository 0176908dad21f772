"""What a histogram shows, from replies that are made by hand."""

import itertools
import math
import pickle
from xml.etree import ElementTree

import mcpi
import pytest
from mcpi._api import message_class


def result(name, value, reach=0.01):
    return {"name": name, "value": value, "lower": value - reach, "upper": value + reach}


def estimate_of(values, edges, labels=None, top=math.inf, **fields):
    bins = [result(f"shape[{index}]", value) for index, value in enumerate(values, 1)]
    histogram = {
        "name": "shape",
        "variable": "days",
        "first_result": 1,
        "edges": edges,
        "above": result("", 0.125),
        "marks": [{"result": 0, "share": 0.8}],
    }
    promise = {"name": "promise", "value": 35, "lower": 34, "upper": top}
    reply = message_class("EstimateResponse")(results=[promise, *bins], histograms=[histogram], **fields)
    return mcpi.Estimate._read(reply, labels or {})


@pytest.fixture
def estimate():
    run = {"samples": 4096, "sampler": "philox", "effective_samples": 1234.4, "pilot": {"samples": 1024}}
    return estimate_of([0.125, 0.5, 0.25], [10, 20, 30, 40], **run)


def drawn(histogram, tag):
    return list(ElementTree.fromstring(histogram._repr_svg_()).iterfind(f".//{{*}}{tag}"))


def test_a_histogram_has_its_edges_bins_and_marks(estimate):
    histogram = estimate["shape"]
    assert histogram.edges.tolist() == [10, 20, 30, 40]
    assert histogram.values.tolist() == [0.125, 0.5, 0.25]
    assert histogram.upper == pytest.approx([0.135, 0.51, 0.26])
    assert (histogram.below.value, histogram.above.value) == (0, 0.125)
    assert histogram.marks == {0.8: estimate["promise"]}
    assert histogram[1] == estimate["shape[2]"]
    assert pickle.loads(pickle.dumps(estimate)) == estimate


def test_it_prints_as_bars_and_takes_one_line_of_its_estimate(estimate):
    assert repr(estimate["shape"]).splitlines() == [
        "shape = 3 bins of days from 10 to 40",
        "10 to 20  0.125     " + "#" * 10,
        "20 to 30  0.5       " + "#" * 40,
        "30 to 40  0.25      " + "#" * 20,
        "above = 0.125 +/- 0.010",
        "promise = 35 (from 34 to inf)",
    ]
    _, histogram, run = repr(estimate).splitlines()
    assert histogram == "shape = 3 bins of days from 10 to 40"
    assert "4,096 samples (1,234 effective) of philox after a pilot of 1,024" in run


def test_many_bins_print_in_groups_that_keep_a_peak():
    values = [0.5 if index == 93 else 0.002 for index in range(250)]
    rows = [row for row in repr(estimate_of(values, range(251))["shape"]).splitlines() if " to " in row][1:-1]
    assert len(rows) == 20
    assert rows[7] == " 91 to 104  0.524     " + "#" * 40


def test_frames_have_the_edges(estimate):
    frame = estimate["shape"].to_frame()
    assert frame[["left", "right", "value"]].values.tolist() == [
        [10, 20, 0.125],
        [20, 30, 0.5],
        [30, 40, 0.25],
    ]
    assert estimate.to_frame().iloc[1:].equals(frame)


def test_the_picture_is_to_scale(estimate):
    bars, lines = drawn(estimate["shape"], "rect"), drawn(estimate["shape"], "line")
    heights = [float(bar.get("height")) for bar in bars]
    assert [height / heights[1] for height in heights] == pytest.approx([0.25, 1, 0.5], abs=1e-3)
    bounds = [float(line.get("y1")) - float(line.get("y2")) for line in lines if line.get("class") == "bound"]
    assert bounds == pytest.approx([heights[1] * 0.02 / 0.5] * 3, abs=0.02)
    (mark,) = (line for line in lines if line.get("class") == "mark")
    assert float(mark.get("x1")) == pytest.approx(
        float(bars[2].get("x")) + float(bars[2].get("width")) / 2, abs=0.02
    )


def test_a_users_text_stays_text():
    name = "</text><script>&\0"
    labels = {"shape[1]": f"{name}[0]", "days": name, "promise": name + "!"}
    estimate = estimate_of([1], [30, 40], labels)
    assert name.replace("\0", " ") in [text.text for text in drawn(estimate[name], "text")]
    assert "<script" not in estimate._repr_html_()
    assert estimate[name]._repr_svg_() in estimate._repr_html_()


@pytest.mark.parametrize(
    ("values", "edges"),
    [
        ([0, 0], [0, 1, 2]),
        ([-3, 2], [0, 1, 2]),
        ([1, 0], [5, 5, 5]),
        ([0.5, 0.5], [1e9 - 1e-3, 1e9, 1e9 + 1e-3]),
        ([1e-200, 1e200], [1e-200, 2e-200, 3e-200]),
    ],
)
def test_an_odd_histogram_stays_in_its_picture(values, edges):
    histogram = estimate_of(values, edges)["shape"]
    for line in drawn(histogram, "line"):
        assert all(0 <= float(line.get(end)) <= 640 for end in ("x1", "x2", "y1", "y2"))
    assert all(float(bar.get("height")) >= 0 for bar in drawn(histogram, "rect"))
    ticks = [text.text for text in drawn(histogram, "text") if text.get("text-anchor") == "middle"]
    assert all(a != b for a, b in itertools.pairwise(ticks))
    assert "nan" not in repr(histogram)


def test_the_statistics_of_an_arrays_cells_are_no_arrays_and_are_shown_in_brief():
    cells = [f"price[{index}]" for index in range(1, 101)]
    names = [*cells, *(f"{statistic}({cell})" for cell in cells for statistic in ("sd", "median"))]
    reply = message_class("EstimateResponse")(
        results=[result(name, 1) for name in names],
        warnings=[{"code": "WARNING_CODE_HEAVY_TAIL", "result": f"sd({cell})"} for cell in cells],
    )
    estimate = mcpi.Estimate._read(reply, {})
    assert estimate["price"].shape == (100,)
    assert isinstance(estimate["sd(price[3])"], mcpi.Result)
    assert repr(estimate).count("... 90 more") == 3
    assert repr(estimate).endswith("warning: sd(price[1]) and 99 more: ")
    assert estimate._repr_html_() is None
