"""An address that the server cannot use gets its true reason."""

import json
import socket
import subprocess

import pytest
from harness import BIN, fetch, run

SERVER = [BIN / "mcpi-server", "--device", "cpu", "--log-format", "json"]


@pytest.mark.parametrize("flag", ["--listen", "--metrics"])
def test_another_machines_address(flag):
    elsewhere = "203.0.113.1:0"  # Reserved for documentation.
    free = {"MCPI_LISTEN": "127.0.0.1:0", "MCPI_METRICS": "off"}
    done = run(*SERVER, "--allow-unauthenticated", flag, elsewhere, env=free, timeout=20)
    assert done.returncode == 1
    assert f"on {elsewhere}: the address is not this machine's" in done.stderr


def test_metrics_are_served_on_ipv6_unless_the_library_lacks_it():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    command = [*SERVER, "--listen", "[::1]:0", "--metrics", "[::1]:0"]
    server = subprocess.Popen(command, env={}, stderr=subprocess.PIPE, text=True)
    try:
        event = next(
            json.loads(line) for line in server.stderr if '"ready"' in line or '"cannot_start"' in line
        )
        if event["event"] == "ready":
            assert "mcpi_build_info" in fetch(f"http://{event['metrics']}/metrics")
        else:
            assert "civetweb library has no IPv6" in event["error"]
    finally:
        server.kill()
        server.wait()
