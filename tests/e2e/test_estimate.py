import json
import math
import os
import pty
import re
import signal
import subprocess
import xml.etree.ElementTree as ET

import pytest
from harness import BIN, ENDLESS, LOCAL, SAMPLERS, Client, free_port, last_json, run, tool, wait_for


def test_a_billion_samples_give_the_documented_json(server):
    done = server.client.run("estimate", "--samples", "1e9", "--seed", 42, "--json")
    *updates, last = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, done.stderr) == (0, "")
    assert {update["stop_reason"] for update in updates} <= {"STOP_REASON_UNSPECIFIED"}
    assert last["results"] == [
        last["results"][0]
        | {
            "name": "pi",
            "value": 3.14154684,
            "standard_error": pytest.approx(5.19e-5, abs=1e-7),
            "lower": pytest.approx(3.141445, abs=1e-6),
            "upper": pytest.approx(3.141649, abs=1e-6),
        }
    ]
    expected = {"samples": "1000000000", "hits": "785386710", "seed": "42", "warnings": []}
    assert last == last | expected | {"stop_reason": "STOP_REASON_SAMPLES"}
    assert last["elapsed_seconds"] > 0
    assert last["device"] in server.client.run("info").stdout or " x " in last["device"]


def test_the_report_has_the_digits_that_the_bound_supports():
    done = LOCAL.run("estimate", "--samples", "1e6", "--seed", 42, "--device", "cpu", "--threads", 3)
    assert done.stdout.splitlines()[:6] == [
        "pi = 3.1436 +/- 0.0032",
        "  interval    3.1404 to 3.1468 (95%)",
        "  true error  0.0020",
        "  samples     1,000,000 (785,902 hits)",
        "  sampler     philox",
        "  seed        42",
    ]
    assert re.search(r"device +CPU: .*3 threads.*\n +rate +[\d.]+ [kMG] samples/s", done.stdout)
    assert done.stderr == ""


def test_a_terminal_gets_a_live_line_that_is_erased_at_the_end(server):
    screen, terminal = pty.openpty()
    done = server.client.run(
        "estimate", "--time", "1s", capture_output=False, stdout=subprocess.PIPE, stderr=terminal
    )
    shown = os.read(screen, 1 << 16).decode()
    assert re.search(r"\d%  pi = 3\.1\d* \+/- \S+  \S+ \w samples/s  \S+ m?s left", shown)
    assert shown.endswith("\r\x1b[K")
    assert "at the time limit" in done.stdout


def test_a_fresh_seed_is_reported_and_repeats(server):
    first, second = (server.client.json("estimate", "--samples", "1e6") for _ in range(2))
    assert first["seed"] != second["seed"]
    assert LOCAL.json("estimate", "--samples", "1e6", "--seed", first["seed"])["hits"] == first["hits"]


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_a_run_stopped_on_time_equals_a_run_of_its_count(server, sampler):
    flags = ["--sampler", sampler, "--seed", 7]
    timed = server.client.json("estimate", *flags, "--time", "100ms")
    assert timed["stop_reason"] == "STOP_REASON_TIME"
    assert (
        server.client.json("estimate", *flags, "--samples", timed["samples"])["results"] == timed["results"]
    )


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_a_tolerance_gives_one_answer_on_any_device_and_threads(server, sampler):
    flags = [
        "--sampler",
        sampler,
        "--seed",
        7,
        "--tolerance",
        "5e-6" if sampler in ("sobol", "lattice") else "5e-4",
    ]
    served = server.client.json("estimate", *flags)
    assert served["stop_reason"] == "STOP_REASON_TOLERANCE"
    assert LOCAL.json("estimate", *flags, "--device", "cpu", "--threads", 5)["results"] == served["results"]


def test_a_missed_tolerance_still_prints_the_estimate(server):
    done = server.client.run("estimate", "--tolerance", "1e-9", "--samples", "1e6")
    assert done.returncode == 3
    assert done.stdout.startswith("pi = 3.1")
    assert "tolerance was not reached" in done.stderr


def test_a_quasi_random_run_reports_its_rounding_replicates_and_gain(server):
    last = server.client.json(
        "estimate", "--sampler", "sobol", "--samples", "1e6", "--replicates", 20, "--seed", 1
    )
    assert (last["samples"], last["replicates"], last["points"]) == (str(20 * 2**16), "20", str(2**16))
    assert [warning["code"] for warning in last["warnings"]] == ["WARNING_CODE_COUNT_ROUNDED"]
    pi = last["results"][0]
    assert pi["standard_error"] == pytest.approx(math.sqrt(pi["replicate_variance"] / 20))
    assert pi["gain"] > 30


def test_sobol_adds_replicates_past_its_range(server):
    flags = ["--sampler", "sobol", "--replicates", 2, "--samples", 2**33 + 1, "--seed", 1]
    last = server.client.json("estimate", *flags)
    assert (last["replicates"], last["points"]) == ("3", str(2**32))
    assert last["results"][0]["value"] == pytest.approx(math.pi, abs=1e-6)


def test_anytime_bounds_are_wider(server):
    pi = server.client.json("estimate", "--samples", "1e9", "--seed", 42, "--anytime")["results"][0]
    assert (pi["upper"] - pi["value"]) / pi["standard_error"] == pytest.approx(5.2, abs=0.05)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--samples 0", "samples must be from 1 to 1e18"),
        ("--samples -5", '"-5" is negative'),
        ("--samples 1.5", "not a whole number"),
        ("--samples abc", "not a count"),
        ("--samples 1000000000000000001", "samples must be from 1 to 1e18"),
        ("--samples 1e30", "too large"),
        ("--confidence 0", "confidence must lie between 0 and 1"),
        ("--confidence 95", "confidence must lie between 0 and 1"),
        ("--confidence nan", "confidence must lie between 0 and 1"),
        ("--sampler halton", "philox, sfc32, mrg31k3p, sobol, lattice"),
        ("--sampler sobol --replicates 1", "replicates must be from 2"),
        ("--sampler sobol --anytime", "pseudo-random"),
        ("--tolerance -1e-3", "tolerance must be"),
        ("--time soon", "not a time"),
        ("--sampler lattice --generating-vector 1,201366", "201366, which is even"),
        ("--samples 1e18 --plot /no/such/folder/a.svg", "cannot write /no/such/folder/a.svg"),
        ("--samples 1e18 --plot a.png", "does not end in .svg"),
        ("--threads 2", "--local"),
        ("--sample 5", "--sample"),
    ],
)
def test_bad_input_names_its_cause_and_the_server_goes_on(server, flags, cause):
    done = server.client.run("estimate", *flags.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert server.client.run("health").stdout == "serving\n"


def test_a_named_server_that_is_gone_is_an_error(start_server):
    gone = start_server("--device", "cpu")
    gone.stop()
    for done in gone.client.run("estimate"), Client().run("health", env={"MCPI_SERVER": gone.address}):
        assert (done.returncode, done.stdout) == (1, "")
        assert gone.address in done.stderr
        assert "Connection refused" in done.stderr


def test_a_proxy_is_not_used_for_loopback(server):
    proxy = f"http://127.0.0.1:{free_port()}"
    assert server.client.run("health", env={"http_proxy": proxy, "https_proxy": proxy}).returncode == 0


def test_asking_for_a_gpu_that_is_not_there_gives_the_reason():
    done = LOCAL.run("estimate", "--device", "gpu", env={"CUDA_VISIBLE_DEVICES": ""})
    assert done.returncode == 1
    assert re.search("no GPU to run on: .*(driver|without the CUDA toolkit|no CUDA-capable)", done.stderr)


def test_the_default_port_is_used_if_a_server_is_there_and_otherwise_it_runs_embedded():
    # In a network namespace of its own, the default port is the test's.
    isolated = [tool("unshare"), "--map-root-user", "--net"]
    if run(*isolated, "true").returncode != 0:
        pytest.skip("this user cannot make a network namespace")
    script = f"""
        {tool("ip")} link set lo up
        {BIN}/mcpi-client info 2>&1 | grep -E 'runs embedded|^server'
        {BIN}/mcpi-client health 2>/dev/null || echo unhealthy
        {BIN}/mcpi-server --device cpu 2>/dev/null &
        for i in $(seq 500); do {BIN}/mcpi-client health 2>/dev/null && break; sleep 0.05; done
        {BIN}/mcpi-client info 2>&1 | grep -E 'runs embedded|^server'
        kill $!
    """
    assert run(*isolated, "sh", "-c", script).stdout.splitlines() == [
        "mcpi-client: no server answers at 127.0.0.1:31415, so this runs embedded",
        "server   embedded",
        "unhealthy",
        "serving",
        "server   127.0.0.1:31415",
    ]


def test_ctrl_c_prints_the_estimate_so_far(server):
    client = server.client.start("estimate", *ENDLESS, "--seed", 3, "--json")
    client.stdout.readline()
    client.send_signal(signal.SIGINT)
    last = last_json(client.stdout.read())
    assert (client.wait(), last["stop_reason"]) == (130, "STOP_REASON_CANCELLED")
    assert server.client.json("estimate", "--seed", 3, "--samples", last["samples"])["hits"] == last["hits"]
    wait_for(lambda: server.metric("mcpi_active_jobs") == 0)


@pytest.mark.parametrize("words", [["estimate"], ["estimate", "--json"], ["points"]])
def test_a_closed_pipe_ends_the_job_quietly(server, words):
    client = server.client.start(*words, *ENDLESS, "--seed", 1)
    wait_for(lambda: server.metric("mcpi_active_jobs") == 1)
    client.stdout.close()
    assert (client.wait(60), client.stderr.read()) == (0, "")
    wait_for(lambda: server.metric("mcpi_active_jobs") == 0)


def test_output_that_cannot_be_written_is_an_error(server):
    with open("/dev/full", "w") as full:
        client = server.client.start("estimate", "--samples", 1, stdout=full)
    assert client.wait() == 1
    assert "No space left" in client.stderr.read()


@pytest.mark.parametrize(
    "flags", [["--samples", "1e7"], ["--samples", 1], ["--sampler", "sobol", "--samples", 1]]
)
def test_the_plot_has_axes_a_band_and_a_legend(server, tmp_path, flags):
    server.client.json("estimate", *flags, "--plot", tmp_path / "run.svg")
    picture = ET.parse(tmp_path / "run.svg").getroot()
    assert {"samples", "pi", "95% interval", "estimate", "true value"} <= set(picture.itertext())
    assert not re.search("nan|inf|href", (tmp_path / "run.svg").read_text())


def test_both_programs_give_their_version(server):
    version = server.client.json("info")["version"]
    for program in "mcpi-client", "mcpi-server":
        assert run(BIN / program, "--version").stdout == f"{program} {version}\n"
