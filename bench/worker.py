"""A contender in a process of its own, so that it can crash or hang and lose only its own figure."""

import importlib
import itertools
import multiprocessing
import time
import traceback
from multiprocessing.connection import Connection
from typing import Any

from .contenders import CONTENDERS
from .runs import PeerError, Run, Runner, Streamed, Task

SET_UP_SECONDS = 40  # No further form is set up after this long.
PATIENCE_SECONDS = 90

# The CPU's peers are imported once and forked. The GPU's start afresh, since CUDA does not survive a fork.
_FORK = multiprocessing.get_context("forkserver")
_FORK.set_forkserver_preload(
    [f"bench.peers.on_{name}" for name in ("numpy", "scipy", "qmcpy", "vegas", "openturns")]
)
_SPAWN = multiprocessing.get_context("spawn")


class Worker:
    """It starts to set up at once, so that several can compile side by side."""

    def __init__(self, task: Task, patience: float = PATIENCE_SECONDS) -> None:
        self.entry = task.entry
        self.forms: list[str] = []
        self._patience = patience
        self._pipe, theirs = multiprocessing.Pipe()
        context = _SPAWN if task.entry.device == "gpu" else _FORK
        self.process = context.Process(target=_serve, args=(task, theirs))
        self.process.start()
        theirs.close()

    def await_forms(self) -> dict[str, str]:
        """Fills in `forms`. Gives those that were left out, with the reasons."""
        left_out: dict[str, str]
        self.forms, left_out = self._receive()
        if not self.forms:
            raise PeerError("no form could be set up: " + "; ".join(dict.fromkeys(left_out.values())))
        return left_out

    def ask(self, form: str, samples: int, seed: int, *, extend: bool = False) -> None:
        """With `extend`, it may build on its last run from this seed, and the time then means nothing."""
        self._pipe.send((form, samples, seed, extend))

    def answer(self) -> Run:
        run: Run = self._receive()
        return run

    def run(self, form: str, samples: int, seed: int | None = None) -> Run:
        """By default, from a seed that no other run has had."""
        self.ask(form, samples, next(_SEEDS) if seed is None else seed)
        return self.answer()

    def close(self) -> None:
        self.process.kill()
        self.process.join()

    def _receive(self) -> Any:
        if not self._pipe.poll(self._patience):
            self.close()
            raise PeerError(f"no answer in {self._patience:g} s")
        try:
            reply = self._pipe.recv()
        except (EOFError, ConnectionError):
            self.process.join()
            raise PeerError(f"its process ended with status {self.process.exitcode}") from None
        if isinstance(reply, PeerError):
            raise reply
        return reply


_SEEDS = itertools.count(1000)


def _serve(task: Task, pipe: Connection) -> None:
    try:
        runners, left_out = _set_up(task)
    except Exception as error:
        pipe.send(PeerError(_explain(error)))
        return
    pipe.send((list(runners), left_out))
    while True:
        form, samples, seed, extend = pipe.recv()
        runner = runners[form]
        try:
            pipe.send((runner.extend if extend and isinstance(runner, Streamed) else runner)(samples, seed))
        except Exception as error:
            pipe.send(PeerError(_explain(error)))


def _set_up(task: Task) -> tuple[dict[str, Runner], dict[str, str]]:
    deadline = time.monotonic() + SET_UP_SECONDS
    module = importlib.import_module(f"bench.peers.{CONTENDERS[task.entry.contender].module}")
    runners: dict[str, Runner] = {}
    left_out = {}
    forms = module.forms(task)
    for tried, (name, set_up) in enumerate(forms.items()):
        if runners and time.monotonic() > deadline:
            left_out[f"{len(forms) - tried} of its {len(forms)} forms"] = "no time was left to compile"
            break
        try:
            runners[name] = set_up()
        except Exception as error:
            left_out[f'the form "{name}"'] = _explain(error)
    return runners, left_out


def _explain(error: Exception) -> str:
    """One line for the report. The whole story goes to stderr."""
    traceback.print_exception(error)
    text = str(error) if isinstance(error, PeerError) else f"{type(error).__name__}: {error}"
    return " ".join(text.split())[:200]
