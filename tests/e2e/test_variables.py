"""Flags and their MCPI_ variables: which wins, and what an empty one does."""

import re

import pytest
from harness import BIN, Client, run, tool

FREE_PORTS = {"MCPI_LISTEN": "127.0.0.1:0", "MCPI_METRICS": "127.0.0.1:0", "MCPI_DEVICE": "cpu"}
SERVER_GUARDS = ["--tls-cert", "--tls-key", "--tls-client-ca", "--token-file"]
SERVER_CAPS = ["--max-jobs", "--max-jobs-per-token", "--max-memory", "--max-samples", "--max-time"]
CLIENT_GUARDS = ["--tls-ca", "--client-cert", "--client-key", "--token-file"]
COMMANDS = re.findall(r"^  ([a-z]+)  ", run(BIN / "mcpi-client", "--help").stdout, re.MULTILINE)


def variable(flag):
    return "MCPI_" + flag[2:].upper().replace("-", "_")


def assert_refused(done, name):
    assert (done.returncode, done.stdout) == (2, "")
    assert name in done.stderr


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A certificate that is its own authority, its key, and a token."""
    folder = tmp_path_factory.mktemp("files")
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    run(tool("openssl"), *request.split(), "-keyout", "key", "-out", "cert", cwd=folder, check=True)
    (folder / "token").write_text("variables-7c1f0e5b\n")
    return folder / "cert", folder / "key", folder / "token"


def as_words(flags):
    return [f"{flag}={value}" for flag, value in flags.items()]


def guards(files):
    cert, key, token = files
    return {"--tls-cert": cert, "--tls-key": key, "--tls-client-ca": cert, "--token-file": token}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_of_a_commands_flags_beats_its_variable(start_server, files, command):
    cert, key, token = files
    server = start_server("--device=cpu", *as_words(guards(files)))
    flags = {"--server": server.address, "--tls": "true", "--tls-ca": cert, "--client-cert": cert}
    flags |= {"--client-key": key, "--token-file": token, "--retry-time": "1s"}
    usage = Client().run(command, "--help").stdout
    assert set(re.findall(r"Env:(\w+)", usage)) == set(map(variable, flags))
    work = [
        *(["x", "x=0:1"] if "EXPRESSION" in usage else []),
        *(["--samples=32"] if "--samples" in usage else []),
        *(["0"] if command == "cancel" else []),
        *(["--no-browser"] if command == "ui" else []),
    ]

    def assert_answered(*words, env):
        with Client().start(command, *words, env=env) as client:
            if command == "ui" and client.stdout.readline():  # It has reached the server, and would go on.
                client.terminate()
            _, said = client.communicate()
        assert "there is no job 0" in said if command == "cancel" else client.returncode == 0, (env, said)

    for flag, value in flags.items():
        others = [*work, *as_words({name: each for name, each in flags.items() if name != flag})]
        for wrong in "no such value", "":
            assert_answered(*others, f"{flag}={value}", env={variable(flag): wrong})
        assert_answered(*others, env={variable(flag): str(value)})
        assert_refused(Client().run(command, *others, env={variable(flag): "no such value"}), "no such value")


def test_a_token_goes_to_the_server_that_the_flag_names(start_server, files):
    named, other = start_server("--token-file", files[2]), start_server()
    done = named.client.run("info", "--token-file", files[2], env={"MCPI_SERVER": other.address})
    assert named.address in done.stdout
    assert other.metric("mcpi_requests_total") == 0


def test_each_of_the_servers_flags_beats_its_variable(start_server, files):
    flags = guards(files) | {
        "--listen": "127.0.0.1:0",
        "--metrics": "off",
        "--allow-unauthenticated": "false",
    }
    flags |= {"--device": "cpu", "--threads": 1, "--log-format": "json", "--log-level": "info"}
    flags |= {"--kernel-cache": "off"}
    flags |= dict.fromkeys([*SERVER_CAPS, "--drain-time", "--slice-timeout"], 10) | {"--max-memory": "1GiB"}
    assert start_server(*as_words(flags), env={variable(flag): "no such value" for flag in flags}).stop() == 0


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
