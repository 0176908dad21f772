"""The server that the package starts when none is named."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import mcpi
import pytest
from harness import ENVIRONMENT, wait_for

# Like a notebook's kernel: it runs a job for each line that it reads, and outlives an interrupt.
KERNEL = """
import os, sys, threading, mcpi
from mcpi import _private_server

starter = threading.Thread(target=mcpi.info)  # The server must not end with the thread that started it.
starter.start()
starter.join()
for line in sys.stdin:
    if line == "fork\\n" and os.fork() == 0:
        sys.stdin.read()
        os._exit(0)
    try:
        for update in mcpi.stream(samples=1e18 if line == "endless\\n" else 1000):
            server = _private_server._server
            print(server.process.pid, server.connection.address, update.samples, flush=True)
    except KeyboardInterrupt:
        print("interrupted", flush=True)
"""


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def ask(kernel, line="short"):
    print(line, file=kernel.stdin, flush=True)
    pid, address, _ = kernel.stdout.readline().split()
    return int(pid), address


@pytest.fixture
def kernel(user_environment):
    for_other_servers = {"MCPI_MAX_SAMPLES": "bad", "MCPI_TLS_CERT": "missing", "MCPI_LOG_LEVEL": "error"}
    env = ENVIRONMENT | user_environment | for_other_servers | {"MCPI_TLS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", KERNEL], env=env, start_new_session=True, **pipes
    ) as process:
        yield process
        process.kill()


@pytest.mark.parametrize(("given", "used"), [("", "on"), ("off", "off")])
def test_it_keeps_kernels_unless_told_not_to(python, given, used):
    program = """
import mcpi
mcpi.info()
print(*open(f"/proc/{mcpi._private_server._server.process.pid}/environ").read().split("\\0"), sep="\\n")
"""
    assert f"MCPI_KERNEL_CACHE={used}" in python(program, MCPI_KERNEL_CACHE=given).splitlines()


def test_it_is_private_survives_an_interrupt_and_stops_at_exit(kernel):
    pid, address = ask(kernel, "endless")
    with pytest.raises(mcpi.AuthenticationError):
        mcpi.connect(address).info()
    os.killpg(kernel.pid, signal.SIGINT)
    assert "interrupted\n" in kernel.stdout
    assert ask(kernel) == (pid, address)
    kernel.stdin.close()
    assert kernel.wait(30) == 0
    assert not running(pid)


def test_it_does_not_outlive_a_killed_python_even_if_a_fork_does(kernel):
    pid, _ = ask(kernel, "fork")
    assert running(pid)
    kernel.kill()
    wait_for(lambda: not running(pid), 10)


def test_it_is_started_again_if_it_dies(kernel):
    pid, _ = ask(kernel)
    os.kill(pid, signal.SIGKILL)
    wait_for(lambda: not running(pid) and len(os.listdir(f"/proc/{pid}/task")) == 1)
    assert ask(kernel)[0] != pid


def test_it_says_why_there_is_none(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    with pytest.raises(mcpi.UnavailableError, match=r"(?s)MCPI_SERVER.*cmake --build"):
        mcpi.estimate()
    broken = tmp_path / "mcpi-server"
    broken.write_text("#!/bin/sh\necho a library is missing >&2\n")
    broken.chmod(0o755)
    with pytest.raises(mcpi.UnavailableError, match="did not start:\na library is missing"):
        mcpi.estimate()
