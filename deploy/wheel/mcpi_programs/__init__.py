"""Starts the programs in mcpi's platform wheel. It stands apart from `mcpi`, which is slow to import."""

import os
import signal
import sys

FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "bin")

# Where NVIDIA's wheels put NVRTC, for CUDA 12 and for 13.
_NVRTC_FOLDERS = ("nvidia/cuda_nvrtc/lib", "nvidia/cu13/lib")


def environment() -> dict[str, str]:
    """This process's, with any NVRTC that pip installed at the end of the library path."""
    folders = [
        os.path.join(site, name) for site in sys.path if os.path.isabs(site) for name in _NVRTC_FOLDERS
    ]
    path = [os.environ.get("LD_LIBRARY_PATH", ""), *filter(os.path.isdir, folders)]
    return {**os.environ, "LD_LIBRARY_PATH": ":".join(filter(None, path))}


def _become(program: str) -> None:
    for number in signal.SIGPIPE, signal.SIGXFSZ:  # Python ignores these, and the program would inherit that.
        signal.signal(number, signal.SIG_DFL)
    os.execve(os.path.join(FOLDER, program), [program, *sys.argv[1:]], environment())


def client() -> None:
    _become("mcpi-client")


def server() -> None:
    _become("mcpi-server")
