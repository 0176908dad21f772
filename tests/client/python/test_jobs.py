"""Options, results, warnings and errors."""

import datetime
import pickle
import re
import signal
import time

import mcpi
import numpy as np
import pytest
from harness import ROOT, wait_for
from mcpi._format import supported_digits
from mcpi._request import read_count


def test_pi_has_the_golden_count(client):
    estimate = client.estimate(samples=1e9, seed=42)
    assert (estimate.samples, estimate.hits, estimate.stop_reason) == (10**9, 785386710, "samples")
    assert repr(estimate).startswith(
        "pi = 3.14155 +/- 0.00010\n95% confidence; 1,000,000,000 samples of philox"
    )
    assert pickle.loads(pickle.dumps(estimate)) == estimate


def test_text_gives_what_the_command_line_gives(client, server):
    path = ROOT / "examples/asian.mc"
    flags = ["--file", path, "--set", "strike=110", "--seed", 3, "--samples", "1e4", "--precision", "single"]
    (theirs,) = server.client.json("integrate", *flags)["results"]
    ours = client.integrate(path.read_text(), params={"strike": 110}, seed=3, samples=1e4, precision="single")
    assert (ours.value, ours.lower, ours["price"].upper) == (
        theirs["value"],
        theirs["lower"],
        theirs["upper"],
    )


def test_text_takes_arrays(client):
    estimate = client.integrate("param y[]; y[1] + 10 * y[3]", params={"y": np.arange(1, 4)})
    assert repr(estimate["result"]) == "result = 31 (exact)"


@pytest.mark.parametrize(
    ("count", "exact"),
    [
        (1e9, 10**9),
        (1.23456789012e17, 123456789012 * 10**6),
        ("2.5e9", 25 * 10**8),
        (np.uint64(2**64 - 1), 2**64 - 1),
    ],
)
def test_counts_are_exact(count, exact):
    assert read_count(count, 64) == exact


@pytest.mark.parametrize(
    ("value", "bound", "text"),
    [
        (3.14159, 0.0123, "3.142"),
        (-1356914.1, 120, "-1.35691e+06"),
        (5e-201, 3e-204, "5.0000e-201"),
        (0, 1, "0.0"),
    ],
)
def test_digits_go_as_far_as_the_bound(value, bound, text):
    assert supported_digits(value, bound) == text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"samples": 1.5}, "samples=1.5: it must be a whole number"),
        ({"samples": np.nan}, "whole number"),
        ({"seed": -1}, "whole number"),
        ({"samples": 0}, "samples"),
        ({"tolerance": "small"}, "tolerance='small'"),
        ({"device": "tpu"}, "one of auto, cpu, gpu, opencl"),
        ({"sampler": "sobel"}, "sobol"),
        ({"tol": 1}, "there is no option 'tol'"),
        ({"precision": "single"}, "pi takes no"),
    ],
)
def test_bad_options(client, options, message):
    with pytest.raises(mcpi.InputError, match=message):
        client.estimate(**options)


def test_refusals_have_types(start_server):
    client = mcpi.connect(start_server("--device", "cpu", "--max-jobs", 1).address)
    with pytest.raises(mcpi.NoDeviceError):
        client.estimate(device="gpu")
    with pytest.raises(mcpi.StateError):
        client.estimate(state=b"nonsense")
    with pytest.raises(mcpi.InputError, match="did you mean 'sqrt'"):
        client.integrate("sqr(2)")
    with pytest.raises(mcpi.InputError, match="4 MiB"):
        client.integrate("param y[]; y[1]", params={"y": np.ones(10**6)})
    running = client.stream(samples=1e18)
    next(running)
    with pytest.raises(mcpi.ServerFullError):
        client.estimate()


def test_warnings_point_at_the_caller(client):
    with pytest.warns(mcpi.McpiWarning) as caught:
        client.estimate(samples=1000, sampler="sobol", seed=1, tolerance=1e-9)
    assert {each.category for each in caught} >= {mcpi.McpiWarning, mcpi.ToleranceWarning}
    assert {each.filename for each in caught} == {__file__}
    with pytest.warns(mcpi.AccuracyWarning, match="^far out: "):
        estimate = client.integrate(lambda: {"far out": mcpi.normal() > 6}, samples=1000, seed=1)
    assert "warning: far out: " in repr(estimate)


def test_state_continues_a_job(client):
    first = client.estimate(time=datetime.timedelta(milliseconds=20))
    assert first.stop_reason == "time"
    total = first.samples + 10**6
    continued = client.estimate(samples=total, state=first.state)
    assert continued.results == client.estimate(samples=total, seed=first.seed).results


def test_points_are_the_jobs_own(client):
    points = client.points(1e5, seed=5)
    assert points.shape == (10**5, 2)
    assert np.sum(np.hypot(*points.T) < 1) == client.estimate(samples=1e5, seed=5).hits
    net = client.points(64, 3, sampler="sobol", seed=5, replicate=2)
    assert (np.arange(64) == np.sort(np.floor(64 * net), axis=0).T).all()


def test_leaving_a_stream_cancels_its_job(client):
    for update in client.stream(samples=1e18):
        assert update.stop_reason is None
        assert client.info().active_jobs == 1
        break
    wait_for(lambda: client.info().active_jobs == 0)


def test_a_stream_is_current_after_a_pause(client):
    updates = client.stream(samples=1e18, seed=1)
    before = next(update for update in updates if update.samples)
    time.sleep(1.5)
    assert next(updates).elapsed_seconds > before.elapsed_seconds + 1


def test_a_stream_that_ended_in_a_pause_gives_its_last_estimate(client):
    updates = client.stream(time=0.5, seed=1)
    next(updates)
    time.sleep(1.5)
    assert [update.stop_reason for update in updates] == ["time"]


def test_a_stream_that_broke_in_a_pause_gives_its_newest_estimate(start_server):
    server = start_server("--drain-time", 0)
    updates = mcpi.connect(server.address, retry_time=0).stream(samples=1e18, seed=1)
    before = next(update for update in updates if update.samples)
    time.sleep(1)
    server.stop()
    time.sleep(0.5)
    assert next(updates).elapsed_seconds > before.elapsed_seconds + 0.5
    with pytest.raises(mcpi.UnavailableError):
        next(updates)


def test_a_program_can_end_with_a_stream_open(python):
    program = "import mcpi; updates = mcpi.stream(samples=1e18); print(next(updates).stop_reason)"
    assert python(program) == "None\n"


def test_keyboard_interrupt_cancels_and_keeps_the_estimate(client):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 1.5)
        with pytest.raises(KeyboardInterrupt) as raised:
            client.estimate(samples=1e18, seed=1, progress=True)
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert raised.value.estimate.value == pytest.approx(np.pi, abs=0.01)
    wait_for(lambda: client.info().active_jobs == 0)


def test_the_bar_shows_the_estimate(client, capsys):
    client.estimate(time=0.3)
    assert capsys.readouterr().err == ""
    client.estimate(time=0.6, progress=True)
    assert re.search(r"[1-9]\d%\|.*pi = 3\.1\d* \+/- ", capsys.readouterr().err)


def test_the_package_has_the_servers_release(client):
    assert client.info().version == mcpi.__version__
