"""Starts the real programs. A client is always given a server that the test started, or --local."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("MCPI_TEST_BIN", ROOT / "build/bin")).resolve()
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("MCPI_")}
ENVIRONMENT["MCPI_KERNEL_CACHE"] = "off"  # Or embedded servers would write in the user's home.
ENVIRONMENT.setdefault("POCL_CACHE_DIR", str(ROOT / "build/pocl-cache"))  # As would PoCL.
SAMPLERS = ["philox", "sfc32", "mrg31k3p", "sobol", "lattice", "curand"]
ENDLESS = ["--samples", "1e18"]

# A legal model whose least slice takes seconds on a CPU.
SINES = "sin(" * 10 + "y" + " * 1e300)" * 10
SLOWEST = f"over x = 1:2; y = x; for i in 1:220000 {{ y = {SINES} }}; y"

# The most results. Their state is several times gRPC's default for a message.
WIDE = "z = normal(0, 1); k = cumsum(zeros(10000) + 1); out price = max(z - k / 2000, 0)"

# About one sample in a hundred breaks line 2, which no result reads. Each comes with its error's words.
BROKEN_RULES = {
    "assert": ("over x = 0:1\nassert(x < 0.99)\nout one = 1", "assertion is false"),
    "while": (
        "over x = 0:1; y = x\nwhile y < 1 limit 7 { y = 2 * y }\nout a = [x, 2 * x]",
        "still true after its limit of 7 passes",
    ),
}


def tool(name):
    """The path of a program that not every machine has. CI must have it."""
    path = shutil.which(name, path=f"{ROOT}/.tools/conda/bin:{os.environ['PATH']}")
    if path is None:
        assert not os.environ.get("CI"), f"{name} is not installed"
        pytest.skip(f"{name} is not installed; scripts/setup check installs it")
    return path


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=10) as reply:
        return reply.read().decode()


def run(*command, env=None, **options):
    options = {"capture_output": True, "text": True, "timeout": 240, **options}
    return subprocess.run([str(word) for word in command], env=ENVIRONMENT | (env or {}), **options)


def last_json(output):
    return json.loads(output.splitlines()[-1])


class Client:
    """mcpi-client, with flags that say where it runs."""

    def __init__(self, *where):
        self.where = where

    def command(self, name, *flags):
        return [str(word) for word in (BIN / "mcpi-client", name, *self.where, *flags)]

    def run(self, *words, **options):
        return run(*self.command(*words), **options)

    def json(self, name, *flags):
        """The last reply of a command that must succeed."""
        done = self.run(name, "--json", *flags)
        assert done.returncode == 0, done.stderr
        return last_json(done.stdout)

    def start(self, *words, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        return subprocess.Popen(self.command(*words), env=ENVIRONMENT | (env or {}), **options)


LOCAL = Client("--local")


class Server:
    """mcpi-server on free loopback ports. It is ready once it has been made."""

    def __init__(self, log_path, *flags, program=(BIN / "mcpi-server",), env=None):
        self.log_path = log_path
        defaults = {"MCPI_LISTEN": "127.0.0.1:0", "MCPI_METRICS": "127.0.0.1:0", "MCPI_LOG_FORMAT": "json"}
        with log_path.open("w") as log:
            command = [str(word) for word in (*program, *flags)]
            self.process = subprocess.Popen(command, stderr=log, env=ENVIRONMENT | defaults | (env or {}))
        wait_for(lambda: self.events("ready") or self.process.poll() is not None)
        assert self.events("ready"), log_path.read_text()
        self.address = self.events("ready")[0]["address"]
        self.metrics_address = self.events("ready")[0]["metrics"]
        self.client = Client("--server", self.address)

    def events(self, name):
        lines = self.log_path.read_text().split("\n")[:-1]
        return [json.loads(line) for line in lines if f'"event":"{name}"' in line]

    def metric(self, name, **labels):
        """The sum of the series with these labels, of which there must be one."""
        families = text_string_to_metric_families(fetch(f"http://{self.metrics_address}/metrics"))
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        values = [sample.value for sample in samples if labels.items() <= sample.labels.items()]
        assert values, f"no series {name} {labels}"
        return sum(values)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(60)
