"""A host of a test's own, where daemons may take their default ports. It needs root."""

import contextlib
import subprocess
from pathlib import Path

from harness import ENVIRONMENT, run, tool, wait_for


class Sandbox(contextlib.AbstractContextManager):
    """It is called localhost, and its only network is loopback. Every process in it ends when it does."""

    def __init__(self):
        spaces = ["--net", "--uts", "--ipc", "--pid", "--mount"]
        # Without a second address, getaddrinfo tells some callers that there is no IPv4.
        loopback = f"{tool('ip')} link set lo up && {tool('ip')} address add 127.0.0.2/8 dev lo"
        first = f"{loopback} && hostname localhost && echo up && read -r _"
        command = [tool("unshare"), *spaces, "--mount-proc", "--kill-child", "bash", "-c", first]
        self._holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._holder.stdout.readline() == b"up\n"
        self._enter = ["nsenter", "--target", child_of(self._holder), *spaces]
        self._started = []

    def __exit__(self, *_):
        self._holder.stdin.close()
        for process in *self._started, self._holder:
            process.wait(60)

    def run(self, *command, **options):
        return run(*self._enter, *command, **options)

    def output_of(self, *command, **options):
        done = self.run(*command, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def start(self, *command, env=None):
        words = [str(word) for word in (*self._enter, *command)]
        self._started.append(subprocess.Popen(words, env=ENVIRONMENT | (env or {})))


def child_of(process):
    """The id of a process's one child."""
    return wait_for(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text).strip()
