"""--adapt through mcpi-client."""

import json
import re

import pytest
from harness import ROOT, last_json
from mock_server import refusing
from scipy import stats

RUN = ["--seed", 1, "--samples", "2^16"]
RARE = "param a = 5; normal(0, 1) > a"
SWEEP = ["--sweep", "a=5,6"]
COMMANDS = {"run": ["integrate"], "sweep": ["integrate", *SWEEP], "compare": ["compare"]}


def assert_reaches(reply, truth):
    (result,) = reply["results"]
    assert abs(result["value"] - truth) <= result["upper"] - result["lower"] < 0.1 * truth


@pytest.mark.parametrize(("name", "truth"), [("failure", 9.8963e-7), ("sharp_peak", 0.87067591732831)])
def test_a_hard_example_reaches_its_value(server, name, truth):
    reply = server.client.json("integrate", "--file", ROOT / f"examples/{name}.mc", "--adapt", *RUN)
    assert_reaches(reply, truth)
    assert (reply["sampler"], reply["warnings"]) == ("sobol", [])
    assert reply["adaptation"]["changes"]


def test_each_point_of_a_sweep_reaches_its_value(server):
    done = server.client.run("integrate", RARE, *SWEEP, "--adapt", *RUN, "--json")
    for line, edge in zip(done.stdout.splitlines(), [5, 6], strict=True):
        assert_reaches(json.loads(line)["estimate"], stats.norm.sf(edge))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_report_says_what_was_learned_and_at_what_cost(server, command):
    done = server.client.run(*COMMANDS[command], RARE, "--adapt", *RUN)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.search(r"adapted +\S.*\n *pilots? +[\d,]+ samples in \d", done.stdout), done.stdout


@pytest.mark.parametrize("command", ["run", "sweep"])
def test_a_checkpoint_continues_to_the_same_result(server, tmp_path, command):
    def results(done):
        reply = last_json(done.stdout)
        return reply.get("estimate", reply)["results"]

    words = [*COMMANDS[command], RARE, "--adapt", "--json"]
    checkpoint = ["--checkpoint", tmp_path / "checkpoint.json"]
    assert server.client.run(*words, *checkpoint, *RUN).returncode == 0
    resumed = server.client.run(*words, *checkpoint, "--samples", "2^18")
    assert "continuing from" in resumed.stderr
    assert results(resumed) == results(server.client.run(*words, "--seed", 1, "--samples", "2^18"))


@pytest.mark.parametrize("command", COMMANDS)
def test_it_is_suggested_once_for_a_rare_event(server, command):
    done = server.client.run(*COMMANDS[command], RARE, *RUN)
    assert done.stderr.count("try --adapt") == 1
    assert "adapt" not in done.stdout


def test_it_is_not_suggested_for_pi_or_once_it_is_on(server):
    for words in ["estimate"], ["integrate", RARE, "--adapt"]:
        done = server.client.run(*words, *RUN, "--tolerance", 1e-30)
        assert done.returncode == 3
        assert "--adapt" not in done.stderr


def test_an_older_server_is_said_to_lack_it():
    with refusing("INVALID_ARGUMENT", "the request has a field, number 19, that is unknown") as older:
        done = older.client.run("integrate", RARE, "--adapt")
    assert done.returncode == 2
    assert "the option adapt needs a newer server" in done.stderr
