"""A sample that breaks one of a model's rules ends its job, with the rule's line and the point."""

import re

import pytest
from harness import BROKEN_RULES, LOCAL


@pytest.mark.parametrize("command", ["integrate", "compare", "sample"])
@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize("rule", BROKEN_RULES)
def test_the_error_names_the_rule_whatever_the_results_are(server, rule, precision, command):
    text, words = BROKEN_RULES[rule]
    done = server.client.run(command, text, "--seed", 1, "--samples", 10_000, "--precision", precision)
    assert done.returncode == 2
    found = re.search(rf"line 2\b.*{words}.*the sample is at x = (\S+)$", done.stderr)
    assert found, done.stderr
    assert float(found[1]) >= 0.99 if rule == "assert" else float(found[1]) < 2**-7


def test_a_rule_that_only_rounding_breaks_is_named_as_such(server):
    words = ["integrate", "y = 1; while y + x / 1e9 == y limit 3 { y = y + 1 }; y * x", "x=1:2"]
    assert server.client.run(*words, "--samples", 100).returncode == 0
    done = server.client.run(*words, "--samples", 100, "--precision", "single")
    assert done.returncode == 2
    assert re.search("line 1.*limit of 3 passes.*passes in double precision", done.stderr), done.stderr


def test_a_resumed_run_fails_at_the_sample_where_an_unbroken_one_does(server, tmp_path):
    job = ["integrate", "assert(x < 1 - 1e-6); x", "x=0:1", "--seed", 1, "--device", "cpu"]
    saving = ["--checkpoint", tmp_path / "run.json"]
    LOCAL.json(*job, "--samples", 2**15, *saving)
    resumed, unbroken = (server.client.run(*job, "--samples", "1e9", *flags) for flags in (saving, []))
    assert (resumed.returncode, unbroken.returncode) == (2, 2)
    assert resumed.stderr.splitlines()[-1] == unbroken.stderr.splitlines()[-1]
