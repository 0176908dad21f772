"""Reaching a named server, and losing it."""

import signal
import sys

import mcpi
import pytest
from harness import ROOT, free_port, run, tool
from mcpi import _connection


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize("model", [None, lambda: mcpi.normal() ** 2], ids=["pi", "model"])
def test_a_job_resumes_to_the_same_bits(start_server, caplog, how, model):
    flags = ["--listen", f"127.0.0.1:{free_port()}", "--drain-time", 0, "--threads", 1]
    server = start_server(*flags)
    client = mcpi.connect(server.address)
    updates = client.stream(model, time=1.5, history=True)
    seen = next(update for update in updates if update.samples)
    server.stop(how)
    start_server(*flags)
    *_, last = updates

    assert f"the server at {server.address}" in caplog.text
    assert "reconnected" in caplog.text
    assert (last.stop_reason, last.seed) == ("time", seen.seed)
    assert 1.5 <= last.elapsed_seconds < 3.5
    *_, unbroken = client.stream(model, samples=last.samples, seed=last.seed, history=True)
    assert last.results == unbroken.results
    assert [each for each in last.history if each not in unbroken.history] == []
    assert last.history[0] == unbroken.history[0]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_the_next_call_reaches_a_server_that_has_replaced_the_last(start_server, caplog, how):
    flags = ["--listen", f"127.0.0.1:{free_port()}"]
    server = start_server(*flags)
    client = mcpi.connect(server.address, retry_time=0)
    before = client.estimate(samples=1000, seed=1)
    server.stop(how)
    start_server(*flags)
    assert client.estimate(samples=1000, seed=1).hits == before.hits
    assert not caplog.text


def test_calls_to_this_host_share_one_connection(start_server):
    server = start_server()
    client = mcpi.connect(server.address)
    seen = []
    for _ in range(2):
        client.info()
        seen.append(list(_connection._idle.values()))
    assert len(seen[0]) == 1
    assert seen[0] == seen[1]


def test_a_forked_child_and_its_parent_can_both_go_on_calling(server):
    program = """if True:
        import multiprocessing, sys, mcpi

        def hits(seed):
            return mcpi.connect(sys.argv[1]).estimate(samples=1000, seed=seed).hits

        first = hits(1)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            assert pool.map(hits, [1, 1]) == [first, hits(1)]
    """
    done = run(sys.executable, "-c", program, server.address, env={"PYTHONPATH": str(ROOT / "client/python")})
    assert done.returncode == 0, done.stderr


def test_it_gives_up_after_the_retry_time(start_server, monkeypatch):
    server = start_server()
    monkeypatch.setenv("MCPI_SERVER", server.address)
    monkeypatch.setenv("MCPI_RETRY_TIME", "300ms")
    updates = mcpi.stream(samples=1e18)
    next(updates)
    server.stop(signal.SIGKILL)
    with pytest.raises(mcpi.UnavailableError, match=r"gave up after 0\.3 s"):
        list(updates)
    with pytest.raises(mcpi.UnavailableError, match=f"^the server at {server.address} is unavailable"):
        mcpi.estimate()


def test_loopback_ignores_a_proxy(client, start_server, monkeypatch):
    monkeypatch.setenv("grpc_proxy", f"http://{start_server().metrics_address}")
    for name in ("no_grpc_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert client.estimate(samples=1000).samples == 1000


def test_tokens(start_server, tmp_path, monkeypatch):
    tokens = tmp_path / "tokens"
    tokens.write_text("# Ours\n\nfirst\nsecond\n")
    address = start_server("--token-file", tokens).address
    for settings in ({}, {"token": "third"}):
        with pytest.raises(mcpi.AuthenticationError):
            mcpi.connect(address, **settings).info()
    assert mcpi.connect(address, token="second").points(4).shape == (4, 2)
    monkeypatch.setenv("MCPI_TOKEN_FILE", str(tokens))
    assert mcpi.connect(address).estimate(samples=1000).samples == 1000


def test_tls_with_a_client_certificate(start_server, tmp_path, monkeypatch):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    run(tool("openssl"), *request.split(), "-keyout", key, "-out", cert, check=True)
    address = start_server("--tls-cert", cert, "--tls-key", key, "--tls-client-ca", cert).address
    for settings in ({}, {"tls": True}, {"tls_ca": cert}, {"client_cert": cert, "client_key": key}):
        with pytest.raises(mcpi.UnavailableError):
            mcpi.connect(address, **settings).info()
    monkeypatch.setenv("MCPI_TLS_CA", str(cert))
    assert mcpi.connect(address, client_cert=cert, client_key=key).estimate(samples=1000).samples == 1000


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"server": "no port"}, "write HOST:PORT"),
        ({"tls_ca": "missing.pem"}, "cannot read missing.pem"),
        ({"tls_ca": "empty"}, "not a PEM file"),
        ({"client_key": "key.pem"}, "given together"),
        ({"token_file": "empty"}, "holds no token"),
        ({"tls_ca": ""}, "tls_ca is empty"),
        ({"client_cert": "", "client_key": ""}, "client_key is empty"),
        ({"token_file": ""}, "token_file is empty"),
        ({"token": "two words"}, "no spaces"),
        ({"retry_time": -1}, "not a time"),
        ({"tsl": True}, "no setting 'tsl'"),
    ],
)
def test_bad_settings(server, tmp_path, monkeypatch, settings, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").touch()
    (tmp_path / "key.pem").write_text("-----BEGIN PRIVATE KEY-----")
    with pytest.raises(mcpi.InputError, match=message):
        mcpi.connect(**{"server": server.address} | settings).info()


@pytest.mark.parametrize("name", ["TLS", "TLS_CA", "CLIENT_CERT", "CLIENT_KEY", "TOKEN_FILE"])
def test_an_empty_variable_does_not_drop_a_guard(client, monkeypatch, name):
    monkeypatch.setenv(f"MCPI_{name}", "")
    with pytest.raises(mcpi.InputError, match=f"MCPI_{name} is empty"):
        client.info()
