"""mcpi outside its checkout: installed, packaged, bundled and in a container image."""

import json
import os
import re
import shutil

import pytest
from harness import BIN, ROOT, last_json, run, tool

PI = ["estimate", "--samples", "1e6", "--seed", "42", "--json"]
PATIENCE = 3000


def must(*command, **options):
    done = run(*command, timeout=PATIENCE, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def assert_estimates_pi(prefix):
    client = prefix / "bin/mcpi-client"
    assert last_json(must(client, *PI, "--local", cwd="/"))["hits"] == "785902"
    libraries = [line for line in must("ldd", client).splitlines() if "libmcpi" in line]
    assert libraries
    assert all(str(prefix) in line for line in libraries)


def test_the_debian_package_holds_everything_and_estimates_pi(tmp_path):
    must("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("mcpi_*.deb")
    depends = must(tool("dpkg-deb"), "--field", package, "Depends")
    assert "libgrpc++" in depends
    assert "mpi" not in depends
    must("dpkg-deb", "--extract", package, tmp_path / "root")
    assert_estimates_pi(tmp_path / "root/usr")
    assert b"Chart.js Contributors" in (tmp_path / "root/usr/bin/mcpi-client").read_bytes()
    names = {path.name for path in (tmp_path / "root").rglob("*")}
    assert {
        "mcpi-server",
        "client.h",
        "estimator.proto",
        "mcpi-config.cmake",
        "mcpi.service",
        "NOTICE",
    } <= names


def test_a_bundle_runs_wherever_it_is_moved(tmp_path):
    must(ROOT / "scripts/bundle", tmp_path / "made", env={"MCPI_NO_BUILD": "1"})
    moved = (tmp_path / "made").rename(tmp_path / "moved")
    assert_estimates_pi(moved)
    for program in "mcpi-server", "mcpi-gpu-test":
        libraries = must("ldd", moved / "bin" / program).splitlines()
        assert all(
            str(moved) in line for line in libraries if any(name in line for name in ("grpc", "hwy", "fmt"))
        )


def test_nothing_looks_for_libraries_in_the_current_folder():
    for path in BIN / "mcpi-server", BIN / "mcpi-client", *BIN.parent.glob("lib/libmcpi-*"):
        (folders,) = re.findall(r"rpath: \[(.*)\]", must("readelf", "--dynamic", path))
        assert all(folder.startswith(("$ORIGIN", "/")) for folder in folders.split(":")), path


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ([], "nvcc cannot compile a test program"),
        (["-DCMAKE_CUDA_COMPILER=nvcc"], "needs CUDA 12.9 and nvcc is 12.4"),
    ],
)
def test_a_build_that_cannot_use_nvcc_says_why(tmp_path, flags, reason):
    (tmp_path / "nvcc").write_text('#!/bin/sh\n[ "$1" = --version ] && echo "release 12.4, V12.4.131"\n')
    (tmp_path / "nvcc").chmod(0o755)
    project = f"cmake_minimum_required(VERSION 3.22)\nproject(probe NONE)\ninclude({ROOT}/cmake/cuda.cmake)\n"
    (tmp_path / "CMakeLists.txt").write_text(project)
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = run("cmake", "-G", "Ninja", "-B", "build", "-DMCPI_CUDA=ON", *flags, cwd=tmp_path, env=path)
    assert done.returncode == 0, done.stderr
    assert reason in done.stderr


@pytest.fixture
def clone(tmp_path):
    must("git", "clone", f"file://{ROOT}", tmp_path / "clone")
    return tmp_path / "clone"


@pytest.mark.full
@pytest.mark.timeout(PATIENCE)
def test_installed_from_a_git_url_it_estimates_pi(clone, tmp_path):
    must("cmake", "--preset", "cpu", "-DMCPI_TESTS=OFF", cwd=clone)
    must("cmake", "--build", "--preset", "cpu", cwd=clone)
    must("cmake", "--install", "build-cpu", "--prefix", tmp_path / "prefix", cwd=clone)
    shutil.rmtree(clone)
    assert_estimates_pi(tmp_path / "prefix")


@pytest.mark.full
@pytest.mark.timeout(PATIENCE)
def test_the_dockerfile_builds_on_a_bare_debian_and_its_server_answers(clone, tmp_path):
    base = tmp_path / "base"
    must(tool("debootstrap"), "--variant=minbase", "--include=ca-certificates", "bookworm", base)
    # The build reaches packages as this machine does, so it trusts the same authorities.
    shutil.copy("/etc/ssl/certs/ca-certificates.crt", base / "etc/ssl/host.crt")
    (base / "etc/pip.conf").write_text("[global]\ncert = /etc/ssl/host.crt\n")

    store = ["--root", tmp_path / "images", "--runroot", tmp_path / "run", "--storage-driver", "vfs"]
    buildah = [tool("buildah"), *store]
    container = must(*buildah, "from", "scratch").strip()
    must(*buildah, "add", container, base, "/")
    must(*buildah, "config", "--env", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", container)
    must(*buildah, "commit", "--rm", container, "base")

    build = [*buildah, "bud", "--isolation", "chroot", "--pull-never", "--format", "docker"]
    arguments = ["BUILD_BASE=base", "RUNTIME_BASE=base", "CUDA_ARCHITECTURES=90"]
    flags = [f"--build-arg={argument}" for argument in arguments]
    log = must(*build, *flags, "-f", "deploy/Dockerfile", "-t", "mcpi", ".", cwd=clone)
    assert "count_hits.cu" in log
    image = json.loads(must(*buildah, "inspect", "--type", "image", "mcpi"))["Docker"]["config"]
    assert image["Healthcheck"]["Test"] == ["CMD", "mcpi-client", "health"]
    assert "LD_LIBRARY_PATH=/usr/local/nvidia/lib64" in image["Env"]

    # In a network namespace of its own, the image's default ports are the test's.
    script = f"""
        mcpi-server --allow-unauthenticated &
        for i in $(seq 300); do mcpi-client health && break; sleep 0.1; done
        id -u; /sbin/ldconfig -p | grep -c libnvrtc; mcpi-client {" ".join(PI)} --server 127.0.0.1:31415
        kill $!; wait $!
    """
    container = must(*buildah, "from", "--pull-never", "mcpi").strip()
    isolated = [tool("unshare"), "--net", "sh", "-c", f'{tool("ip")} link set lo up && exec "$@"', "sh"]
    said = must(*isolated, *buildah, "run", "--isolation", "chroot", container, "sh", "-c", script)
    assert said.splitlines()[:3] == ["serving", "10001", "2"]
    assert last_json(said)["hits"] == "785902"
    shutil.rmtree(tmp_path / "images", ignore_errors=True)
