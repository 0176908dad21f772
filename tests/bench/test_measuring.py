import sys

import numpy as np
import pytest
from harness import BIN

from bench import accuracy, latency, rates
from bench.contenders import COMPILERS, CONTENDERS
from bench.peers import numpy_statistics
from bench.problems import PROBLEMS
from bench.rare_events import EVENTS
from bench.results import NEW_PROCESS, ONE_SAMPLE, RATE, SAME_ERROR, TIME_TO_ERROR, TRACED, Entry, Results
from bench.runs import Task
from bench.session import QUICK, Session


def test_the_suites_for_one_core_run_with_every_answer_right(bench, tmp_path):
    quick_to_start = [name for name in CONTENDERS if name not in COMPILERS["cpu"]]
    only = [f"--only={name}" for name in quick_to_start]
    done = bench("--bin", BIN, "--quick", "cpu", "statistics", "calls", "error", *only)
    assert done.returncode == 0, done.stderr
    results = Results.load(tmp_path / "bench.json")
    on_one_core = [
        entry
        for entry in rates.SUITES["cpu"] + rates.SUITES["statistics"]
        if entry.device == "cpu" and entry.contender in quick_to_start
    ]
    assert [figure.entry for figure in results.select(RATE, device="cpu")] == list(dict.fromkeys(on_one_core))
    assert [figure.entry for figure in results.select(TIME_TO_ERROR, device="cpu")] == [
        entry for problem in accuracy.TARGETS for entry in accuracy.entries(problem) if entry.device == "cpu"
    ]
    assert results.select(ONE_SAMPLE, device="cpu")
    assert results.select(TRACED, device="cpu")
    assert not [why for why in results.skipped if "in the form" in why]
    assert {"CPU", "mcpi", "numpy", "vegas"} <= results.setting.keys()
    assert done.stdout == (tmp_path / "bench.md").read_text()


def test_the_suite_adapt_times_each_call_with_its_pilot(bench, tmp_path):
    problems = [f"--problem={name}" for name in ("plane", "line", "posterior")]
    done = bench("--bin", BIN, "--quick", "adapt", "--device=cpu", "--only=mcpi", *problems)
    assert done.returncode == 0, done.stderr
    results = Results.load(tmp_path / "bench.json")
    adapted = [*results.select(TIME_TO_ERROR), *results.select(SAME_ERROR, contender="mcpi adapt")]
    assert [figure.entry.problem for figure in adapted] == ["plane", "line", "posterior"]
    assert all(0 < figure.pilot_seconds < figure.median for figure in adapted)


@pytest.mark.parametrize("event", EVENTS)
def test_openturns_is_given_the_event_whose_probability_is_known(event):
    on_openturns = pytest.importorskip("bench.peers.on_openturns")
    forms = on_openturns.forms(Task(Entry("cpu", event, "OpenTURNS subsets"), BIN))
    run = forms["levels of 0.25"]()(2**15, 1)
    assert run.value == pytest.approx(PROBLEMS[event].truth(), rel=0.3, abs=0)


def test_a_first_estimate_comes_from_a_server_of_its_own():
    run = latency.first_estimate(Session(BIN, QUICK), Entry("cpu", "keister", "mcpi philox"), pause=0, seed=1)
    assert run.samples == 4096
    assert PROBLEMS["keister"].accepts(run.value, run.samples)


def test_new_processes_are_timed_for_pi_and_for_a_model():
    session = Session(BIN, QUICK)
    entries = [Entry("cpu", problem, "mcpi philox") for problem in ("pi", "keister")]
    latency.time_new_processes(session, entries)
    assert [each.entry for each in session.results.select(NEW_PROCESS) if each.right] == entries


@pytest.mark.parametrize("samples", [1024, 100_000])
@pytest.mark.parametrize(
    ("contender", "statistic"),
    [
        ("NumPy quantile", lambda z: np.quantile(z, 0.99, method="inverted_cdf")),
        ("NumPy histogram", lambda z: np.mean((z >= 0) & (z < 0.04))),
    ],
)
def test_every_form_of_numpys_statistics_gives_that_of_all_its_draws(contender, statistic, samples):
    expected = statistic(np.random.Generator(np.random.SFC64(1)).standard_normal(samples))
    forms = numpy_statistics.forms(Task(Entry("cpu", "", contender), BIN))
    assert [set_up()(samples, 1).value for set_up in forms.values()] == [expected] * 3


def test_a_peer_that_is_not_installed_is_skipped_by_name(monkeypatch):
    monkeypatch.setitem(sys.modules, "vegas", None)
    session = Session(BIN, QUICK, servers={"cpu": ""})
    rates.measure(session, [Entry("cpu", "asian", "vegas"), Entry("cpu", "keister", "vegas")])
    assert session.results == Results(skipped=["vegas: vegas is not installed"])


@pytest.mark.parametrize(
    ("answer", "failure"),
    [
        ("""echo '{"seconds": 1, "samples": 1000000, "value": 3.2}'""", "gave a wrong answer"),
        ("exit 7", "ended with status 7"),
        ("kill -KILL $PPID", "its process ended"),
    ],
    ids=["wrong", "ends", "crashes"],
)
def test_a_bad_peer_fails_the_run_and_costs_no_other_figure(bench, tmp_path, answer, failure):
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ("mcpi-server", "mcpi-bench"):
        (programs / name).symlink_to(BIN / name)
    peers = programs / "mcpi-bench-peers"
    peers.write_text(f"""#!/bin/sh\necho '["a form"]'\nwhile read -r _; do {answer}; done\n""")
    peers.chmod(0o755)

    done = bench(
        "--bin", programs, "--quick", "cpu", "--problem=pi", "--only", "Random123", "--only", "mcpi sfc32"
    )
    assert done.returncode == 1
    (reported,) = done.stdout.partition("## FAILED\n\n")[2].splitlines()
    assert reported.startswith("- Random123 loop on pi")
    assert failure in reported
    assert Results.load(tmp_path / "bench.json").find(RATE, Entry("cpu", "pi", "mcpi sfc32")).right
