"""Gathers the built programs, the libraries that they load and those libraries' licences into one folder.

Usage: gather.py TOOLCHAIN BUILD FOLDER PACKAGE...    the packages' licences are gathered in any case
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

TARGET = "x86_64-conda-linux-gnu"
PROGRAMS = ["mcpi-server", "mcpi-client"]

# conda-forge's libraries need a newer C++ runtime than an old host has. Ours gets file names and symbol
# versions of its own, of the same lengths. So it can't be taken for the host's: neither by a plug-in of
# glibc's that needs that one, nor by auditwheel, which takes every GLIBCXX version for a demand on the host.
PRIVATE_NAMES = {
    "libstdc++.so": "libmcpi++.so",
    "libgcc_s.so": "libmcp_s.so",
    "GLIBCXX_": "MCPICXX_",
    "CXXABI_": "MCPABI_",
    "GCC_": "MCP_",
}


@dataclass(frozen=True)
class Package:
    name: str
    label: str
    files: frozenset[str]
    # As it was downloaded. The installed copy has this machine's paths written into it, and OpenSSL would
    # read its settings from there on every other machine.
    folder: Path


def read_packages(toolchain: Path) -> list[Package]:
    records = [json.loads(path.read_text()) for path in toolchain.glob("conda-meta/*.json")]
    return [
        Package(
            each["name"],
            f"{each['name']}-{each['version']}",
            frozenset(each["files"]),
            Path(each["extracted_package_dir"]),
        )
        for each in records
    ]


def needed_by(file: Path) -> list[str]:
    return subprocess.check_output(["patchelf", "--print-needed", file], text=True).split()


def section(file: Path, name: str) -> slice:
    sections = subprocess.check_output([f"{TARGET}-readelf", "--sections", "--wide", file], text=True).split()
    _kind, _address, start, size = sections[sections.index(name) + 1 :][:4]
    return slice(int(start, 16), int(start, 16) + int(size, 16))


def make_private(text: bytes) -> bytes:
    """Of names that each start the text, or follow a zero byte."""
    for name, private in PRIVATE_NAMES.items():
        text = re.sub(b"(?<![^\\0])" + re.escape(name.encode()), private.encode(), text)
    return text


def without_unique_symbols(table: bytes) -> bytearray:
    """Makes them weak, as the loader shares a unique symbol by its name alone, whatever its version.

    The host's C++ runtime, which an OpenCL driver brings in, would take our numbers for its locale's facets.
    """
    entry_bytes, binding_at, unique, weak = 24, 4, 0xA0, 0x20
    symbols = bytearray(table)
    for at in range(binding_at, len(symbols), entry_bytes):
        if symbols[at] & 0xF0 == unique:
            symbols[at] += weak - unique
    return symbols


def place(source: Path, folder: Path, name: str) -> None:
    file = folder / make_private(name.encode()).decode()
    folder.mkdir(parents=True, exist_ok=True)
    data, names, symbols = (
        bytearray(source.read_bytes()),
        section(source, ".dynstr"),
        section(source, ".dynsym"),
    )
    data[symbols] = without_unique_symbols(bytes(data[symbols]))
    data[names] = make_private(bytes(data[names]))
    file.write_bytes(data)
    file.chmod(0o755)
    subprocess.run([f"{TARGET}-strip", "--strip-unneeded", file], check=True)
    # Unlike a RUNPATH, an RPATH comes before whatever the user has on LD_LIBRARY_PATH.
    subprocess.run(["patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib", file], check=True)


def gather_binaries(build: Path, packages: list[Package], folder: Path) -> set[Package]:
    """Gives the packages that libraries were taken from."""
    owners = {file: package for package in packages for file in package.files}
    used, seen = set[Package](), set[str]()
    waiting = [f"bin/{program}" for program in PROGRAMS]
    while waiting:
        path = Path(waiting.pop())
        if (build / path).exists():
            source = build / path
        elif str(path) in owners:
            used.add(owners[str(path)])
            source = owners[str(path)].folder / path
        else:
            continue  # It is glibc's.
        place(source, folder / path.parent, path.name)
        new = set(needed_by(source)) - seen
        seen |= new
        waiting += [f"lib/{name}" for name in new]
    return used


def gather_licences(packages: Iterable[Package], folder: Path) -> None:
    shutil.copytree(Path(__file__).with_name("licenses"), folder)  # Those that the packages leave out.
    for package in packages:
        sources = [*package.folder.glob("info/licenses"), *package.folder.glob("share/licenses")]
        if not sources and not (folder / package.name).exists():
            sys.exit(f"mcpi: {package.folder} has no licence to put in the wheel")
        for source in sources:
            shutil.copytree(source, folder / package.label, dirs_exist_ok=True)


def main() -> None:
    toolchain, build, folder = map(Path, sys.argv[1:4])
    packages = read_packages(toolchain)
    if not all(package.folder.exists() for package in packages):
        sys.exit(f"mcpi: micromamba's cache has been cleaned; remove {toolchain}, and build again")
    used = gather_binaries(build, packages, folder)
    gather_licences(used | {each for each in packages if each.name in sys.argv[4:]}, folder / "licenses")


if __name__ == "__main__":
    main()
