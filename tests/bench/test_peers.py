"""The peers that are written by hand answer the questions that mcpi does."""

import importlib
from contextlib import closing

import numpy as np
import pytest
from harness import BIN
from scipy import stats

from bench import rates
from bench.contenders import COMPILERS, CONTENDERS
from bench.peers import lanes, numpy_jobs
from bench.problems import JOBS, POISSON_MEAN, model_text
from bench.results import Entry
from bench.runs import Task
from bench.same_error import EXAMPLES
from bench.service import Caller, serve
from bench.session import all_right

COMPILED = [
    pytest.param(entry, marks=[] if entry.problem == "keister" else pytest.mark.full, id=str(entry))
    for entry in rates.SUITES["cpu"]
    if entry.contender in COMPILERS["cpu"]
]


def runs_of_each_form(entry, samples):
    peer = importlib.import_module(f"bench.peers.{CONTENDERS[entry.contender].module}")
    return [set_up()(samples, 1) for set_up in peer.forms(Task(entry, BIN)).values()]


@pytest.fixture(scope="module")
def caller():
    with serve(BIN, "--device=cpu") as server, closing(Caller(BIN, server)) as connected:
        yield connected


def test_every_example_is_among_the_jobs():
    assert set(map(model_text, EXAMPLES)) <= set(map(model_text, JOBS))


@pytest.mark.parametrize("job", numpy_jobs.JOBS)
def test_numpy_and_mcpi_give_a_jobs_true_values(caller, job):
    samples = 2**12 if job in ("adapted_line", "heston_barrier", "queue") else 2**16
    ours = caller.estimate(job, "double", sampler="philox", samples=samples, seed=1)
    for run in [ours, *runs_of_each_form(Entry("cpu", job, "NumPy"), samples)]:
        assert all_right(job, [run]), run


@pytest.mark.parametrize("entry", COMPILED)
def test_each_form_of_a_compiler_gives_the_true_value(entry):
    for run in runs_of_each_form(entry, 2**20):
        assert all_right(entry.problem, [run]), run


def test_the_table_of_aliases_gives_each_count_its_chance():
    entries = lanes.poisson_aliases()
    size = len(entries)
    stands = entries / 2**32
    chances = (stands + np.bincount(entries % size, 1 - stands, size)) / size
    assert chances == pytest.approx(stats.poisson.pmf(range(size), POISSON_MEAN), abs=1e-8)
