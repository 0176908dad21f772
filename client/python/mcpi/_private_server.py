"""The mcpi-server that this process starts for itself when no server is named."""

import atexit
import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from ._connection import Connection, close_idle
from .errors import UnavailableError

_START_SECONDS = 120  # Many GPUs can take a while.
_STOP_SECONDS = 5

# The server's stdin is a pipe from this process, which closes however this process ends. A subshell waits for
# that, and then stops its own process group, which holds only itself and the server.
_TETHER = 'exec 3<&0; { read -r _ <&3; kill 0; } & exec "$@"'
_FLAGS = ["--listen=127.0.0.1:0", "--metrics=off", "--drain-time=0", "--log-format=json"]

_NOT_INSTALLED = """\
no server is named, and there is no mcpi-server on PATH. Either
  - name one that is running: mcpi.connect("HOST:PORT"), or set MCPI_SERVER; or
  - on x86-64 Linux, install mcpi-montecarlo's platform wheel, which holds one; or
  - build one in mcpi's repository, and add build/bin to PATH:
      cmake --preset default && cmake --build build --target mcpi-server"""


def _find_program() -> tuple[str, Mapping[str, str]]:
    """With its environment. The platform wheel's comes first, since it is of this package's release."""
    with contextlib.suppress(ModuleNotFoundError):
        import mcpi_programs

        return f"{mcpi_programs.FOLDER}/mcpi-server", mcpi_programs.environment()
    program = shutil.which("mcpi-server") or shutil.which("mcpi-server", path=Path(sys.prefix, "bin"))
    if program is None:
        raise UnavailableError(_NOT_INSTALLED)
    return program, os.environ


class _Server:
    def __init__(self) -> None:
        program, environment = _find_program()
        variables = {name: value for name, value in environment.items() if not name.startswith("MCPI_")}
        # An older server would refuse this as a flag.
        variables["MCPI_KERNEL_CACHE"] = environment.get("MCPI_KERNEL_CACHE") or "on"
        token = secrets.token_urlsafe()  # Other users of this host can reach the port.
        with tempfile.TemporaryDirectory(prefix="mcpi-") as folder, Path(folder, "log").open("ab") as log:
            Path(folder, "token").write_text(token)
            self.process = subprocess.Popen(
                ["/bin/sh", "-c", _TETHER, "sh", program, *_FLAGS, f"--token-file={folder}/token"],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                bufsize=0,
                env=variables,
                start_new_session=True,  # Ctrl-C and a notebook's interrupt go to the whole process group.
            )
            try:
                self.connection = Connection(self._await_address(log), token=token)
            except BaseException:
                self.stop()
                raise

    def _await_address(self, log: IO[bytes]) -> str:
        deadline = time.monotonic() + _START_SECONDS
        while True:
            failed = self.process.poll() is not None or time.monotonic() > deadline
            text = Path(log.name).read_text(errors="replace")
            if failed:
                raise UnavailableError(f"mcpi-server did not start:\n{text[-2000:]}")
            for line in text.split("\n")[:-1]:
                if '"event":"ready"' in line:
                    return str(json.loads(line)["address"])
            time.sleep(0.01)

    def let_go(self) -> None:
        assert self.process.stdin is not None
        self.process.stdin.close()

    def stop(self) -> None:
        close_idle()  # The server would wait for an older gRPC to answer its farewell.
        self.let_go()
        try:
            self.process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


_lock = threading.Lock()
_server: _Server | None = None


def private_connection() -> Connection:
    """Starts the server if this is the first call, or if it has died."""
    global _server
    with _lock:
        if _server is None or _server.process.poll() is not None:
            _stop()
            _server = _Server()
        return _server.connection


@atexit.register
def _stop() -> None:
    if _server is not None:
        _server.stop()


def _disown() -> None:
    """A forked child's copy of the pipe would keep its parent's server alive."""
    global _lock, _server
    if _server is not None:
        _server.let_go()
    _lock, _server = threading.Lock(), None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
