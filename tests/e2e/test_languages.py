"""The C++, C and Fortran clients, as a user's own programs reach them."""

import re

import pytest
from harness import BIN, ROOT, run, tool, wait_for

BLACK_SCHOLES = [16.699448, 10.450584, 6.040088, 19.697442, 14.231255, 10.020078]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The examples in C++, C and Fortran, built from an installed mcpi and nothing else."""
    prefix, build = tmp_path_factory.mktemp("prefix"), tmp_path_factory.mktemp("examples")
    strict = [f"-DCMAKE_{language}_FLAGS=-Wall -Werror" for language in ("C", "CXX", "Fortran")]
    found = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_Fortran_COMPILER={tool('gfortran')}"]
    for words in (
        ["--install", BIN.parent, "--prefix", prefix, "--component", "Unspecified"],
        ["-G", "Ninja", "-S", prefix / "share/mcpi/examples", "-B", build, *found, *strict],
        ["--build", build],
    ):
        done = run("cmake", *words)
        assert done.returncode == 0, done.stdout + done.stderr
    return build


@pytest.mark.parametrize("embedded", [True, False], ids=["embedded", "served"])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("integral", [("integral", 3.14159265)]),
        ("options", [(f"call[{i % 3 + 1}]", price) for i, price in enumerate(BLACK_SCHOLES)]),
        ("pi", [("pi", 3.14159265), ("integral", 3.14159265)]),
    ],
)
def test_a_program_builds_against_the_package_and_runs(programs, server, embedded, name, values):
    jobs_before = len(server.events("estimate"))
    done = run(programs / name, *([] if embedded else [server.address]))
    assert done.returncode == 0, done.stderr
    lines = re.findall(r"^(\S+) (\S+) in \[(\S+), (\S+)\]$", done.stdout, re.MULTILINE)
    for (result, value, lower, upper), (expected, truth) in zip(lines, values, strict=True):
        assert result == expected
        assert abs(float(value) - truth) <= float(upper) - float(lower)
    assert name != "pi" or "hits 4712412169 of 6000000000" in done.stdout
    assert embedded or wait_for(lambda: len(server.events("estimate")) > jobs_before)


@pytest.mark.parametrize("name", ["integral", "options", "pi"])
def test_a_program_reports_a_failure(programs, start_server, tmp_path, name):
    (tmp_path / "tokens").write_text("a-token-that-the-program-lacks\n")
    done = run(programs / name, start_server("--token-file", tmp_path / "tokens").address)
    assert done.returncode == 1
    assert "refused the call" in done.stderr


def test_the_fortran_module_passes_every_argument(start_server, tmp_path):
    (tmp_path / "tokens").write_text("fortran-7c1f0e5b\n")
    server = start_server("--device", "cpu", "--token-file", tmp_path / "tokens")
    sources = [ROOT / "client/fortran/mcpi_c.f90", ROOT / "client/fortran/mcpi.f90"]
    library = [f"-L{BIN.parent}/lib", f"-Wl,-rpath,{BIN.parent}/lib", "-lmcpi-c"]
    checks = ["-std=f2018", "-fcheck=all", "-Wall", "-Wno-compare-reals"]
    built = run(
        tool("gfortran"), *checks, *sources, ROOT / "tests/client/module_test.f90", *library, cwd=tmp_path
    )
    assert built.returncode == 0, built.stderr
    done = run(tmp_path / "a.out", server.address, "fortran-7c1f0e5b")
    assert (done.returncode, done.stdout.strip()) == (0, "passed"), done.stderr
