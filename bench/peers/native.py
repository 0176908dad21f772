"""The peers in native/, which time themselves."""

from functools import partial

from ..contenders import CONTENDERS
from ..runs import Forms, PeerError, Run, Runner, Task
from ..service import LineProgram


def forms(task: Task) -> Forms:
    entry = task.entry
    peer = CONTENDERS[entry.contender].variant
    program = LineProgram(task.programs / "mcpi-bench-peers", peer, entry.problem, entry.precision)

    def run(form: int, samples: int, seed: int) -> Run:
        answer = program.ask(f"{form} {samples} {seed}")
        if "failure" in answer:
            raise PeerError(answer["failure"])
        return Run(**answer)

    def set_up(form: int) -> Runner:
        run(form, 1, 0)
        return partial(run, form)

    return {name: partial(set_up, form) for form, name in enumerate(program.read())}
