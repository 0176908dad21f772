"""The hardware, the versions and the effort behind a run's figures."""

import importlib.metadata
import os
import platform
import shutil
import subprocess
from contextlib import closing

from .contenders import CONTENDERS
from .service import Caller
from .session import Session


def describe(session: Session) -> dict[str, str]:
    setting = {}
    for device, server in session.servers.items():
        with closing(Caller(session.programs, server)) as caller:
            setting[device.upper()] = caller.ask('{"samples": 1}')["reply"]["device"].removeprefix("CPU: ")
    setting["Processors"] = str(len(os.sched_getaffinity(0)))
    if shutil.which("nvidia-smi") and "gpu" in session.servers:
        query = ["nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"]
        setting["Driver"] = subprocess.check_output(query, text=True).split()[0]
    version = subprocess.check_output([session.programs / "mcpi-server", "--version"], text=True)
    setting |= {"mcpi": version.strip(), "Python": platform.python_version()}

    # A distribution may have more to its name than its package, as cupy-cuda13x has.
    packages = {"numpy", *(contender.package for contender in CONTENDERS.values())}
    found = {
        each.name: each.version
        for each in importlib.metadata.distributions()
        if _is_one_of(each.name, packages)
    }
    setting |= dict(sorted(found.items()))

    effort = session.effort
    setting["Repeats"] = f"{effort.runs} runs for a rate, and {effort.seeds} seeds for an error"
    if effort.quick:
        setting["Warning"] = "**A quick run, whose figures mean little**"
    return setting


def _is_one_of(distribution: str, packages: set[str]) -> bool:
    return distribution.lower().partition("-cuda")[0] in packages
