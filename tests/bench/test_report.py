from xml.etree import ElementTree

import pytest

from bench.results import (
    BILLION,
    FIRST_ESTIMATE,
    NEW_PROCESS,
    RATE,
    SAME_ERROR,
    TIME_TO_ERROR,
    TRACED,
    Entry,
    Figure,
    Results,
)


def to_error(entry, seconds, last_error):
    curve = [(2**20, last_error)]
    return Figure(entry, TIME_TO_ERROR, [seconds], 2**20, True, target=1e-5, curve=curve, timed_samples=2**20)


FIGURES = [
    Figure(Entry("gpu", "pi", "mcpi philox"), RATE, [891e9, 900e9, 918e9], 2**36, True),
    Figure(Entry("gpu", "pi", "fused cuRAND Philox"), RATE, [600e9], 2**36, True, "a", {"a": 2, "b": 1}),
    Figure(Entry("gpu", "pi", "mcpi sfc32"), RATE, [1200e9], 2**36, True),
    Figure(Entry("gpu", "pi", "fused cuRAND XORWOW"), RATE, [1000e9], 2**36, True),
    Figure(Entry("gpu", "asian", "mcpi philox"), RATE, [9e9], 2**30, False),
    Figure(Entry("gpu", "asian", "torch.compile"), RATE, [2e9], 2**30, True),
    Figure(Entry("cpu", "asian", "mcpi philox"), RATE, [6e6], 2**20, True),
    Figure(Entry("cpu", "asian", "mcpi sfc32"), RATE, [8e6], 2**20, True),
    Figure(Entry("cpu", "asian", "mcpi sobol"), RATE, [9e6], 2**20, True),
    Figure(Entry("cpu", "asian", "Numba"), RATE, [2e6], 2**20, True),
    Figure(Entry("cpu", "asian", "Dr.Jit"), RATE, [6.4e6], 2**20, True),
    Figure(Entry("cpu", "asian", "NumPy"), RATE, [1e6], 2**20, True),
    Figure(Entry("cpu", "asian_quantiles", "mcpi philox"), RATE, [5e6], 2**20, True),
    Figure(Entry("cpu", "asian_bins", "mcpi philox"), RATE, [4e6], 2**20, True),
    Figure(Entry("gpu", "normal_bins", "mcpi philox", "single"), RATE, [200e9], 2**34, True),
    Figure(Entry("gpu", "normal_bins", "CuPy histogram", "single"), RATE, [50e9], 2**32, True),
    Figure(Entry("gpu", "pi", "mcpi philox"), BILLION, [0.002], 10**9, True),
    Figure(Entry("gpu", "pi", "fused cuRAND Philox"), BILLION, [0.0015], 10**9, True),
    Figure(Entry("gpu", "asian", "mcpi philox"), FIRST_ESTIMATE, [0.4], 4096, True),
    Figure(Entry("gpu", "pi", "mcpi philox"), NEW_PROCESS, [0.3], 4096, True),
    Figure(Entry("gpu", "asian", "mcpi philox"), NEW_PROCESS, [0.32], 4096, True),
    Figure(Entry("cpu", "bell", "mcpi from Python"), TRACED, [0.002], 1024, True),
    to_error(Entry("gpu", "asian", "mcpi sobol"), 0.1, 9e-6),
    to_error(Entry("cpu", "asian", "QMCPy"), 300, 4e-5),
]


@pytest.fixture
def report(bench, tmp_path):
    Results({"GPU": "A <card>"}, FIGURES, ["JAX: jax is not installed"]).save(tmp_path / "stored.json")
    done = bench("--from", tmp_path / "stored.json", "--bin", tmp_path / "nothing")
    assert done.returncode == 0, done.stderr
    return (tmp_path / "bench.md").read_text()


def test_each_goal_has_its_figure_and_verdict(report):
    for row in [
        "| Pi, philox | 1.3 times as fast as fused cuRAND Philox | 1.50 | met |",
        "| Pi, sfc32 | 1.3 times as fast as fused cuRAND XORWOW | 1.20 | **missed** |",
        "| Pi, sobol | 16 times as fast as cuRAND Sobol + CUB |  | not measured |",
        "1e9 samples, philox | as fast as fused cuRAND Philox | 0.750 | **missed** |",
        "| asian, double, philox | 2 times as fast as torch.compile | 4.50 | **wrong answer** |",
        "1.5 times as fast as the best of Numba, Dr.Jit | 1.25, mcpi sfc32 over Dr.Jit | **missed** |",
        "| asian, one core, double | 3 times as fast as NumPy | 8.00, mcpi sfc32 over NumPy | met |",
        "asian_quantiles, one core, double | at most 1.25 times the time of the mean alone | 1.20 | met |",
        "asian_bins, one core, double | at most 1.25 times the time of the mean alone | 1.50 | **missed** |",
        "| normal_bins, GPU, single | 3 times as fast as CuPy histogram | 4.00 | met |",
        "a second after the server is ready | 0.5 s | 400 ms | met |",
        "| asian, from a new process, having run before | 50 ms beyond starting CUDA | 20.0 ms | met |",
        "of a traced function | 1.5 ms | 2.00 ms | **missed** |",
        "| asian to 1e-5, GPU, sobol | 100 times as fast as QMCPy | 3,000, extrapolated | met |",
    ]:
        assert row in report


def test_the_tables_give_spreads_forms_extrapolations_and_skips(report):
    assert "| pi | mcpi philox | 900 | -1.0% to +2.0% | 1.00 |" in report
    assert "| 1.50 | a (best of 2) |" in report
    assert "| QMCPy, one core | about 5.00 min |" in report
    assert report.count("**extrapolated**") == 1
    assert "- JAX: jax is not installed" in report


@pytest.mark.usefixtures("report")
def test_the_chart_draws_rates_to_scale_and_marks_extrapolations(tmp_path):
    chart = ElementTree.parse(tmp_path / "bench.svg")
    widths = [float(bar.get("width")) for bar in chart.iterfind(".//{*}rect")][:4]
    assert [width / widths[0] for width in widths] == pytest.approx([1, 10 / 12, 9 / 12, 6 / 12], abs=0.01)
    assert [dot.get("class") for dot in chart.iterfind(".//{*}circle")] == ["ours", "peer guess"]
    assert {"100 ms", "~5.00 min", "A <card>"} <= {text.text for text in chart.iterfind(".//{*}text")}


def test_adaptation_is_judged_at_each_target_and_a_peer_that_misses_gets_no_time(bench, tmp_path):
    def timed(problem, contender, target, seconds, measure=TIME_TO_ERROR, right=True):
        curve = [(1024, target if right else 0.5)]
        entry = Entry("cpu", problem, contender)
        return Figure(entry, measure, [seconds], 1024, right, target=target, curve=curve, timed_samples=1024)

    results = Results()
    for figure in [
        timed("sharp_peak", "mcpi adapt", 1e-3, 0.05),
        timed("sharp_peak", "vegas", 1e-3, 0.1),
        timed("sharp_peak", "mcpi adapt", 1e-5, 1),
        timed("sharp_peak", "vegas", 1e-5, 20),
        timed("plane", "mcpi adapt", 1e-2, 0.5),
        timed("plane", "OpenTURNS cross-entropy", 1e-2, 0.123, right=False),
        timed("sphere", "mcpi adapt", 1e-2, 1.5),
        timed("asian", "mcpi sobol", 1e-4, 1, SAME_ERROR),
        timed("asian", "mcpi adapt", 1e-4, 0.1, SAME_ERROR),
        timed("queue", "mcpi sobol", 1e-4, 0.8, SAME_ERROR),
        timed("queue", "mcpi adapt", 1e-4, 1.2, SAME_ERROR),
    ]:
        results.add(figure)
    results.save(tmp_path / "stored.json")
    done = bench("--from", tmp_path / "stored.json")
    assert done.returncode == 0, done.stderr
    for row in [
        "| sharp_peak to 1e-3, one core, adapt | as fast as vegas | 2.00 | met |",
        "| sharp_peak to 1e-5, one core, adapt | 30 times as fast as vegas | 20.0 | **missed** |",
        "| plane to 1e-2, one core, adapt | 1 s | 500 ms | met |",
        "| sphere to 1e-2, one core, adapt | 1 s | 1.50 s | **missed** |",
        "| 1.50 on queue, the worst of 2 | **missed** |",
        "| OpenTURNS cross-entropy (**wrong answer**), one core | not reached |",
        "| asian | 1.0e-04 | 1.00 s | 100 ms | 0.100 |",
    ]:
        assert row in done.stdout
    chart = (tmp_path / "bench.svg").read_text()
    assert "123 ms" not in done.stdout + chart
    assert chart.count("<circle") == 6
