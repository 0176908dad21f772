"""mcpi-cluster under a real mpirun, on this machine alone."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import (
    BIN,
    BROKEN_RULES,
    ENDLESS,
    ROOT,
    SAMPLERS,
    SLOWEST,
    WIDE,
    Server,
    free_port,
    last_json,
    run,
    tool,
    wait_for,
)

CLUSTER = BIN / "mcpi-cluster"
ODD_RANK = BIN / "mcpi-odd-rank"
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_plm_rsh_agent": "false",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",  # Containers forbid the others.
}

PI = ["estimate", "--seed", 42]
POSTERIOR = [
    *["integrate", "--seed", 42, "--file", ROOT / "examples/posterior.mc", "--set", "sigma=1.9"],
    *["--data", f"y={ROOT}/examples/observations.csv:y"],
]
ASIAN = ["integrate", "--seed", 7, "--file", ROOT / "examples/asian.mc", "--sampler", "sobol"]


def mpirun(ranks, *flags, odd=None):
    """A command line. With `odd`, the last rank has that oddity."""
    if not CLUSTER.exists():
        assert not os.environ.get("CI"), "mcpi-cluster was not built"
        pytest.skip("this build has no mcpi-cluster")
    launcher = [tool("mpirun"), "--oversubscribe", "--bind-to", "none"]
    if odd is None:
        return [*launcher, "-n", ranks, CLUSTER, *flags]
    return [*launcher, "-n", ranks - 1, CLUSTER, *flags, ":", "-n", 1, ODD_RANK, odd]


def process_status(pid):
    """The fields of /proc/PID/stat from the third on."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


class Cluster(Server):
    def __init__(self, log_path, command, env):
        super().__init__(log_path, program=command, env=OPEN_MPI | env)
        self.pids = [int(event["pid"]) for event in self.events("rank")]

    def signal_rank(self, rank, how):
        assert int(process_status(self.pids[rank])[1]) == self.process.pid
        os.kill(self.pids[rank], how)

    def devices(self, kind):
        return [event["id"] for event in self.events("device") if kind in event["id"]]

    def samples_by_device(self, devices):
        return [self.metric("mcpi_samples_total", device=device) for device in devices]

    def shared_estimate(self, job, devices):
        """An update of an endless job, from when each of these devices has done some of it."""
        before = self.samples_by_device(devices)
        with self.client.start(*job, "--json", *ENDLESS) as client:
            try:
                while True:
                    assert client.stdout.readline(), client.stderr.read()
                    done = [a - b for a, b in zip(self.samples_by_device(devices), before, strict=True)]
                    if all(done):
                        return next(
                            u for u in map(json.loads, client.stdout) if int(u["samples"]) >= sum(done)
                        )
            finally:
                client.kill()


@pytest.fixture
def start_cluster(tmp_path):
    clusters = []

    def start(ranks, *flags, odd=None, **env):
        clusters.append(
            Cluster(tmp_path / f"cluster-{len(clusters)}.log", mpirun(ranks, *flags, odd=odd), env)
        )
        return clusters[-1]

    yield start
    for cluster in clusters:
        if cluster.process.poll() is None:
            cluster.signal_rank(0, signal.SIGUSR1)
            assert cluster.process.wait(60) == 0, cluster.log_path.read_text()


def answer(estimate):
    return estimate["samples"], estimate.get("hits"), estimate["results"]


def assert_same_on(server, job, estimate):
    assert answer(server.client.json(*job, "--samples", estimate["samples"])) == answer(estimate), job


def start_job(cluster, *job):
    client = cluster.client.start(*job, "--json")
    assert client.stdout.readline(), client.stderr.read()
    return client


def skip_if_absent(server, device):
    if not any(event["id"].startswith(device) for event in server.events("device")):
        pytest.skip("there is no GPU")


@pytest.mark.parametrize(("device", "ranks"), [("cpu", 1), ("cpu", 2), ("cpu", 5), ("gpu", 2)])
def test_results_equal_a_single_servers(server, start_cluster, device, ranks):
    skip_if_absent(server, device)
    cluster = start_cluster(ranks, "--device", device)
    listed = [entry["id"] for entry in cluster.client.json("info")["devices"]]
    assert sorted({name.split("-")[0] for name in listed}) == [f"rank{rank}" for rank in range(ranks)]
    assert listed == cluster.devices(device)

    assert cluster.client.json(*PI, "--samples", "1e6")["hits"] == "785902"
    pi_jobs = [[*PI, "--sampler", sampler] for sampler in SAMPLERS]
    for job in [*pi_jobs, POSTERIOR, [*ASIAN, "--precision", "single"]]:
        assert_same_on(server, [*job, "--device", device], cluster.shared_estimate(job, listed))


def test_a_table_too_long_for_one_fragment_reaches_a_rank(server, start_cluster, tmp_path):
    table = tmp_path / "y.csv"
    table.write_text("".join(f"{i % 977 / 7}\n" for i in range(250_000)))
    (tmp_path / "pick.mc").write_text("param y[]\nout a = y[integer(1, len(y))]\n")
    job = [
        "integrate",
        "--seed",
        1,
        "--file",
        tmp_path / "pick.mc",
        "--data",
        f"y={table}",
        "--device",
        "cpu",
    ]
    cluster = start_cluster(2, "--device", "cpu")
    assert_same_on(server, job, cluster.shared_estimate(job, cluster.devices("cpu")))


def test_loops_matrices_padding_and_the_most_results_reach_a_rank(server, start_cluster, tmp_path):
    (tmp_path / "m.csv").write_text("1,2,3\n4,5,6\n")
    waiting = "t = 0; while t < 3 limit 100 { t = t + exponential(1) }; out t_end = t"
    product = "param m[,]; out y = sort(m @ normal(zeros(3), 1))"
    padded = ["--sampler", "lattice", "--generating-vector", "1,182667"]
    cluster = start_cluster(2, "--device", "cpu")
    for words in [waiting], [waiting, *padded], [product, "--data", f"m={tmp_path}/m.csv"], [WIDE]:
        job = ["integrate", *words, "--seed", 1, "--device", "cpu"]
        assert_same_on(server, job, cluster.shared_estimate(job, cluster.devices("cpu")))


def test_derivatives_and_sensitivities_equal_a_single_servers(server, start_cluster):
    cluster = start_cluster(2, "--device", "cpu")
    for words in (
        ["--file", ROOT / "examples/digital.mc", "--second-derivatives", "all"],
        ["--file", ROOT / "examples/ishigami.mc", "--sensitivity"],
        ["param a = 1; report q = quantile(lognormal(0, a), 0.9)", "--derivatives", "a"],
    ):
        job = ["integrate", *words, "--seed", 1, "--device", "cpu"]
        estimate = cluster.shared_estimate(job, cluster.devices("cpu"))
        assert estimate["derivatives"] or estimate["sensitivities"]
        assert_same_on(server, job, estimate)


def test_a_rule_that_a_sample_breaks_is_named_as_on_a_single_server(server, start_cluster):
    cluster = start_cluster(2, "--device", "cpu")
    for text, words in BROKEN_RULES.values():
        job = ["integrate", text, "--seed", 1, "--device", "cpu"]
        done = cluster.client.run(*job)
        assert (done.returncode, done.stderr) == (2, server.client.run(*job).stderr)
        assert words in done.stderr


def test_a_sweep_equals_a_single_servers(server, start_cluster):
    job = [*ASIAN, "--sweep", "strike=90:110:10", "--samples", "2^16", "--device", "cpu", "--csv"]
    done = start_cluster(2, "--device", "cpu").client.run(*job)
    assert (done.returncode, done.stdout) == (0, server.client.run(*job).stdout)


def test_another_architecture_shares_pi_but_not_models(server, start_cluster):
    cluster = start_cluster(3, "--device", "cpu", odd="old")
    first, second, third = (entry["architecture"] for entry in cluster.client.json("info")["devices"])
    assert first == second != third

    devices = cluster.devices("cpu")
    assert_same_on(server, [*ASIAN, "--device", "cpu"], cluster.shared_estimate(ASIAN, devices[:2]))
    assert cluster.samples_by_device(devices)[2] == 0
    assert_same_on(server, PI, cluster.shared_estimate(PI, devices))


def test_ranks_do_not_oversubscribe_the_machine(start_cluster):
    names = [entry["name"] for entry in start_cluster(2, "--device", "cpu").client.json("info")["devices"]]
    threads = [int(name.split(" thread")[0].split()[-1]) for name in names]
    assert sum(threads) == max(2, len(os.sched_getaffinity(0)))


def test_jobs_survive_a_killed_rank_and_a_restart(server, start_cluster):
    address = f"127.0.0.1:{free_port()}"
    cluster = start_cluster(2, MCPI_LISTEN=address)
    jobs = []
    for job in (PI, POSTERIOR):
        rate = cluster.client.json(*job, "--time", "0.3s")["samples_per_second"]
        jobs.append([*job, "--samples", int(2 * rate)])
    clients = [start_job(cluster, *job) for job in jobs]

    cluster.signal_rank(1, signal.SIGKILL)
    assert cluster.process.wait(60) != 0
    start_cluster(3, MCPI_LISTEN=address)
    outputs = [client.communicate(timeout=120) for client in clients]
    for job, client, (output, notices) in zip(jobs, clients, outputs, strict=True):
        assert client.returncode == 0, notices
        assert "reconnected" in notices
        assert answer(last_json(output)) == answer(server.client.json(*job))


def test_a_lost_device_fails_jobs_and_ends_the_cluster(start_cluster):
    cluster = start_cluster(2, "--device", "cpu", odd="lose")
    done = cluster.client.run(*PI, *ENDLESS, "--retry-time", "0s")
    assert done.returncode == 1
    assert "device rank1-cpu is lost: a planted fault" in done.stderr
    assert cluster.process.wait(60) == 1


@pytest.mark.parametrize(("rank", "words"), [(0, "rank 1 has lost rank 0"), (1, '"rank_lost"')])
def test_a_rank_that_falls_silent_ends_the_cluster(start_cluster, rank, words):
    cluster = start_cluster(2, "--device", "cpu", "--slice-timeout", "1s")
    cluster.signal_rank(rank, signal.SIGSTOP)
    assert cluster.process.wait(60) == 1
    assert words in cluster.log_path.read_text()


@pytest.mark.parametrize("ranks", [[2], [0, 1, 2]], ids=str)
def test_sigterm_drains(start_cluster, ranks):
    cluster = start_cluster(3, "--device", "cpu", "--drain-time", "30s")
    with start_job(cluster, *PI, "--time", "1s") as client:
        for rank in ranks:
            cluster.signal_rank(rank, signal.SIGTERM)
        assert last_json(client.stdout.read())["stop_reason"] == "STOP_REASON_TIME"
    assert cluster.process.wait(60) == 0


@pytest.mark.parametrize(
    ("flags", "odd", "exit_code", "words"),
    [
        (["--version"], None, 0, "mcpi-cluster 0"),
        (["--threads", "0"], None, 2, "mcpi-cluster: --threads"),
        (["--device", "cpu"], "absent", 1, "a planted fault"),
    ],
)
def test_what_ends_the_start_is_said_once(flags, odd, exit_code, words):
    command = mpirun(3, "--listen", "127.0.0.1:0", "--metrics", "off", *flags, odd=odd)
    done = run(*command, env=OPEN_MPI, stdin=subprocess.DEVNULL, timeout=60)
    assert done.returncode == exit_code
    assert (done.stdout + done.stderr).count(words) == 1


def test_idle_ranks_do_not_spin(start_cluster):
    cluster = start_cluster(3)
    cluster.client.json(*PI, "--time", "0.1s")

    def cpu_seconds():
        return [sum(map(int, process_status(pid)[11:13])) / os.sysconf("SC_CLK_TCK") for pid in cluster.pids]

    time.sleep(0.5)
    before = cpu_seconds()
    time.sleep(2)
    assert max(b - a for a, b in zip(before, cpu_seconds(), strict=True)) < 0.2


def test_tokens_reload_and_jobs_are_listed_and_cancelled(start_cluster, tmp_path):
    tokens = tmp_path / "tokens"
    tokens.write_text("first-7c1f name=ann")
    cluster = start_cluster(2, "--device", "cpu", "--token-file", tokens)
    job = start_job(cluster, *PI, *ENDLESS, "--token-file", tokens)
    tokens.write_text("second-90aa name=ann")
    for rank in 1, 0:
        cluster.signal_rank(rank, signal.SIGHUP)
    wait_for(lambda: cluster.events("reloaded"))
    (listed,) = cluster.client.json("jobs", "--token-file", tokens)["jobs"]
    assert cluster.client.run("cancel", listed["id"], "--token-file", tokens).returncode == 0
    assert last_json(job.stdout.read())["stop_reason"] == "STOP_REASON_CANCELLED"
    assert cluster.metric("mcpi_owner_busy_seconds_total", owner="ann") > 0
    assert not cluster.events("draining")


def test_a_slow_model_does_not_pass_for_a_lost_rank(start_cluster):
    cluster = start_cluster(2, "--device", "cpu", "--threads", 1, "--slice-timeout", "500ms")
    assert "too slow for this server" in cluster.client.run("integrate", SLOWEST).stderr
    cluster.shared_estimate(PI, cluster.devices("cpu"))
    assert not cluster.events("device_lost")
