"""Nothing is lost: checkpoints, restarts and dropped connections."""

import base64
import contextlib
import json
import shutil
import signal
import socket
import subprocess
import threading

import pytest
from harness import BIN, ENDLESS, LOCAL, ROOT, Client, last_json, run, wait_for

SLOW = ["--device", "cpu", "--threads", 1, "--drain-time", 0]


def job(sampler):
    """Long enough, on one thread, to be broken in the middle."""
    return [
        "estimate",
        "--sampler",
        sampler,
        "--seed",
        42,
        "--samples",
        "3e9" if sampler == "philox" else "2^33",
    ]


def finish(client, sampler):
    last = last_json(client.stdout.read())
    assert client.wait() == 0
    unbroken = LOCAL.json(*job(sampler), "--device", "cpu")
    assert (last["results"], last["state"]) == (unbroken["results"], unbroken["state"])
    return client.stderr.read()


@pytest.mark.parametrize(
    ("how", "sampler"), [(signal.SIGTERM, "philox"), (signal.SIGKILL, "sobol"), (signal.SIGTERM, "lattice")]
)
def test_a_job_outlives_its_server(start_server, how, sampler):
    first = start_server(*SLOW)
    client = first.client.start(*job(sampler), "--json")
    client.stdout.readline()
    assert first.stop(how) == (0 if how == signal.SIGTERM else -how)
    second = start_server("--listen", first.address, "--device", "cpu", "--threads", 3)
    notices = finish(client, sampler)
    assert "reconnecting for up to 60 s" in notices
    assert "reconnected" in notices
    assert second.metric("mcpi_samples_total") < int(second.events("estimate")[0]["samples"])


class Relay:
    """A TCP relay, which can drop its connections and send later ones elsewhere."""

    def __init__(self, target):
        self.target = target
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.ends = []
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):
            while near := self.listener.accept()[0]:
                far = socket.create_connection(self.target.split(":"))
                self.ends += [near, far]
                for ends in (near, far), (far, near):
                    threading.Thread(target=self.copy, args=ends, daemon=True).start()

    def copy(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)

    def switch_to(self, target):
        self.target, ends, self.ends = target, self.ends, []
        for end in ends:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


def test_a_dropped_connection_continues_on_another_replica(start_server):
    first, second = start_server(*SLOW), start_server("--device", "cpu")
    relay = Relay(first.address)
    client = Client("--server", relay.address).start(*job("philox"), "--json")
    client.stdout.readline()
    relay.switch_to(second.address)
    assert "reconnected" in finish(client, "philox")
    assert second.metric("mcpi_requests_total", method="estimate", outcome="ok") == 1
    wait_for(lambda: first.metric("mcpi_requests_total", outcome="cancelled") == 1)


def test_a_time_limit_and_a_fresh_seed_span_the_reconnection(start_server):
    first = start_server(*SLOW)
    client = first.client.start("estimate", "--time", "2s", "--json")
    while (update := json.loads(client.stdout.readline()))["elapsed_seconds"] < 1:
        pass
    first.stop()
    second = start_server("--listen", first.address, *SLOW)
    last = last_json(client.stdout.read())
    assert (last["seed"], last["stop_reason"]) == (update["seed"], "STOP_REASON_TIME")
    assert last["elapsed_seconds"] >= 2
    assert wait_for(lambda: second.events("estimate"))[0]["seconds"] < last["elapsed_seconds"] - 0.5


def test_the_client_gives_up_and_prints_what_it_has(start_server, tmp_path):
    server = start_server(*SLOW)
    client = server.client.start(
        "estimate", *ENDLESS, "--retry-time", "300ms", "--checkpoint", tmp_path / "c"
    )
    wait_for((tmp_path / "c").exists)
    server.stop(signal.SIGKILL)
    output, notices = client.communicate(timeout=60)
    assert client.returncode == 1
    assert output.startswith("pi = 3.")
    assert "gave up after 0.3 s" in notices


def test_a_client_that_outlives_an_outage_works_as_soon_as_the_server_is_back(start_server, tmp_path):
    library = [f"-L{BIN.parent}/lib", f"-Wl,-rpath,{BIN.parent}/lib", "-lmcpi-c"]
    run("cc", f"-I{ROOT}", ROOT / "tests/client/job_per_line.c", *library, cwd=tmp_path, check=True)
    server = start_server(*SLOW)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([tmp_path / "a.out", server.address], **pipes) as client:

        def job_succeeds():
            print(file=client.stdin, flush=True)
            return int(client.stdout.readline()) == 0

        for _ in range(3):
            assert job_succeeds()
            server.stop()
            assert not any(job_succeeds() for _ in range(3))
            server = start_server(*SLOW, "--listen", server.address)


@pytest.mark.parametrize("fault", ["lose", "stall"])
def test_a_lost_device_ends_the_server_and_the_job_goes_on_elsewhere(start_server, fault):
    faulty = start_server("--slice-timeout", "1s", program=(BIN / "mcpi-faulty-server", fault))
    client = faulty.client.start(*job("philox"), "--json")
    assert faulty.process.wait(120) == 1
    assert [event["outcome"] for event in faulty.events("estimate")] == ["unavailable"]
    start_server("--listen", faulty.address, "--device", "cpu")
    assert "device cpu is lost" in finish(client, "philox")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_continues_from_its_checkpoint_with_its_seed(tmp_path, how):
    command = ["estimate", "--device", "cpu", "--samples", "3e9", "--checkpoint", tmp_path / "run.json"]
    client = LOCAL.start(*command, "--threads", 1, "--json")
    seed = json.loads(client.stdout.readline())["seed"]
    wait_for((tmp_path / "run.json").exists)
    client.send_signal(how)
    assert client.wait() != 0
    assert LOCAL.json(*command)["state"] == LOCAL.json(*command[:5], "--seed", seed)["state"]


def test_a_larger_count_extends_a_finished_run(start_server, tmp_path):
    server = start_server("--device", "cpu")
    saved = ["--checkpoint", tmp_path / "run.json"]
    assert server.client.json("estimate", *saved, "--samples", 65536, "--seed", 42)["hits"] == "51407"
    for _ in range(2):
        assert server.client.json("estimate", *saved, "--samples", "1e6")["hits"] == "785902"
    assert server.metric("mcpi_samples_total") == 1e6
    assert sorted(path.name for path in tmp_path.iterdir()) == ["run.json", "server-0.log"]


@pytest.mark.parametrize("sampler", ["philox", "sobol", "lattice"])
def test_version_1_checkpoints_open_for_good(start_server, tmp_path, sampler):
    server = start_server()
    saved = shutil.copy(ROOT / f"tests/data/checkpoint-v1-{sampler}.json", tmp_path)
    flags = ["--sampler", sampler, "--samples", "2^26"]
    resumed = server.client.json("estimate", *flags, "--checkpoint", saved)
    assert (
        server.metric("mcpi_samples_total")
        == 2**26 - {"philox": 1e6, "sobol": 2**20, "lattice": 2**25}[sampler]
    )
    assert resumed["results"] == server.client.json("estimate", *flags, "--seed", 42)["results"]


def with_flipped_bit(saved):
    state = bytearray(base64.b64decode(saved["state"]))
    state[-12] ^= 1
    return json.dumps(saved | {"state": base64.b64encode(state).decode()})


@pytest.mark.parametrize(
    ("spoil", "flags", "cause"),
    [
        (with_flipped_bit, [], "checksum is wrong"),
        (lambda saved: json.dumps(saved)[:60], [], "is damaged"),
        (lambda saved: "my thesis", [], "not an mcpi checkpoint"),
        (lambda saved: json.dumps(saved | {"version": 99, "new": 1}), [], "version 99"),
        (json.dumps, ["--seed", 7], "the seed 42, not 7"),
        (json.dumps, ["--sampler", "sfc32"], "the sampler philox, not sfc32"),
        (json.dumps, ["--samples", 10], "already holds 1000000 samples"),
    ],
)
def test_a_wrong_checkpoint_is_refused_by_name_and_left_untouched(server, tmp_path, spoil, flags, cause):
    text = spoil(json.loads((ROOT / "tests/data/checkpoint-v1-philox.json").read_text()))
    (tmp_path / "mine.json").write_text(text)
    done = server.client.run("estimate", "--checkpoint", tmp_path / "mine.json", *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert "mine.json" in done.stderr
    assert cause in done.stderr
    assert (tmp_path / "mine.json").read_text() == text


def test_a_checkpoint_that_cannot_be_written_is_refused_before_any_work(server, tmp_path):
    for path in tmp_path, tmp_path / "no/folder":
        done = server.client.run("estimate", *ENDLESS, "--checkpoint", path)
        assert done.returncode == 2
        assert f"cannot write {path}" in done.stderr
