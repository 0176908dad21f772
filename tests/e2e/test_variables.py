"""Flags and their MCPI_ variables: which wins, and what an empty one does."""


import pytest
from harness import BIN, run

FREE_PORTS = {"MCPI_LISTEN": "127.0.0.1:0", "MCPI_METRICS": "127.0.0.1:0", "MCPI_DEVICE": "cpu"}
SERVER_GUARDS = ["--tls-cert", "--tls-key", "--tls-client-ca", "--token-file"]
SERVER_CAPS = ["--max-jobs", "--max-samples", "--max-time"]
CLIENT_GUARDS = ["--tls-ca", "--client-cert", "--client-key", "--token-file"]


def variable(flag):
    return "MCPI_" + flag[2:].upper().replace("-", "_")


def assert_refused(done, name):
    assert (done.returncode, done.stdout) == (2, "")
    assert name in done.stderr


@pytest.mark.parametrize("flag", SERVER_GUARDS + SERVER_CAPS)
def test_an_empty_guard_stops_the_server_from_starting(flag):
    server = BIN / "mcpi-server"
    assert_refused(run(server, flag, "", env=FREE_PORTS, timeout=20), flag)
    assert_refused(run(server, env=FREE_PORTS | {variable(flag): ""}, timeout=20), variable(flag))


def test_an_empty_value_does_not_turn_a_switch_on():
    flag = "--allow-unauthenticated="
    assert_refused(run(BIN / "mcpi-server", flag, env=FREE_PORTS, timeout=20), flag)


def test_an_empty_variable_is_harmless_under_a_flag_or_where_it_guards_nothing(start_server):
    server = start_server("--max-jobs", 3, env={"MCPI_MAX_JOBS": "", "MCPI_THREADS": ""})
    assert server.client.json("info")["max_jobs"] == 3


@pytest.mark.parametrize("flag", [*CLIENT_GUARDS, "--checkpoint", "--file"])
def test_the_client_refuses_an_empty_path(server, flag):
    assert_refused(server.client.run("integrate", "1", flag, ""), flag)


@pytest.mark.parametrize("flag", [*CLIENT_GUARDS, "--tls"])
def test_the_client_refuses_an_empty_guard_variable(server, flag):
    assert_refused(server.client.run("info", env={variable(flag): ""}), variable(flag))
