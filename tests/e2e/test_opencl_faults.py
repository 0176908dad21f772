"""OpenCL devices that this machine lacks, as played by PoCL under a layer, and the kernels under Oclgrind."""

from pathlib import Path

import pytest
from harness import BIN, LOCAL, ROOT, last_json, run, tool, wait_for

PI = ["estimate", "--samples", "1e6", "--seed", 42]
MODEL = ["integrate", "exp(normal(0, 1))", "--seed", 42, "--samples", 100_000]


def only_driver(folder, library):
    (folder / "only.icd").write_text(f"{library}\n")
    return {"OCL_ICD_VENDORS": str(folder), "OCL_ICD_FILENAMES": "", "CUDA_VISIBLE_DEVICES": ""}


@pytest.fixture(scope="module")
def acting_as(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layer")
    run("cc", "-shared", "-fPIC", ROOT / "tests/e2e/opencl_layer.c", "-o", folder / "layer.so", check=True)
    layered = only_driver(folder, "libpocl.so.2") | {"OPENCL_LAYERS": str(folder / "layer.so")}
    return lambda words: layered | {"ACT_AS": words}


def fallback_in(estimate):
    assert estimate["device_kind"] == "DEVICE_KIND_CPU"
    (warning,) = (each for each in estimate["warnings"] if each["code"] == "WARNING_CODE_CPU_FALLBACK")
    return warning["message"]


@pytest.mark.parametrize("flags", [[], ["--device", "gpu"]])
def test_a_gpu_that_cuda_does_not_serve_takes_ordinary_jobs(start_server, acting_as, flags):
    server = start_server(*flags, env=acting_as("gpu"))
    for job in PI, MODEL:
        last = server.client.json(*job)
        assert (last["device_kind"], last["warnings"]) == ("DEVICE_KIND_GPU", [])
    assert server.metric("mcpi_samples_total", device="opencl0") == 1_100_000
    assert not server.client.json("info")["gpu_note"]


def test_a_driver_that_is_listed_twice_gives_its_card_once(acting_as, tmp_path):
    for name in "a", "b":
        (tmp_path / f"{name}.icd").write_text("libpocl.so.2\n")
    env = acting_as("gpu") | {"OCL_ICD_VENDORS": str(tmp_path)}
    info = last_json(LOCAL.run("info", "--json", env=env).stdout)
    assert [each["id"] for each in info["devices"]] == ["opencl0", "cpu"]


def test_a_job_that_finds_no_memory_fails_alone_and_gives_back_what_it_took(
    start_server, acting_as, tmp_path
):
    server = start_server(env=acting_as("gpu full") | {"ACT_WHEN": str(tmp_path / "now")})
    expected = server.client.json(*MODEL)["results"]
    held = server.metric("mcpi_device_memory_bytes", device="opencl0")
    (tmp_path / "now").touch()
    failed = server.client.run(*MODEL)
    assert failed.returncode == 1
    assert "OpenCL ran out of memory" in failed.stderr
    wait_for(lambda: server.metric("mcpi_device_memory_bytes", device="opencl0") < held)
    (tmp_path / "now").unlink()
    assert server.client.json(*MODEL)["results"] == expected


def test_a_gpu_without_doubles_runs_what_it_can_and_names_the_rest(start_server, acting_as):
    client = start_server(env=acting_as("gpu no-doubles")).client
    assert not client.json("info")["devices"][0]["double_precision"]
    assert int(client.json(*PI)["hits"]) == 785902
    assert client.json(*MODEL, "--precision", "single")["device_kind"] == "DEVICE_KIND_GPU"
    assert "has no double precision" in fallback_in(client.json(*MODEL))
    refused = client.run("integrate", "poisson(3)", "--precision", "single", "--device", "gpu")
    assert refused.returncode == 1
    assert "has no double precision, which 'poisson' needs" in refused.stderr


def test_a_failed_build_leaves_the_job_to_the_cpu_and_the_server_up(start_server, acting_as):
    server = start_server(env=acting_as("gpu bad-build"))
    for job in PI, MODEL:
        assert "unknown type name 'this'" in fallback_in(server.client.json(*job))
        refused = server.client.run(*job, "--device", "opencl")
        assert refused.returncode == 1
        assert "could not compile" in refused.stderr
    assert server.client.run("health").returncode == 0


def test_a_server_stops_without_waiting_for_the_drivers_compiler(start_server, acting_as):
    server = start_server("--drain-time", "0s", env=acting_as("gpu slow-build"))
    assert "still being compiled" in server.client.run(*MODEL, "--time", "10ms").stderr
    assert server.stop() == 0


def test_a_lost_device_fails_its_jobs_and_ends_the_server(start_server, acting_as, tmp_path):
    server = start_server(env=acting_as("gpu lost") | {"ACT_WHEN": str(tmp_path / "now")})
    server.client.json(*PI)
    (tmp_path / "now").touch()
    failed = server.client.run(*PI, "--retry-time", "0s")
    assert failed.returncode == 1
    assert "device opencl0 is lost: OpenCL failed while running a slice" in failed.stderr
    assert server.process.wait(60) != 0


def test_a_loader_that_cannot_be_loaded_is_named_and_does_auto_no_harm(tmp_path):
    (tmp_path / "libOpenCL.so.1").write_text("not a library")
    env = {"LD_LIBRARY_PATH": str(tmp_path)}
    assert LOCAL.run(*PI, env=env).returncode == 0
    refused = LOCAL.run(*PI, "--device", "opencl", env=env)
    assert refused.returncode == 1
    assert "install an OpenCL loader" in refused.stderr


def under_oclgrind(folder, tests, *options):
    library = Path(tool("oclgrind")).parents[1] / "lib/oclgrind/liboclgrind-rt-icd.so"
    plain = ["-cl-opt-disable", "-Dalways_inline=noinline"]  # It lacks some of what an optimizer writes.
    env = only_driver(folder, library) | {
        "OCLGRIND_BUILD_OPTIONS": " ".join([*plain, *options]),
        "OCLGRIND_DATA_RACES": "1",
        "OCLGRIND_UNIFORM_WRITES": "1",
        "OCLGRIND_MAX_ERRORS": "5",
    }
    return run(BIN / "mcpi-gpu-test", f"--gtest_filter=OpenClKernels.{tests}", env=env)


def test_oclgrind_finds_no_race_and_no_stray_access(tmp_path):
    done = under_oclgrind(tmp_path, "*")
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert "SKIPPED" not in done.stdout


def test_oclgrind_finds_races_once_the_barriers_are_gone(tmp_path):
    assert "data race" in under_oclgrind(tmp_path, "SumPairs*", "-Dbarrier=(void)").stderr
