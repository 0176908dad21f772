import json
import re
import signal
import socket
import subprocess

import pytest
from harness import BIN, ENDLESS, ENVIRONMENT, SAMPLERS, Client, run, tool, wait_for

FREE_PORTS = {"MCPI_LISTEN": "127.0.0.1:0", "MCPI_METRICS": "127.0.0.1:0"}


def grpcurl(server, *words):
    *flags, method = words
    return run(tool("grpcurl"), "-plaintext", *flags, server.address, method)


def test_grpcurl_makes_the_call_through_reflection(server):
    assert {"mcpi.v1.EstimatorService", "grpc.health.v1.Health"} <= set(
        grpcurl(server, "list").stdout.split()
    )
    reply = grpcurl(server, "-d", '{"samples": 1000000, "seed": 42}', "mcpi.v1.EstimatorService/Estimate")
    assert '"hits": "785902"' in reply.stdout
    assert '"SERVING"' in grpcurl(server, "grpc.health.v1.Health/Check").stdout
    refusal = grpcurl(server, "-d", '{"samples": 0}', "mcpi.v1.EstimatorService/Estimate")
    assert "InvalidArgument" in refusal.stderr


def test_metrics_start_at_zero_and_count_the_work(start_server):
    server = start_server("--device", "cpu")
    assert [server.metric("mcpi_samples_total", device="cpu", sampler=name) for name in SAMPLERS] == [
        0
    ] * len(SAMPLERS)
    server.client.json("estimate", "--sampler", "sfc32", "--samples", 30_000_001)
    server.client.run("estimate", "--samples", 0)
    assert server.metric("mcpi_samples_total", sampler="sfc32") == 30_000_001
    assert server.metric("mcpi_requests_total", method="estimate", outcome="ok") == 1
    assert server.metric("mcpi_requests_total", method="estimate", outcome="invalid") == 1
    assert server.metric("mcpi_request_duration_seconds_count", method="estimate") == 2
    busy = server.metric("mcpi_device_busy_seconds_total", device="cpu")
    assert 0 < busy <= server.metric("mcpi_request_duration_seconds_sum")
    assert server.metric("mcpi_active_jobs") == 0


def test_a_lost_client_or_a_deadline_stops_the_work(start_server):
    server = start_server("--device", "cpu")
    client = server.client.start("estimate", *ENDLESS, "--json")
    client.stdout.readline()
    client.kill()
    wait_for(lambda: server.metric("mcpi_requests_total", outcome="cancelled") == 1)
    grpcurl(server, "-max-time", 1, "-d", '{"time_limit_seconds": 500}', "mcpi.v1.EstimatorService/Estimate")
    wait_for(lambda: server.metric("mcpi_requests_total", outcome="deadline_exceeded") == 1)
    assert server.metric("mcpi_active_jobs") == 0


@pytest.mark.parametrize("flag", ["--listen", "--metrics"])
def test_a_taken_port_fails_by_name(server, flag):
    with socket.create_server(("127.0.0.1", 0)) as other:
        for taken in server.address, f"127.0.0.1:{other.getsockname()[1]}":
            done = run(BIN / "mcpi-server", "--device", "cpu", flag, taken, env=FREE_PORTS)
            assert done.returncode == 1
            assert re.search(f"cannot_start .* on {taken}: the port is taken", done.stderr)


def test_demanding_a_gpu_that_is_not_there_fails_with_the_reason():
    done = run(BIN / "mcpi-server", "--device", "gpu", env=FREE_PORTS | {"CUDA_VISIBLE_DEVICES": ""})
    assert done.returncode == 1
    assert re.search("no GPU to run on: .*(driver|without the CUDA toolkit|no CUDA-capable)", done.stderr)


@pytest.mark.parametrize(
    ("flag", "value"),
    [
        ("--threads", "0"),
        ("--max-jobs", "many"),
        ("--listen", "31415"),
        ("--device", "tpu"),
        ("--max-time", "-1s"),
    ],
)
def test_a_bad_flag_or_variable_is_refused_by_name(flag, value):
    variable = "MCPI_" + flag[2:].upper().replace("-", "_")
    as_flag = run(BIN / "mcpi-server", f"{flag}={value}", env=FREE_PORTS)
    for done in as_flag, run(BIN / "mcpi-server", env=FREE_PORTS | {variable: value}):
        assert done.returncode == 2
        assert flag in done.stderr


def test_every_flag_has_a_variable_and_the_flag_wins(start_server):
    usage = run(BIN / "mcpi-server", "--help").stdout
    flags = set(re.findall(r"^ {2,10}--([\w-]+)", usage, re.MULTILINE)) - {"version"}
    assert {f"MCPI_{flag.upper().replace('-', '_')}" for flag in flags} == set(re.findall(r"MCPI_\w+", usage))
    server = start_server(
        "--max-jobs", 3, env={"MCPI_MAX_JOBS": "7", "MCPI_MAX_SAMPLES": "1e6", "MCPI_DEVICE": "cpu"}
    )
    info = server.client.json("info")
    assert (info["max_jobs"], info["max_samples"], len(info["devices"])) == (3, "1000000", 1)


def test_a_full_server_refuses_at_once(start_server):
    server = start_server("--device", "cpu", "--max-jobs", 1)
    running = server.client.start("estimate", *ENDLESS, "--json")
    running.stdout.readline()
    refused = server.client.run("estimate", "--samples", 1)
    running.kill()
    assert refused.returncode == 1
    assert "limit of 1 jobs" in refused.stderr
    assert server.metric("mcpi_requests_total", outcome="full") == 1


def test_caps_refuse_what_is_asked_past_them_and_end_the_rest(start_server):
    server = start_server("--device", "cpu", "--max-samples", "1e15", "--max-time", "200ms")
    for words in (
        ["estimate", "--samples", "2e15"],
        ["estimate", "--time", "1s"],
        ["points", "--samples", "2e15"],
    ):
        done = server.client.run(*words)
        assert done.returncode == 2
        assert "caps a request at" in done.stderr
    for flags, exit_code in (["--samples", "1e15"], 1), (["--tolerance", "1e-9"], 3):
        done = server.client.run("estimate", *flags)
        assert done.returncode == exit_code
        assert "at the server's cap" in done.stdout


def test_sigterm_lets_a_short_job_finish_hands_a_long_one_over_and_exits_0(start_server):
    server = start_server("--device", "cpu", "--drain-time", "1h")
    short = server.client.start("estimate", "--time", "2s", "--json")
    long = server.client.start("estimate", *ENDLESS, "--json", "--retry-time", 0)
    short.stdout.readline(), long.stdout.readline()
    server.process.send_signal(signal.SIGTERM)
    wait_for(lambda: server.events("estimate"))
    assert server.client.run("health").stdout == "not serving\n"
    assert (server.process.wait(60), short.wait(), long.wait()) == (0, 0, 1)
    assert [event["outcome"] for event in server.events("estimate")] == ["handed_over", "ok"]


def test_a_client_that_is_stopped_does_not_hold_up_the_exit(start_server):
    server = start_server("--device", "cpu", "--drain-time", "100ms")
    reader = server.client.start("points", *ENDLESS)
    reader.stdout.readline()
    reader.send_signal(signal.SIGSTOP)
    server.process.terminate()
    try:
        assert server.process.wait(10) == 0
    finally:
        reader.kill()


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_a_job_logs_one_line_that_a_user_cannot_forge(tmp_path, log_format):
    command = [BIN / "mcpi-server", "--device", "cpu", "--log-format", log_format]
    server = subprocess.Popen(command, env=ENVIRONMENT | FREE_PORTS, stderr=subprocess.PIPE, text=True)
    address = next(found[1] for line in server.stderr if (found := re.search(r'address"?[=:]"(.+?)"', line)))
    client = Client("--server", address)
    client.run("estimate", "--samples", 1000, "--seed", 42)
    client.run("estimate", "--sampler", 'x"\n\r\x1b[2J\u2028 outcome="ok"')
    server.terminate()
    jobs = [line for line in server.stderr.read().splitlines() if not re.search("draining|stopped", line)]
    assert len(jobs) == 2
    assert all(line.isprintable() for line in jobs)
    if log_format == "json":
        assert sorted(json.loads(line)["outcome"] for line in jobs) == ["invalid", "ok"]
    else:
        assert sorted(re.findall(r' outcome="(\w+)"', "".join(jobs))) == ["invalid", "ok"]


def test_a_models_text_stays_out_of_the_log_and_only_a_new_shape_compiles(start_server):
    server = start_server()
    assert server.client.run("integrate", "my_secret + 1").returncode == 2
    for seed in 1, 2:
        server.client.json(
            "integrate", "param a = 1; a * uniform(0, 1)", "--set", f"a={seed}", "--seed", seed
        )
    on_gpu = any(event["id"].startswith("gpu") for event in server.events("device"))
    assert server.metric("mcpi_model_compiles_total") == on_gpu
    assert (server.metric("mcpi_model_cache_hits_total") > 0) == on_gpu
    server.stop()
    assert [event["problem"] for event in server.events("estimate")] == ["model"] * 3
    assert "my_secret" not in server.log_path.read_text()
