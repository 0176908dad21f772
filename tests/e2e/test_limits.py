"""A job that asks too much of the server's time or memory harms no other."""

import json
import os
import re
import signal

import pytest
from harness import BIN, ENDLESS, LOCAL, SLOWEST, run, tool, wait_for

REPLICATED = ["over x = 0:1; y = x; for i in 1:1200000 { y = sin(y) + x }; y", "--sampler", "sobol"]


def slow_to_check(a):
    return [SLOWEST.replace("over x = 1:2", f"param a = {a}; x = a * uniform(1, 2)"), "--precision", "single"]


def phases(server):
    return [job["phase"].removeprefix("JOB_PHASE_") for job in server.client.json("jobs")["jobs"]]


@pytest.fixture
def background():
    """Starts clients that end with the test."""
    started = []

    def start(client, *words):
        started.append(client.start(*words))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_a_slice_past_the_timeout_fails_only_its_job(start_server):
    server = start_server("--device", "cpu", "--threads", 1, "--slice-timeout", "500ms")
    done = server.client.run("integrate", SLOWEST)
    assert done.returncode == 1
    assert "too slow for this server" in done.stderr
    assert server.client.json("estimate", "--samples", "1e6", "--seed", 42)["hits"] == "785902"
    assert server.stop() == 0


def test_a_slow_model_holds_up_no_other_job_on_its_only_thread(start_server, background):
    server = start_server("--device", "cpu", "--threads", 1)
    background(server.client, "integrate", SLOWEST)
    wait_for(lambda: phases(server) == ["SAMPLING"])
    server.client.json("integrate", "x", "x=0:1", "--samples", 1000)
    assert server.metric("mcpi_samples_total") == 1000


def test_a_time_limit_ends_a_job_that_has_no_estimate(start_server):
    capped = start_server("--device", "cpu", "--max-time", "300ms")
    for client, flags in (capped.client, []), (LOCAL, ["--time", "300ms"]):
        done = client.run("integrate", *REPLICATED, "--replicates", 4096, "--device", "cpu", *flags)
        assert (done.returncode, done.stdout) == (1, "")
        assert done.stderr.startswith("mcpi-client: the time limit of 0.3 s passed")
    assert capped.metric("mcpi_requests_total", outcome="cut_short") == 1


def test_slow_checks_hold_up_no_small_model_and_outlast_no_time_limit(start_server, background):
    server = start_server("--device", "cpu")
    for a in range(1, 25):
        background(server.client, "integrate", *slow_to_check(a))
    wait_for(lambda: len(phases(server)) == 24)
    server.client.json("integrate", "x", "x=0:1", "--samples", 1000)
    assert phases(server).count("CHECKING") > 4
    late = server.client.run("integrate", *slow_to_check(25), "--time", "1ms")
    assert "still being checked" in late.stderr


@pytest.mark.parametrize("command", [["points"], ["sample", "uniform(0, 1)"]])
def test_a_stalled_reader_is_not_sampling_and_loses_its_place_at_the_cap(start_server, background, command):
    server = start_server("--device", "cpu", "--max-jobs", 1, "--max-time", "3s")
    reader = background(server.client, *command, *ENDLESS)
    reader.stdout.readline()
    wait_for(lambda: (server.metric("mcpi_sampling_jobs"), server.metric("mcpi_active_jobs")) == (0, 1), 3)
    wait_for(lambda: server.metric("mcpi_active_jobs") == 0)
    server.client.json("estimate", "--samples", 1000)
    assert server.metric("mcpi_job_memory_bytes") > 0
    assert re.search("server('s)? cap", reader.communicate()[1])
    wait_for(lambda: server.metric("mcpi_job_memory_bytes") == 0)


def test_memory_refuses_a_job_until_another_leaves(start_server, background):
    server = start_server("--device", "cpu", "--max-memory", "40MiB")
    rows = ["sample", "uniform(0, 1)", *ENDLESS]
    first = background(server.client, *rows)
    first.stdout.readline()
    refused = server.client.run(*rows)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "no memory free" in refused.stderr
    server.client.json("integrate", "x", "x=0:1")

    first.send_signal(signal.SIGKILL)
    wait_for(lambda: server.metric("mcpi_job_memory_bytes") == 0)
    assert background(server.client, *rows).stdout.readline()


def test_memory_is_capped_by_default(server):
    machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
    assert 0 < server.metric("mcpi_max_job_memory_bytes") <= machine / 2


def test_threads_follow_the_affinity_mask():
    one = [tool("taskset"), "-c", min(os.sched_getaffinity(0))]
    devices = json.loads(run(*one, BIN / "mcpi-client", "info", "--local", "--json").stdout)["devices"]
    assert ", 1 thread, " in devices[-1]["name"]


def test_a_cap_on_memory_that_holds_no_job_is_refused_at_the_start():
    done = run(
        BIN / "mcpi-server", "--listen", "127.0.0.1:0", "--metrics", "off", "--max-memory", 512, timeout=20
    )
    assert done.returncode == 2
    assert "at least 16MiB" in done.stderr
