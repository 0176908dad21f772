import json
import re
import xml.etree.ElementTree as ET

import pytest
from harness import SAMPLERS


def compare(server, *flags):
    done = server.client.run("compare", "--json", *flags)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_every_sampler_runs_for_the_same_count_and_seed(server):
    runs = compare(server, "--samples", "2^22")
    assert [run["sampler"] for run in runs] == SAMPLERS
    assert len({(run["samples"], run["seed"]) for run in runs}) == 1
    for run in runs:
        flags = ["--sampler", run["sampler"], "--samples", run["samples"], "--seed", run["seed"]]
        assert server.client.json("estimate", *flags)["results"] == run["results"]


def test_the_forecast_scales_each_run_to_the_tolerance(server):
    philox, _, _, sobol, *_ = compare(server, "--samples", "2^22", "--seed", 1, "--tolerance", "1e-5")
    samples = [run["forecast_seconds"] * run["samples_per_second"] for run in (philox, sobol)]
    assert samples[0] == pytest.approx((1.96 * 1.642 / 1e-5) ** 2, rel=0.01)
    assert samples[1] < samples[0] / 100


def test_every_sampler_runs_for_the_same_time(server):
    assert {run["stop_reason"] for run in compare(server, "--time", "50ms")} == {"STOP_REASON_TIME"}


def test_device_all_has_a_row_for_each_kind_with_the_same_count(server):
    kinds = {device["kind"] for device in server.client.json("info")["devices"]}
    runs = compare(server, "--samples", "2^22", "--device", "all")
    assert sorted((run["sampler"], run["device_kind"]) for run in runs) == sorted(
        (sampler, kind) for sampler in SAMPLERS for kind in kinds
    )
    assert len({(run["sampler"], run["hits"]) for run in runs}) == len(SAMPLERS)


def test_the_table_and_the_plot_name_every_sampler(server, tmp_path):
    done = server.client.run("compare", "--samples", "2^20", "--seed", 42, "--plot", tmp_path / "all.svg")
    header, *rows = (re.split(r"  +", line) for line in done.stdout.splitlines()[: 1 + len(SAMPLERS)])
    assert header[2:] == ["samples", "estimate", "bound", "true error", "time", "samples/s", "time to 1e-06"]
    assert [(row[0], row[2], len(row)) for row in rows] == [(sampler, "1,048,576", 9) for sampler in SAMPLERS]
    assert {*SAMPLERS, "N^-1/2", "error"} <= set(ET.parse(tmp_path / "all.svg").getroot().itertext())


@pytest.mark.parametrize("flags", [["--replicates", 1], ["--generating-vector", "1,2"], ["--tolerance", -1]])
def test_bad_input_for_any_sampler_is_refused_before_the_first_runs(server, flags):
    done = server.client.run("compare", "--samples", "1e18", *flags)
    assert (done.returncode, done.stdout) == (2, "")


def test_the_default_count_keeps_within_a_servers_cap(start_server):
    capped = start_server("--device", "cpu", "--max-samples", "1e6")
    assert {run["samples"] for run in compare(capped)} == {str(2**19)}
