"""Closed by default: TLS, client certificates and bearer tokens."""

import os

import mcpi
import pytest
from harness import BIN, Client, run, tool

TOKENS = ["first-7c1f0e5b", "second-90aa42d3"]


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    """Two authorities: `ca` signs `server` and `client`, and `rogue` signs itself."""
    folder = tmp_path_factory.mktemp("keys")

    def make(name, *flags):
        request = ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
        names = ["-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
        run(tool("openssl"), *request, *names, *flags, cwd=folder, check=True)

    make("ca"), make("rogue")
    make("server", "-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "subjectAltName=IP:127.0.0.1")
    make("client", "-CA", "ca.pem", "-CAkey", "ca.key")
    # As Notepad would save it.
    (folder / "tokens").write_bytes(f"\ufeff# The team\r\n{TOKENS[0]} \r\n\r\n{TOKENS[1]}".encode())
    return folder


def tls(keys):
    return ["--device", "cpu", "--tls-cert", keys / "server.pem", "--tls-key", keys / "server.key"]


def works(client, *flags):
    done = client.run("estimate", "--samples", "1e6", "--seed", 42, *flags)
    assert done.returncode in (0, 1), done.stderr
    return "785,902" in done.stdout


def test_tls_is_required_and_the_server_is_verified(start_server, keys):
    client = start_server(*tls(keys)).client
    assert works(client, "--tls-ca", keys / "ca.pem")
    assert not works(client, "--tls-ca", keys / "rogue.pem")
    assert not works(client, "--tls")
    assert not works(client)


def test_a_client_certificate_must_come_from_the_authority(start_server, keys):
    server = start_server(*tls(keys), "--tls-client-ca", keys / "ca.pem")
    client = Client("--server", server.address, "--tls-ca", keys / "ca.pem")
    assert works(client, "--client-cert", keys / "client.pem", "--client-key", keys / "client.key")
    assert not works(client, "--client-cert", keys / "rogue.pem", "--client-key", keys / "rogue.key")
    assert not works(client)


@pytest.mark.parametrize(
    ("served", "settings", "flag", "keyword"),
    [
        ("tls", {}, "try --tls or --tls-ca", "try tls=True or tls_ca"),
        ("tls", {"tls_ca": "rogue.pem"}, "give --tls-ca the authority", "give tls_ca the authority"),
        ("tls", {"tls_ca": "client.key"}, "--tls-ca must be a certificate", "tls_ca must be a certificate"),
        ("plain", {"tls_ca": "ca.pem"}, "try without --tls", "try without tls"),
        ("mutual", {"tls_ca": "ca.pem"}, "try --client-cert", "want a client_cert"),
        (
            "mutual",
            {"tls_ca": "ca.pem", "client_cert": "rogue.pem", "client_key": "rogue.key"},
            "signed --client-cert",
            "an authority that it trusts",
        ),
    ],
)
def test_a_tls_mismatch_says_what_to_try(start_server, keys, served, settings, flag, keyword):
    ways = {"plain": [], "tls": tls(keys), "mutual": [*tls(keys), "--tls-client-ca", keys / "ca.pem"]}
    server = start_server(*ways[served])
    files = {name: keys / file for name, file in settings.items()}
    flags = [f"--{name.replace('_', '-')}={path}" for name, path in files.items()]
    assert flag in server.client.run("estimate", *flags).stderr
    with pytest.raises(mcpi.UnavailableError, match=keyword):
        mcpi.connect(server.address, **files).estimate()


def test_every_call_but_health_needs_a_token_and_none_is_logged(start_server, keys, tmp_path):
    server = start_server(*tls(keys), "--token-file", keys / "tokens")
    client = Client("--server", server.address, "--tls-ca", keys / "ca.pem")
    for token, valid in (TOKENS[1], True), (TOKENS[0][:-1], False), (TOKENS[0] + "x", False):
        (tmp_path / "token").write_text(token + "\n")
        assert works(client, "--token-file", tmp_path / "token") == valid
    assert client.run("info", env={"MCPI_TOKEN_FILE": str(keys / "tokens")}).returncode == 0

    for command in "estimate", "points", "info":
        done = client.run(command)
        assert (done.returncode, done.stdout) == (1, "")
        assert "bearer token" in done.stderr
    assert client.run("health").returncode == 0
    assert server.metric("mcpi_requests_total", outcome="unauthenticated") == 5
    server.stop()
    assert not any(token[:-1] in server.log_path.read_text() for token in TOKENS)


def test_listening_beyond_loopback_needs_authentication_or_the_flag(start_server, keys):
    # In a network namespace of its own, no real interface is opened.
    isolated = (tool("unshare"), "--map-root-user", "--net", BIN / "mcpi-server")
    if run(*isolated, "--version").returncode != 0:
        pytest.skip("this user cannot make a network namespace")
    everywhere = ["--listen", "0.0.0.0:0", "--metrics", "off"]
    for flags in [], tls(keys):
        done = run(*isolated, *everywhere, *flags)
        assert done.returncode == 2
        assert "--allow-unauthenticated" in done.stderr
    for flags in (
        ["--allow-unauthenticated"],
        ["--token-file", keys / "tokens"],
        [*tls(keys), "--tls-client-ca", keys / "ca.pem"],
    ):
        assert start_server(*everywhere, *flags, program=isolated).address.startswith("0.0.0.0:")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--tls-cert server.pem", "both --tls-cert and --tls-key"),
        ("--tls-client-ca ca.pem", "both --tls-cert and --tls-key"),
        ("--tls-cert server.pem --tls-key client.key", "client.key is not the unencrypted PEM key"),
        ("--tls-cert tokens --tls-key server.key", "tokens is not a PEM certificate"),
        ("--tls-cert missing --tls-key server.key", "cannot read missing"),
        (f"--token-file {os.devnull}", "holds no token"),
        ("--token-file server.pem", "server.pem, line 1"),
    ],
)
def test_bad_credentials_stop_the_server_from_starting(keys, flags, cause):
    done = run(BIN / "mcpi-server", "--listen", "127.0.0.1:0", "--metrics", "off", *flags.split(), cwd=keys)
    assert done.returncode == 2
    assert cause in done.stderr
