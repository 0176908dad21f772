"""A model with the most results, whose state is several times gRPC's default for a message."""

import csv
import math

import pytest
from harness import ENDLESS, LOCAL, WIDE, last_json, wait_for


def job(sampler, samples):
    return ["integrate", WIDE, "--device", "cpu", "--sampler", sampler, "--seed", 42, "--samples", samples]


@pytest.mark.parametrize("sampler", ["philox", "sobol"])
def test_a_checkpoint_continues_to_the_bits_of_an_unbroken_run(server, tmp_path, sampler):
    checkpoint = tmp_path / "checkpoint.json"
    LOCAL.json(*job(sampler, 1024), "--checkpoint", checkpoint)
    assert checkpoint.stat().st_size > 4 << 20
    resumed = server.client.run(*job(sampler, 2048), "--checkpoint", checkpoint, "--json")
    assert "continuing from" in resumed.stderr
    reply = last_json(resumed.stdout)
    assert len(reply["results"]) == 10_000
    assert reply["results"] == server.client.json(*job(sampler, 2048))["results"]
    assert 0 < len(reply["warnings"]) < 5


def test_a_job_is_handed_over_to_another_server(start_server):
    first = start_server("--device", "cpu", "--threads", 1, "--drain-time", 0)
    with first.client.start("integrate", WIDE, "--seed", 42, "--json", *ENDLESS) as client:
        try:
            client.stdout.readline()
            first.process.terminate()
            wait_for(lambda: first.process.poll() is not None)
            assert [event["outcome"] for event in first.events("estimate")] == ["handed_over"]
            handed = int(first.events("estimate")[0]["samples"])
            second = start_server("--listen", first.address, "--device", "cpu")
            later = next(u for u in map(last_json, client.stdout) if int(u["samples"]) > handed)
        finally:
            client.kill()
    assert later["results"] == second.client.json(*job("philox", later["samples"]))["results"]


def test_rows_are_the_samples_that_integrate_averages(server):
    done = server.client.run("sample", *job("philox", 150)[1:])
    header, *rows = csv.reader(done.stdout.splitlines())
    results = server.client.json(*job("philox", 150))["results"]
    assert header == [result["name"] for result in results]
    means = [math.fsum(map(float, column)) / 150 for column in zip(*rows, strict=True)]
    assert means == pytest.approx([result["value"] for result in results], rel=1e-13)


def test_what_cannot_fit_is_refused_with_its_cause(server, start_server):
    done = server.client.run(*job("sobol", "2^20"), "--replicates", 128)
    assert done.returncode == 2
    assert "replicates, not 128; use fewer replicates" in done.stderr

    done = start_server("--device", "cpu", "--max-memory", "256MiB").client.run(*job("sobol", "2^20"))
    assert done.returncode == 1
    assert "the server has 128.0 MiB for all jobs" in done.stderr


def test_a_report_over_all_of_them_is_refused_with_the_cure(server):
    done = server.client.run("integrate", WIDE.replace("10000", "9999") + "; report total = sum(mean(price))")
    assert done.returncode == 2
    assert "work out sums of results in each sample instead" in done.stderr
