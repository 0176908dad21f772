"""mcpi, as whole calls to its server."""

from ..contenders import CONTENDERS
from ..runs import Forms, Run, Runner, Task
from ..service import Caller


def forms(task: Task) -> Forms:
    entry = task.entry
    sampler = CONTENDERS[entry.contender].variant

    def set_up() -> Runner:
        caller = Caller(task.programs, task.server)

        def run(samples: int, seed: int) -> Run:
            return caller.estimate(
                entry.problem, entry.precision, sampler=sampler, samples=samples, seed=seed
            )

        run(1024, 0)  # The server compiles the model.
        return run

    return {"": set_up}
