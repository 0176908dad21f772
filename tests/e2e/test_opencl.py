"""The OpenCL back end, on PoCL if there is nothing better. That compiles slowly, so there is one model."""

import os
import re
import shutil
import signal

import mcpi
import pytest
from harness import BIN, LOCAL, ROOT, Server, last_json, run
from test_cluster import Cluster, assert_same_on, mpirun

OPENCL = ["--device", "opencl"]
PI = ["estimate", "--samples", "1e6", "--seed", 42]
HITS = 785902
MODEL = ["integrate", "exp(normal(0, 1))", "--seed", 42]
NO_DEVICE = "there is no OpenCL device to run on: "


@pytest.fixture(scope="module")
def device(server):
    """The first that OpenCL reaches, as a server started with --device auto describes it."""
    info = server.client.json("info")
    found = [each for each in info["devices"] + info["devices_on_request"] if each["platform"]]
    if not found:
        assert not os.environ.get("CI"), info["opencl_note"]
        pytest.skip("there is no OpenCL device; scripts/setup test installs PoCL")
    return found[0]


@pytest.fixture(scope="module")
def opencl_server(device, tmp_path_factory):
    shared = Server(tmp_path_factory.mktemp("opencl") / "server.log", *OPENCL)
    yield shared
    assert shared.stop() == 0


@pytest.fixture
def no_driver(tmp_path):
    (tmp_path / "vendors").mkdir()
    return {"OCL_ICD_VENDORS": str(tmp_path / "vendors"), "OCL_ICD_FILENAMES": ""}


def test_pi_has_its_count_embedded_and_on_either_server(server, opencl_server):
    for client in LOCAL, server.client, opencl_server.client:
        last = client.json(*PI, *OPENCL)
        assert (int(last["hits"]), last["device_kind"]) == (HITS, "DEVICE_KIND_OPENCL")


def test_a_server_for_opencl_runs_every_job_there(opencl_server):
    assert all(each["platform"] for each in opencl_server.client.json("info")["devices"])
    assert "only --device opencl" not in opencl_server.client.run("info").stdout
    last = opencl_server.client.json(*PI)
    assert (int(last["hits"]), last["warnings"]) == (HITS, [])
    refused = opencl_server.client.run(*PI, "--device", "cpu")
    assert refused.returncode == 1
    assert "this server runs jobs only" in refused.stderr


def test_auto_leaves_a_cpu_or_a_twin_alone(start_server, device):
    if device["kind"] != "DEVICE_KIND_OPENCL":
        pytest.skip("OpenCL has a GPU of its own here")
    fresh = start_server()
    for job in PI, MODEL:
        assert fresh.client.json(*job)["device_kind"] != "DEVICE_KIND_OPENCL"
    assert fresh.metric("mcpi_samples_total", device=device["id"]) == 0
    assert "only --device opencl takes it" in fresh.client.run("info").stdout
    assert not any(each["platform"] for each in fresh.client.json("info")["devices"])


def test_info_gives_the_platform_the_driver_and_the_precision(server, device):
    assert device["id"] == "opencl0"
    assert device["driver"]
    text = server.client.run("info").stdout
    assert f"platform {device['platform']}, driver {device['driver']}" in text
    assert re.search(rf"(?m)^opencl0 .*  {'yes' if device['double_precision'] else 'no'}  ", text)


def test_python(server, device):
    client = mcpi.connect(server.address)
    estimate = client.estimate(samples=1e6, seed=42, device="opencl")
    assert estimate.hits == HITS
    assert device["name"] in estimate.device
    details = client.info().device_details["opencl0"]
    for name in "platform", "driver", "double_precision":
        assert getattr(details, name) == device[name]


@pytest.mark.usefixtures("device")
def test_a_c_program_runs_there_and_keeps_its_signals(tmp_path):
    library = [f"-L{BIN.parent}/lib", f"-Wl,-rpath,{BIN.parent}/lib", "-lmcpi-c"]
    run("cc", f"-I{ROOT}", ROOT / "tests/client/opencl_pi.c", *library, cwd=tmp_path, check=True)
    done = run(tmp_path / "a.out")
    assert (done.returncode, done.stdout) == (0, f"{HITS}\n"), done.stderr


def test_a_checkpoint_continues_to_the_same_bits_or_on_the_cpu(opencl_server, tmp_path):
    client, saved = opencl_server.client, tmp_path / "run.json"
    client.json(*MODEL, "--samples", 100_000, "--checkpoint", saved)
    copy = shutil.copy(saved, tmp_path / "copy.json")
    longer = [*MODEL, "--samples", 300_000]
    unbroken = client.json(*longer)["results"]

    resumed = client.run(*longer, "--checkpoint", saved, "--json")
    assert "continuing from" in resumed.stderr
    assert last_json(resumed.stdout)["results"] == unbroken

    moved = LOCAL.json(*longer, "--checkpoint", copy, "--device", "cpu")
    assert moved["results"] == [pytest.approx(result, rel=1e-9) for result in unbroken]
    assert "WARNING_CODE_STATE_MOVED" in [warning["code"] for warning in moved["warnings"]]


def test_metrics_count_its_work(opencl_server):
    before = opencl_server.metric("mcpi_samples_total", device="opencl0")
    opencl_server.client.json(*MODEL, "--samples", 100_000)
    assert opencl_server.metric("mcpi_samples_total", device="opencl0") > before
    for name in "mcpi_device_busy_seconds_total", "mcpi_model_compiles_total", "mcpi_device_memory_bytes":
        assert opencl_server.metric(name, device="opencl0") > 0, name


def test_a_cluster_gives_a_single_servers_results(opencl_server, tmp_path):
    cluster = Cluster(tmp_path / "cluster.log", mpirun(2, *OPENCL), {})
    try:
        devices = cluster.client.json("info")["devices"]
        listed = [each["id"] for each in devices]
        assert {"rank0-opencl0", "rank1-opencl0"} <= set(listed)
        assert all(each["platform"] and each["driver"] for each in devices)
        assert int(cluster.client.json(*PI, *OPENCL)["hits"]) == HITS
        for job in ["estimate", "--seed", 42], MODEL:
            assert_same_on(opencl_server, job, cluster.shared_estimate(job, listed))
    finally:
        cluster.signal_rank(0, signal.SIGUSR1)
        code = cluster.process.wait(60)
    assert code == 0, cluster.log_path.read_text()


def test_a_missing_driver_is_an_error_for_those_who_ask(no_driver):
    ports = ["--listen", "127.0.0.1:0", "--metrics", "off"]
    embedded = LOCAL.run(*PI, *OPENCL, env=no_driver)
    for done in embedded, run(BIN / "mcpi-server", *ports, *OPENCL, env=no_driver):
        assert done.returncode == 1
        assert re.search(NO_DEVICE + r"\w", done.stderr)


def test_a_missing_driver_does_auto_no_harm(start_server, no_driver):
    client = start_server(env=no_driver).client
    last = client.json(*PI)
    assert (int(last["hits"]), last["warnings"]) == (HITS, [])
    why = client.json("info")["opencl_note"]
    assert why
    assert re.search(f"no OpenCL +{re.escape(why)}", client.run("info").stdout)
    refused = client.run(*PI, *OPENCL)
    assert refused.returncode == 1
    assert NO_DEVICE + why in refused.stderr
