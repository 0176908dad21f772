"""Builds the programs for the platform wheel, in build-wheel/, with a toolchain from conda-forge."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK = ROOT / "build-wheel"
TOOLCHAIN, BUILD, PAYLOAD = WORK / "toolchain", WORK / "build", WORK / "payload"
HOST_SETTINGS = re.compile(r".*FLAGS|.*_INCLUDE_PATH|CPATH|LIBRARY_PATH|CUDAARCHS|CUDAHOSTCXX")

CLIENT_ALONE = """\
The Python client alone needs no compiler, and runs jobs on a server that you name. To install it, add
#subdirectory=client/python to the git URL, or run `pip install ./client/python` in a checkout."""

NO_MICROMAMBA = """\
mcpi: micromamba is not on the PATH. The build needs it and nothing else, to fetch compilers and
libraries from conda-forge. It is one program, and needs no root:
    https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"""


def run(*command: str | Path, env: dict[str, str] | None = None) -> None:
    if subprocess.run(command, env=env).returncode != 0:
        sys.exit(f"mcpi: this failed, and says why above: {' '.join(map(str, command))}")


def install_toolchain(packages: list[str]) -> None:
    record, wanted = TOOLCHAIN / "installed.txt", "\n".join(packages)
    if record.exists() and record.read_text() == wanted:
        return
    if shutil.which("micromamba") is None:
        sys.exit(f"{NO_MICROMAMBA}\n{CLIENT_ALONE}")
    shutil.rmtree(WORK, ignore_errors=True)
    channel = ["--override-channels", "--channel", "conda-forge"]
    run("micromamba", "create", "--yes", "--quiet", "--prefix", TOOLCHAIN, *channel, *packages)
    record.write_text(wanted)


def toolchain_environment() -> dict[str, str]:
    """Without the settings of the host's own builds, which might tie the programs to the host."""
    kept = {name: value for name, value in os.environ.items() if not HOST_SETTINGS.fullmatch(name)}
    return kept | {"PATH": f"{TOOLCHAIN}/bin:{os.environ['PATH']}", "CMAKE_PREFIX_PATH": str(TOOLCHAIN)}


def build_programs() -> None:
    settings = ["CMAKE_BUILD_TYPE=Release", "CMAKE_UNITY_BUILD=ON", "MCPI_TESTS=OFF", "MCPI_MPI=OFF"]
    settings += ["MCPI_NVRTC_FOLDER=", f"CMAKE_TOOLCHAIN_FILE={HERE}/toolchain.cmake"]
    env = toolchain_environment()
    run("cmake", "-G", "Ninja", "-S", ROOT, "-B", BUILD, *(f"-D{each}" for each in settings), env=env)
    run("cmake", "--build", BUILD, "--target", "mcpi-server", "mcpi-client", env=env)


class ProgramsHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if (platform := sysconfig.get_platform()) != "linux-x86_64":
            sys.exit(f"mcpi: the server runs on linux-x86_64, and this is {platform}.\n{CLIENT_ALONE}")
        glibc, libraries = self.config["glibc"], self.config["libraries"]
        install_toolchain([f"sysroot_linux-64={glibc}", *self.config["tools"], *libraries])
        build_programs()

        shutil.rmtree(PAYLOAD, ignore_errors=True)
        names = [library.partition("=")[0] for library in libraries]
        run(
            sys.executable, HERE / "gather.py", TOOLCHAIN, BUILD, PAYLOAD, *names, env=toolchain_environment()
        )
        schema = runpy.run_path(f"{ROOT}/client/python/mcpi/_schema.py")  # Importing would need dependencies.
        compiled = WORK / schema["PACKAGED"].name
        compiled.write_bytes(schema["compile_schema"]())

        build_data["force_include"] |= {str(PAYLOAD): "mcpi_programs", str(compiled): f"mcpi/{compiled.name}"}
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-manylinux_{glibc.replace('.', '_')}_x86_64"
