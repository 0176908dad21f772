"""Distributions through mcpi-client, in each of its forms of output."""

import csv
import json
import signal
from xml.etree import ElementTree

import pytest
from harness import ENDLESS, LOCAL, last_json, wait_for
from scipy import stats

CPU = ["--device", "cpu", "--seed", 1]
NORMAL = ["param shift = 0; out y = normal(shift, 1)", *CPU, "--samples", "2^16"]
STATISTICS = ["y", "sd(y)", "quantile(y, 0.05)", "median(y)", "quantile(y, 0.95)"]

# Its pilot lasts long enough to be interrupted.
# A far quantile has the longest pilot.
SLOW = ["z = normal(0, 1); y = z; for i in 1:900000 { y = sin(y) }; report q = quantile(y + z, 0.999)", *CPU]


def output(*words):
    done = LOCAL.run(*words)
    assert done.returncode == 0, done.stderr
    return done.stdout


def texts_in(picture):
    return {text.text for text in ElementTree.parse(picture).iter("{http://www.w3.org/2000/svg}text")}


def test_a_distribution_is_shown_and_drawn(tmp_path):
    report = output("integrate", *NORMAL, "--distribution", "--plot", tmp_path / "y.svg")
    assert [line.split("  ")[0] for line in report.splitlines()[1:6]] == STATISTICS
    for shown in "histogram(y): y in ", "█", "< 95% quantile", "after a pilot of":
        assert shown in report
    assert "histogram(y)[" not in report
    assert {"histogram(y)", "probability", "50% quantile"} <= texts_in(tmp_path / "y.svg")


def test_csv_gives_each_bin_with_its_edges():
    rows = csv.DictReader(output("integrate", *NORMAL, "--distribution", "--csv").splitlines())
    bins = [row for row in rows if row["result"].startswith("histogram(y)[")]
    assert sum(float(row["estimate"]) for row in bins) == pytest.approx(1)
    for row in bins:
        low, high = stats.norm.cdf([float(row["bin_low"] or "-inf"), float(row["bin_high"] or "inf")])
        assert float(row["estimate"]) == pytest.approx(high - low, abs=0.006)


@pytest.mark.parametrize(
    ("command", "lines"),
    [(["integrate", "--sweep", "shift=0,5,10"], 3), (["compare"], 6)],
    ids=["sweep", "compare"],
)
def test_several_runs_give_each_histogram_a_line(tmp_path, command, lines):
    report = output(*command, *NORMAL, "--distribution", "--plot", tmp_path / "y.svg")
    assert sum(line.startswith("histogram(y) ") for line in report.splitlines()) == lines
    assert any("histogram(y)" in text for text in texts_in(tmp_path / "y.svg") if text)


def test_an_open_interval_is_plain_in_every_form(tmp_path):
    words = ["integrate", "report top = quantile(normal(0, 1), 0.999)", *CPU, "--samples", 100]
    assert "open interval" in output(*words, "--plot", tmp_path / "top.svg")
    assert "open interval" in texts_in(tmp_path / "top.svg")
    assert LOCAL.json(*words)["results"][0]["upper"] == "Infinity"
    assert next(csv.DictReader(output(*words, "--csv").splitlines()))["upper"] == ""


def test_a_quantile_on_an_atom_has_a_known_bound():
    assert output("integrate", "report m = median(integer(1, 5))", *CPU).startswith("m = 3 +/- 0")


def test_a_pilot_that_is_interrupted_continues_from_its_checkpoint(tmp_path):
    words = ["integrate", *SLOW, "--samples", 64]
    checkpoint = ["--checkpoint", tmp_path / "checkpoint.json"]
    client = LOCAL.start(*words, *checkpoint, "--json")
    assert json.loads(client.stdout.readline())["pilot"]["running"]
    client.send_signal(signal.SIGINT)
    assert "still in its pilot" in client.communicate()[1]
    assert client.returncode == 130

    resumed = LOCAL.run(*words, *checkpoint, "--json")
    assert "continuing from" in resumed.stderr
    assert last_json(resumed.stdout)["results"] == LOCAL.json(*words)["results"]


def test_a_pilot_is_listed_and_can_be_cancelled(start_server):
    server = start_server("--device", "cpu", "--threads", 1)
    client = server.client.start("integrate", *SLOW, *ENDLESS)
    wait_for(lambda: " pilot " in server.client.run("jobs").stdout)
    (job,) = server.client.json("jobs")["jobs"]
    assert server.client.run("cancel", job["id"]).returncode == 0
    report, notices = client.communicate()
    assert (client.returncode, report) == (130, "")
    assert "still in its pilot" in notices
