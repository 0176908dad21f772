"""A real mcpi-server on a free loopback port, and calls to it from the C++ client."""

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from .problems import PROBLEMS, model_of
from .runs import PeerError, Run


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("MCPI_")}


def caching_in(folder: str) -> dict[str, str]:
    """An environment in which CUDA and mcpi keep their compiled kernels there."""
    return environment() | {"CUDA_CACHE_PATH": folder, "XDG_CACHE_HOME": folder}


class NotServingError(RuntimeError):
    """The server ended before it was ready, as it does when told to use a GPU that is not there."""


@contextmanager
def serve(programs: Path, *flags: str) -> Iterator[str]:
    """Gives its address."""
    command = [str(programs / "mcpi-server"), "--listen=127.0.0.1:0", "--metrics=off", "--log-format=json"]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        # With empty caches, a model that is new to the server is really compiled.
        server = subprocess.Popen([*command, *flags], stderr=log, env=caching_in(folder))
        try:
            while True:
                ended = server.poll() is not None
                lines = Path(log.name).read_text().split("\n")[:-1]
                if ready := [line for line in lines if '"event":"ready"' in line]:
                    break
                if ended:
                    raise NotServingError(re.sub(r'{.*"error":"(.*)"}', r"\1", " ".join(lines)))
                time.sleep(0.002)
            yield json.loads(ready[0])["address"]
        finally:
            server.kill()
            server.wait()


class LineProgram:
    """A program that answers each line with a line of JSON. It ends when its stdin closes."""

    def __init__(self, *command: str | Path) -> None:
        self._name = Path(command[0]).name
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment())

    def ask(self, line: str) -> Any:
        print(line, file=self._process.stdin, flush=True)
        return self.read()

    def read(self) -> Any:
        assert self._process.stdout is not None
        if not (line := self._process.stdout.readline()):
            raise PeerError(f"{self._name} ended with status {self._process.wait()}")
        return json.loads(line)

    def close(self) -> None:
        self._process.communicate()


class Caller(LineProgram):
    """A client that stays connected, and times each whole call."""

    def __init__(self, programs: Path, server: str) -> None:
        super().__init__(programs / "mcpi-bench", "calls", server)

    def call(self, **request: object) -> Any:
        """Gives the `reply`, and the `seconds` that it took."""
        return self.ask(json.dumps(request))

    def estimate(self, problem: str, precision: str, **request: object) -> Run:
        if problem != "pi":
            request["model"] = model_of(problem) | {"precision": f"PRECISION_{precision.upper()}"}
        answer = self.call(**request, **PROBLEMS[problem].request)
        if "tolerance" in request and not answer["reply"].get("toleranceMet"):
            raise PeerError("the tolerance was not met")
        return read_reply(problem, answer["reply"], answer["seconds"])


def read_reply(problem: str, reply: dict[str, Any], seconds: float) -> Run:
    result = next(each for each in reply["results"] if PROBLEMS[problem].result in ("", each["name"]))
    values = {each["name"]: each.get("value", 0) for each in reply["results"]}
    derived = tuple(float(values[name]) for name in PROBLEMS[problem].derived)
    run = Run(result.get("value", 0), int(reply["samples"]), seconds=seconds, derived=derived)
    if not PROBLEMS[problem].deviation:
        run = replace(run, error=float(result.get("standardError", 0)))
    if PROBLEMS[problem].log_evidence:
        evidence = next(each for each in reply["results"] if each["name"] == "log_evidence")
        run = replace(run, log_evidence=float(evidence["value"]))
    return read_adaptation(reply, run)


def read_adaptation(reply: dict[str, Any], run: Run) -> Run:
    """The run, with what the pilot of `adapt` cost and learned, if it had one."""
    if "adaptation" not in reply:
        return run
    adaptation = reply["adaptation"]
    changes = " + ".join(adaptation.get("changes", [])) or "no change"
    learned = changes if adaptation.get("settled") else f"{changes}, unsettled"
    return replace(run, pilot_seconds=reply.get("pilot", {}).get("seconds", 0), learned=learned)
