import csv
import json
import math
import time

import numpy as np
import pytest
import streams
from harness import ENDLESS, LOCAL, SAMPLERS, wait_for

MODEL = "z = normal(0, 1); out grown = exp(z / 2); out tail = z > 1; out two = 2; report r = 1 / mean(grown)"


def rows(client, *words):
    done = client.run("sample", *words)
    assert done.returncode == 0, done.stderr
    header, *lines = csv.reader(done.stdout.splitlines())
    return header, np.array(lines, dtype=float)


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_rows_are_the_samples_that_integrate_averages(server, sampler):
    flags = [MODEL, "--sampler", sampler, "--seed", 7, "--samples", 100_001]
    header, values = rows(server.client, *flags)
    estimate = server.client.json("integrate", *flags)
    assert header == ["grown", "tail", "two"]
    assert len(values) == int(estimate["samples"])
    means = [math.fsum(column) / len(column) for column in values.T]
    assert means == pytest.approx([result["value"] for result in estimate["results"][:3]], rel=1e-14)


def test_replicates_come_one_after_another(server):
    _, values = rows(
        server.client, "x", "x=0:1", "--sampler=sobol", "--replicates=3", "--samples=96", "--seed=1"
    )
    cells = [cell for replicate in range(3) for (cell,) in streams.cells("sobol", 1, 32, 1, replicate)]
    assert values[:, 0].tolist() == [(cell + 0.5) / 2**32 for cell in cells]


def test_a_full_lattice_goes_on_with_whole_replicates(server):
    flags = ["x < 0.3", "x=0:1", "--sampler", "lattice", "--replicates", 2, "--samples", "2.1e6", "--seed", 1]
    done = server.client.run("sample", *flags)
    assert "rounded up from 2100000 to 3145728" in done.stderr
    mean = server.client.json("integrate", *flags)["results"][0]["value"]
    assert (done.stdout.count("\n") - 1, done.stdout.count("1\n") / 3145728) == (3145728, mean)


def test_a_fresh_seed_is_reported_and_json_has_the_same_rows():
    first = LOCAL.run("sample", "exponential(1)")
    seed = first.stderr.split()[-1]
    (message,) = map(
        json.loads, LOCAL.run("sample", "exponential(1)", "--seed", seed, "--json").stdout.splitlines()
    )
    assert len(message["values"]) == 1024
    assert message["values"] == [float(line) for line in first.stdout.split()[1:]]


def test_a_constant_has_as_many_rows_as_were_asked_for(server):
    assert rows(server.client, "2 + 3", "--samples", 4)[1].tolist() == [[5]] * 4


def test_a_value_that_is_not_finite_fails_as_it_does_in_integrate(server):
    flags = ["log(x - 1e-3)", "x=0:1", "--seed", 1, "--samples", "1e5"]
    done = server.client.run("sample", *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == server.client.run("integrate", *flags).stderr


def test_the_server_samples_at_the_readers_pace(start_server):
    server = start_server()
    reader = server.client.start("sample", "uniform(0, 1)", *ENDLESS)

    def made():
        return server.metric("mcpi_samples_total")

    def stands_still():
        before = made()
        time.sleep(0.3)
        return before if before == made() else 0

    ahead = wait_for(stands_still)
    assert ahead < 5e6
    while made() == ahead:
        assert reader.stdout.read(1 << 20)
    reader.stdout.close()
    assert reader.wait(60) == 0
    wait_for(lambda: server.metric("mcpi_active_jobs") == 0)


def test_the_cap_on_time_is_an_error_and_not_a_short_table(start_server):
    done = start_server("--device", "cpu", "--max-time", "500ms").client.run(
        "sample", "uniform(0, 1) > 2", *ENDLESS
    )
    assert done.returncode == 1
    assert f"ended the call after {len(done.stdout.split()) - 1} rows" in done.stderr
