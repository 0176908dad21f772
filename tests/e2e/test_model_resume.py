"""A model's run ends with the same bits however it was broken."""

import shutil
import signal

import pytest
from harness import LOCAL, ROOT, last_json

POSTERIOR = ["--file", ROOT / "examples/posterior.mc", "--data", f"y={ROOT}/examples/observations.csv"]


def job(sampler, samples):
    return [
        "integrate",
        *POSTERIOR,
        "--device",
        "cpu",
        "--sampler",
        sampler,
        "--seed",
        42,
        "--samples",
        samples,
    ]


@pytest.mark.parametrize(("how", "sampler"), [(signal.SIGTERM, "philox"), (signal.SIGKILL, "sobol")])
def test_a_model_outlives_its_server(start_server, how, sampler):
    first = start_server("--device", "cpu", "--threads", 1, "--drain-time", 0)
    client = first.client.start(*job(sampler, "2^23"), "--json")
    client.stdout.readline()
    first.stop(how)
    second = start_server("--listen", first.address, "--device", "cpu", "--threads", 3)
    output, notices = client.communicate()
    assert client.returncode == 0, notices
    assert "reconnected" in notices
    assert last_json(output)["results"] == second.client.json(*job(sampler, "2^23"))["results"]


def test_a_checkpoint_continues_its_own_model_and_no_other(tmp_path):
    checkpoint = ["--checkpoint", tmp_path / "checkpoint.json"]
    LOCAL.json(*job("philox", 100_000), *checkpoint)
    resumed = LOCAL.run(*job("philox", 300_000), *checkpoint, "--json")
    assert "continuing from" in resumed.stderr
    assert last_json(resumed.stdout)["results"] == LOCAL.json(*job("philox", 300_000))["results"]

    other = LOCAL.run(*job("philox", 400_000), *checkpoint, "--set", "sigma=2")
    assert other.returncode == 2
    assert "cannot continue from" in other.stderr


@pytest.mark.parametrize("sampler", ["philox", "sobol"])
def test_a_checkpoint_from_the_first_release_still_continues(tmp_path, sampler):
    """These files hold 2^16 samples. They stay as they are for good, so the model is spelt out here."""
    saved = shutil.copy(ROOT / f"tests/data/checkpoint-v1-model-{sampler}.json", tmp_path)
    model = "param a = 1; z = normal(a, 1); out n = z * x; out d = z > x; report r = mean(n) / mean(d)"
    words = ["integrate", model, "x=0:1", "--set", "a=2", "--sampler", sampler, "--samples", "2^18"]
    resumed = LOCAL.json(*words, "--checkpoint", saved)
    unbroken = LOCAL.json(*words, "--seed", 42)
    assert resumed["seed"] == "42"
    # Another release or processor may round differently.
    assert resumed["results"] == [pytest.approx(result, rel=1e-6) for result in unbroken["results"]]
