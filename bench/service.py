"""A real mcpi-server on a free loopback port, driven through mcpi-client."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("MCPI_")}


@dataclass
class Service:
    programs: Path
    address: str

    def integrate(self, model: Path, *flags: object) -> tuple[dict[str, Any], float]:
        """The last reply, and the seconds from starting the client to its exit."""
        command = [
            self.programs / "mcpi-client",
            "integrate",
            "--server",
            self.address,
            "--json",
            "--file",
            model,
        ]
        start = time.perf_counter()
        done = subprocess.run(
            [str(word) for word in (*command, *flags)], env=ENVIRONMENT, capture_output=True, text=True
        )
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise RuntimeError(f"{model.name}: {done.stderr}")
        return json.loads(done.stdout.splitlines()[-1]), seconds


class NotServingError(RuntimeError):
    """The server ended before it was ready, as it does when told to use a GPU that is not there."""


@contextmanager
def serve(programs: Path, *flags: str) -> Iterator[Service]:
    command = [
        str(programs / "mcpi-server"),
        "--listen",
        "127.0.0.1:0",
        "--metrics",
        "off",
        "--log-format",
        "json",
    ]
    with tempfile.NamedTemporaryFile("w") as log:
        server = subprocess.Popen([*command, *flags], stderr=log, env=ENVIRONMENT)
        try:
            while True:
                ended = server.poll() is not None
                lines = Path(log.name).read_text().split("\n")[:-1]
                if ready := [line for line in lines if '"event":"ready"' in line]:
                    break
                if ended:
                    raise NotServingError(" ".join(lines))
                time.sleep(0.02)
            yield Service(programs, json.loads(ready[0])["address"])
        finally:
            server.terminate()
            server.wait()
