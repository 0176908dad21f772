import csv
import re
import xml.etree.ElementTree as ET

import pytest
import streams
from harness import LOCAL, ROOT, SAMPLERS
from scipy.stats import qmc


def points(client, *flags):
    done = client.run("points", *flags)
    assert done.returncode == 0, done.stderr
    header, *rows = csv.reader(done.stdout.splitlines())
    return header, [[float(text) for text in row] for row in rows]


def centres(cells):
    return [[(cell + 0.5) / 2**32 for cell in point] for point in cells]


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("dimensions", [1, 5])
def test_points_follow_their_definition_and_round_trip(server, sampler, dimensions):
    seed = 2**64 - 12345
    header, rows = points(
        server.client, "--sampler", sampler, "--seed", seed, "--samples", 2100, "--dimensions", dimensions
    )
    assert header == [f"x{j + 1}" for j in range(dimensions)]
    assert rows == centres(streams.cells(sampler, seed, 2100, dimensions))


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_points_are_those_that_estimate_counts(server, sampler):
    quasi = sampler in ("sobol", "lattice")
    hits = 0
    for replicate in range(3 if quasi else 1):
        flags = ["--sampler", sampler, "--seed", 5, "--samples", 4096, "--replicate", replicate]
        header, rows = points(server.client, *flags)
        cells = streams.cells(sampler, 5, 4096, replicate=replicate)
        assert header == ["x", "y", "hit"]
        assert rows == [[*xy, streams.is_hit(*cell)] for xy, cell in zip(centres(cells), cells, strict=True)]
        hits += sum(row[2] for row in rows)
    count = ["--replicates", 3, "--samples", 3 * 4096] if quasi else ["--samples", 4096]
    assert int(server.client.json("estimate", "--sampler", sampler, "--seed", 5, *count)["hits"]) == hits


def test_sobol_points_are_scipys_scrambled_in_every_dimension(server):
    _, rows = points(server.client, "--sampler", "sobol", "--seed", 1, "--samples", 40, "--dimensions", 3667)
    assert rows == centres(streams.cells("sobol", 1, 40, 3667))


def test_the_unit_tests_digest_of_sobol_directions_is_scipys():
    digest = 0
    for direction in qmc.Sobol(3667, scramble=False, bits=32)._sv.flat:
        digest = (digest * 1_000_003 + int(direction)) % 2**64
    assert f"{digest}U" in (ROOT / "tests/core/sobol_test.cc").read_text()


def test_a_fresh_seed_is_reported_and_repeats():
    first = LOCAL.run("points", "--samples", 3)
    seed = re.search(r"the seed is (\d+)", first.stderr)[1]
    assert LOCAL.run("points", "--samples", 3, "--seed", seed).stdout == first.stdout


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--dimensions", 0], "dimensions must be from 1"),
        (["--sampler", "sobol", "--dimensions", 3668], "at most 3667 dimensions"),
        (["--sampler", "lattice", "--samples", "2^21"], "at most 1048576 points"),
        (["--replicate", 1], "no replicate 1"),
        (["--samples", 0], "samples must be from 1"),
    ],
)
def test_bad_input_is_refused(server, flags, cause):
    done = server.client.run("points", *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_the_plot_shows_each_hit_and_miss(server, tmp_path):
    _, rows = points(server.client, "--seed", 1, "--samples", 500, "--plot", tmp_path / "points.svg")
    hits = int(sum(row[2] for row in rows))
    picture = ET.parse(tmp_path / "points.svg").getroot()
    dots = [path.get("d").count("h0") for path in picture.iterfind(".//{*}path")]
    assert {hits, 500 - hits} <= set(dots)
    assert {f"hits: {hits}", "the unit circle", "x", "y"} <= set(picture.itertext())
