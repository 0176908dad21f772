"""The platform wheel. It takes minutes to build, so most of this runs only in full."""

import json
import re
import shutil
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from harness import ROOT, last_json, run, tool

PATIENCE = 3000
PI = ["estimate", "--local", "--samples", "1e9", "--seed", "42", "--json"]
HITS = "785386710"

# Only glibc 2.35 and later have erf on vectors. The integral is erf(1) + (1 / e - 1) / sqrt(pi), plus e - 1.
MODEL, TRUTH = "erf(x) + exp(x)", 0.4860649581 + 1.7182818285
PROGRAM = f"""
import mcpi
result = mcpi.integrate({MODEL!r}, {{"x": (0, 1)}}, sampler="sobol", samples=2**20, seed=1)
assert "mcpi_programs" not in open("/proc/self/maps").read(), "its symbols could clash with grpcio's"
print(result.value)
"""


def in_full(test):
    return pytest.mark.full(pytest.mark.timeout(PATIENCE)(test))


def must(*command, **options):
    done = run(*command, timeout=PATIENCE, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def install(requirement, venv):
    must(sys.executable, "-m", "venv", venv)
    must(venv / "bin/pip", "install", requirement)
    return venv


def assert_works(bin_folder, enter=()):
    """With no variables but a PATH that leads to nothing else."""
    alone = [*enter, "/usr/bin/env", "-i", f"PATH={bin_folder}"]
    assert last_json(must(*alone, "mcpi-client", *PI, cwd="/"))["hits"] == HITS
    assert float(must(*alone, "python", "-c", PROGRAM, cwd="/")) == pytest.approx(TRUTH, abs=1e-6)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    tool("micromamba")
    folder = tmp_path_factory.mktemp("dist")
    must(ROOT / "scripts/wheel", folder)  # It fails unless auditwheel agrees, and the size is within PyPI's.
    (made,) = folder.glob("mcpi_montecarlo-*-py3-none-manylinux_2_28_x86_64.whl")
    return made


@pytest.fixture(scope="module")
def venv(wheel, tmp_path_factory):
    return install(f"{wheel}[gpu]", tmp_path_factory.mktemp("venv"))


@in_full
def test_the_wheel_carries_the_page_with_its_editor_and_charts(wheel):
    with zipfile.ZipFile(wheel) as archive:
        program = archive.read("mcpi_programs/bin/mcpi-client")
    assert b"CodeMirror, copyright" in program
    assert b"Chart.js Contributors" in program


def test_both_builds_of_the_package_have_one_name_and_the_same_needs():
    whole, client = (
        tomllib.loads((ROOT / each / "pyproject.toml").read_text()) for each in (".", "client/python")
    )
    assert whole["project"]["name"] == "mcpi-montecarlo"
    for key in "name", "requires-python", "dependencies":
        assert whole["project"][key] == client["project"][key]


def test_nothing_leads_to_the_minecraft_library_of_the_same_name():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.ipynb")]
    for path in *pages, *ROOT.glob("client/python/mcpi/**/*.py"):
        assert not re.search(r"pip3? install( -\S+)* [\"']?mcpi(?![-_]montecarlo)", path.read_text()), path


def test_a_build_without_micromamba_says_what_to_install(tmp_path):
    for part in "client/python", "deploy/wheel":
        shutil.copytree(ROOT / part, tmp_path / part)
    for name in "pyproject.toml", "README.md", "LICENSE", "NOTICE":
        shutil.copy(ROOT / name, tmp_path)
    offline = ["--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir"]
    done = run(sys.executable, "-m", "pip", "wheel", *offline, ".", cwd=tmp_path, env={"PATH": str(tmp_path)})
    assert done.returncode != 0
    assert "micromamba is not on the PATH" in done.stderr
    assert "#subdirectory=client/python" in done.stderr


def test_the_programs_are_shown_nvidias_wheels_after_the_users_own_libraries(tmp_path):
    (tmp_path / "nvidia/cuda_nvrtc/lib").mkdir(parents=True)
    program = "import mcpi_programs; print(mcpi_programs.environment()['LD_LIBRARY_PATH'], end='')"
    env = {"PYTHONPATH": f"{ROOT}/deploy/wheel:{tmp_path}"}
    for own, before in ("", ""), ("/own", "/own:"):
        path = must(sys.executable, "-S", "-c", program, cwd=tmp_path, env=env | {"LD_LIBRARY_PATH": own})
        assert path == f"{before}{tmp_path}/nvidia/cuda_nvrtc/lib"


@in_full
def test_installed_it_needs_nothing_else(venv):
    assert_works(venv / "bin")
    assert "--listen" in must(venv / "bin/mcpi-server", "--help")
    assert list(venv.glob("lib/*/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"))


@in_full
def test_an_opencl_driver_works_beside_it_on_the_hosts_cxx_runtime(venv, tmp_path):
    job = ["estimate", "--local", "--device", "opencl", "--samples", "1e6", "--seed", "42", "--json"]
    done = must(venv / "bin/mcpi-client", *job, env={"POCL_CACHE_DIR": str(tmp_path)})
    assert '"hits":"785902"' in done


@in_full
def test_it_has_the_gpu_back_end(venv):
    server = json.loads(must(venv / "bin/mcpi-client", "info", "--local", "--json"))
    assert server["devices"][0]["kind"] == "DEVICE_KIND_GPU" or "driver" in server["gpu_note"]


@in_full
def test_it_carries_licences_and_no_path_of_its_build(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        binaries = [name for name in names if name.startswith(("mcpi_programs/bin/", "mcpi_programs/lib/"))]
        assert len(binaries) > 20
        assert not [name for name in binaries if "OpenCL" in name]  # The host's loader knows its drivers.
        assert not [
            name for name in binaries if b"%s/build-wheel/toolchain" % bytes(ROOT) in archive.read(name)
        ]
    licensed = {Path(name).parts[2] for name in names if name.startswith("mcpi_programs/licenses/")}
    for package in (
        "civetweb",
        "clhpp",
        "cuda-cudart",
        "eigen",
        "libabseil",
        "libgrpc",
        "libstdcxx",
        "openssl",
    ):
        assert any(name.startswith(package) for name in licensed), package
    assert any(name.endswith(".dist-info/licenses/NOTICE") for name in names)


@in_full
def test_it_runs_on_the_oldest_glibc_that_its_tag_names(venv):
    glibc = ROOT / "build-wheel/toolchain/x86_64-conda-linux-gnu/sysroot/lib64"
    (client,) = venv.glob("lib/*/site-packages/mcpi_programs/bin/mcpi-client")
    old = [glibc / "ld-2.28.so", "--inhibit-cache", "--library-path", glibc, client]
    assert last_json(must(*old, *PI))["hits"] == HITS
    said = must(*old, "integrate", MODEL, "x=0:1", "--local", "--sampler=sobol", "--samples=2^20", "--json")
    assert last_json(said)["results"][0]["value"] == pytest.approx(TRUTH, abs=1e-6)


@in_full
def test_it_installs_and_runs_on_debian_11(wheel, tmp_path):
    root, python = tmp_path / "root", Path("/opt/python")
    must(tool("debootstrap"), "--variant=minbase", "bullseye", root)
    create = ["micromamba", "create", "--yes", "--channel", "conda-forge", "--prefix", f"{root}{python}"]
    must(*create, "--relocate-prefix", python, "python=3.11", "pip")  # Debian 11's own is too old.
    platforms = [f"--platform=manylinux{each}_x86_64" for each in ("2014", "_2_27", "_2_28")]
    wanted = ["--only-binary=:all:", "--python-version=3.11", *platforms]
    must(sys.executable, "-m", "pip", "download", *wanted, "--dest", root / "wheels", wheel)

    enter = [tool("unshare"), "--pid", "--fork", "--mount-proc", f"--root={root}"]
    must(
        *enter,
        python / "bin/python",
        "-m",
        "pip",
        "install",
        "--no-index",
        "-f",
        "/wheels",
        "mcpi-montecarlo",
    )
    assert_works(python / "bin", enter)


@in_full
def test_pip_builds_it_from_a_git_url(tmp_path):
    tool("micromamba")
    assert_works(install(f"git+file://{ROOT}", tmp_path / "venv") / "bin")
