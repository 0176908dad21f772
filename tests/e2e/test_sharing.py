"""Tokens with names: their shares, their jobs, and changing them while the server runs."""

import json
import shutil
import signal

import mcpi
import pytest
from harness import BIN, ENDLESS, Client, fetch, last_json, run, tool, wait_for

TOKENS = {
    "ann": "ann-7c1f0e5b name=ann",
    "bob": "bob-90aa42d3\tname=bob",
    "root": "root-55e1c09a  operator name=root",
    "plain": "plain-0d4b#name=x",
    "other": "other-3b77a1f2",
}


@pytest.fixture
def team(start_server, tmp_path):
    """Starts a server for TOKENS, and gives it with a client for each."""

    def start(*flags):
        (tmp_path / "tokens").write_text("\n".join(TOKENS.values()))
        server = start_server("--device", "cpu", "--token-file", tmp_path / "tokens", *flags)
        for name, line in TOKENS.items():
            (tmp_path / name).write_text(line)
        return server, {
            name: Client(*server.client.where, "--token-file", tmp_path / name) for name in TOKENS
        }

    return start


def running(client, *flags):
    process = client.start("estimate", "--json", "--retry-time", 0, *(flags or ENDLESS))
    assert process.stdout.readline()
    return process


def jobs(client):
    return client.json("jobs")["jobs"]


def reload(server):
    """Whether the server took its files."""
    count = lambda: (len(server.events("reloaded")), len(server.events("reload_failed")))  # noqa: E731
    before = count()
    server.process.send_signal(signal.SIGHUP)
    wait_for(lambda: count() != before)
    return count()[0] > before[0]


def test_a_name_goes_in_the_log_and_the_metrics_and_a_token_never_does(team):
    server, clients = team()
    assert server.metric("mcpi_owner_busy_seconds_total", owner="bob") == 0
    for name in "ann", "plain", "other":
        clients[name].json("estimate", "--samples", "1e6")
    assert server.metric("mcpi_owner_requests_total", owner="ann", outcome="ok") == 1
    assert server.metric("mcpi_owner_requests_total", owner="(unnamed)", outcome="ok") == 2
    busy = server.metric("mcpi_device_busy_seconds_total")
    assert server.metric("mcpi_owner_busy_seconds_total") == pytest.approx(busy)
    said = fetch(f"http://{server.metrics_address}/metrics")
    server.stop()
    assert [event.get("owner") for event in server.events("estimate")] == ["ann", None, None]
    assert not any(line.split()[0] in said + server.log_path.read_text() for line in TOKENS.values())


def test_only_so_many_names_become_labels(start_server, tmp_path):
    (tmp_path / "tokens").write_text("".join(f"secret-{i} name=user{i}\n" for i in reversed(range(150))))
    (tmp_path / "last").write_text("secret-0")
    server = start_server("--device", "cpu", "--token-file", tmp_path / "tokens")
    server.client.json("info", "--token-file", tmp_path / "last")
    assert server.metric("mcpi_owner_requests_total", owner="(others)") == 1
    assert fetch(f"http://{server.metrics_address}/metrics").count("\nmcpi_owner_active_jobs{") == 102


@pytest.mark.parametrize(
    "text",
    [
        "Bearer s3cret",
        "s3cret name=",
        's3cret name=a"b',
        "s3cret name=a name=b",
        "s3cret\ns3cret operator",
        "s3cret\n name=ops operator",
        "s3cret\n operator",
    ],
)
def test_a_bad_line_is_refused_and_not_quoted(tmp_path, text):
    (tmp_path / "tokens").write_text(text)
    free = ["--listen", "127.0.0.1:0", "--metrics", "off"]
    done = run(BIN / "mcpi-server", *free, "--token-file", tmp_path / "tokens", timeout=20)
    assert done.returncode == 2
    assert "s3cret" not in done.stderr


def test_a_token_with_many_jobs_gets_no_more_than_one_with_a_single_job(team):
    server, clients = team("--threads", 1)
    started = [running(clients[name]) for name in ["ann"] * 8 + ["bob"]]
    busy = lambda name: server.metric("mcpi_owner_busy_seconds_total", owner=name)  # noqa: E731
    before = busy("ann"), busy("bob")
    wait_for(lambda: busy("bob") - before[1] > 0.7)
    assert (busy("ann") - before[0]) / (busy("bob") - before[1]) == pytest.approx(1, abs=0.3)
    assert server.metric("mcpi_owner_active_jobs", owner="ann") == len(started) - 1


def test_one_tokens_cap_leaves_room_for_the_others(team):
    _, clients = team("--max-jobs-per-token", 1)
    with running(clients["plain"]) as job:
        refused = clients["plain"].run("points")
        clients["other"].json("estimate", "--samples", 1)
        job.kill()
    assert refused.returncode == 1
    assert "this token is at its limit of 1 jobs" in refused.stderr


def test_a_token_reaches_its_own_jobs_and_an_operators_reaches_all(team):
    server, clients = team()
    started = [running(clients[name], "--time", "1h") for name in ("ann", "plain")]
    anns, plains = jobs(clients["root"])
    assert (anns["owner"], anns["phase"], plains["owner"]) == ("ann", "JOB_PHASE_SAMPLING", "")
    assert 0 < anns["progress"] < 1
    assert [job["id"] for job in jobs(clients["ann"])] == [anns["id"]]
    assert clients["ann"].run("jobs").stdout.splitlines()[1].split()[:3] == [anns["id"], "ann", "estimate"]

    for stranger, job in ("bob", anns), ("other", plains):
        assert jobs(clients[stranger]) == []
        refused = clients[stranger].run("cancel", job["id"])
        assert refused.returncode == 2
        assert f"no job {job['id']}" in refused.stderr
    assert server.client.run("cancel", anns["id"]).returncode == server.client.run("jobs").returncode == 1

    for canceller, job, process in zip(("ann", "root"), (anns, plains), started, strict=True):
        assert clients[canceller].run("cancel", job["id"]).returncode == 0
        last = last_json(process.stdout.read())
        assert (process.wait(), last["stop_reason"]) == (130, "STOP_REASON_CANCELLED")
        assert int(last["samples"]) >= int(job["samples"]) > 0
        assert "cancelled on the server" in process.stderr.read()
    assert jobs(clients["root"]) == []


def test_python_lists_and_cancels_and_does_not_resume(team, tmp_path):
    server, _ = team()
    client = mcpi.connect(server.address, token_file=tmp_path / "bob")
    updates = client.stream(samples=1e18)
    first = next(updates)
    (job,) = client.jobs()
    assert (job.owner, job.method, job.problem, job.phase) == ("bob", "estimate", "pi", "sampling")
    client.cancel(job.id)
    *_, last = updates
    assert last.stop_reason == "cancelled"
    assert last.samples >= first.samples
    assert client.jobs() == []
    with pytest.raises(mcpi.InputError, match="no job"):
        client.cancel(job.id)


def test_sighup_changes_the_tokens_unless_the_file_is_bad(team, tmp_path):
    server, clients = team()
    job = running(clients["ann"])
    for bad in "", "half a line":
        (tmp_path / "tokens").write_text(bad)
        assert not reload(server)
        assert len(jobs(clients["ann"])) == 1
        assert server.client.run("info").returncode == 1

    (tmp_path / "tokens").write_text("new-1f00 name=ann\nnew-2f00 name=cyd")
    assert reload(server)
    assert clients["ann"].run("jobs").returncode == 1
    assert server.metric("mcpi_owner_active_jobs", owner="cyd") == 0
    (tmp_path / "ann").write_text("new-1f00")
    assert len(jobs(clients["ann"])) == 1
    assert json.loads(job.stdout.readline())["stop_reason"] == "STOP_REASON_UNSPECIFIED"


def test_sighup_changes_the_certificates_unless_one_is_bad(start_server, tmp_path):
    for name in "old", "new", "second":
        request = "req -x509 -newkey rsa:2048 -nodes -addext subjectAltName=IP:127.0.0.1"
        names = ["-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
        run(tool("openssl"), *request.split(), *names, cwd=tmp_path, check=True)

    def install(name, *suffixes):
        for suffix in suffixes:
            shutil.copy(tmp_path / f"{name}.{suffix}", tmp_path / f"live.{suffix}")

    def client(authority, own):
        files = ["--client-cert", tmp_path / f"{own}.pem", "--client-key", tmp_path / f"{own}.key"]
        return Client(*server.client.where, "--tls-ca", tmp_path / f"{authority}.pem", *files)

    install("old", "pem", "key")
    shutil.copy(tmp_path / "old.pem", tmp_path / "clients")
    live = ["--tls-cert", tmp_path / "live.pem", "--tls-key", tmp_path / "live.key"]
    server = start_server("--device", "cpu", *live, "--tls-client-ca", tmp_path / "clients")
    job = running(client("old", "old"))

    install("new", "pem")
    (tmp_path / "clients").write_text("".join((tmp_path / f"{n}.pem").read_text() for n in ("new", "second")))
    assert not reload(server)
    assert len(jobs(client("old", "old"))) == 1

    expire = "x509 -in new.pem -key new.key -days -1 -out live.pem"
    run(tool("openssl"), *expire.split(), cwd=tmp_path, check=True)
    install("new", "key")
    assert not reload(server)
    assert "has expired" in server.log_path.read_text()

    install("new", "pem")
    assert reload(server)
    assert client("old", "new").run("info").returncode == client("new", "old").run("info").returncode == 1
    assert jobs(client("new", "second")) == []
    assert job.poll() is None
