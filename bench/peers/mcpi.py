"""mcpi, as whole calls to its server."""

from ..contenders import ADAPT, CONTENDERS
from ..runs import Forms, Run, Runner, Task
from ..service import Caller


def forms(task: Task) -> Forms:
    entry = task.entry
    request: dict[str, object] = {"sampler": CONTENDERS[entry.contender].variant}
    if entry.contender == ADAPT:
        request["adapt"] = True

    def set_up() -> Runner:
        caller = Caller(task.programs, task.server)

        def run(samples: int, seed: int) -> Run:
            return caller.estimate(entry.problem, entry.precision, samples=samples, seed=seed, **request)

        run(1024, 0)  # The server compiles the model.
        return run

    return {"": set_up}
