"""How results reach the user: as CSV, in brief, as a curve, and by the ten thousand."""

import csv
import re
import xml.etree.ElementTree as ET

import pytest
from harness import SAMPLERS

QUICK = ["--samples", 4096, "--seed", 1]
LOOP = "z = normal(0, 1); for k in 1:200 { out r[2 * k] = k + z }; out alone = z"
GRID = "for i in 1:2 { for j in 1:3 { out r[i, j] = normal(i, j) } }"


def rows_of(done):
    assert done.returncode == 0, done.stderr
    return list(csv.DictReader(done.stdout.splitlines()))


@pytest.mark.parametrize("words", [["estimate"], ["integrate", GRID], ["integrate", LOOP]])
def test_the_csv_has_every_result_to_the_last_bit(server, words):
    rows = rows_of(server.client.run(*words, *QUICK, "--csv"))
    numbers = ["standard_error", "lower", "upper"]
    assert [[row["result"], *(float(row[key]) for key in ["estimate", *numbers])] for row in rows] == [
        [result[key] for key in ["name", "value", *numbers]]
        for result in server.client.json(*words, *QUICK)["results"]
    ]


def test_a_fresh_seed_and_the_warnings_go_beside_the_csv(server):
    done = server.client.run(
        "integrate", "z = normal(0, 1); out a = z; out far = z > 9", "--samples", 4096, "--csv"
    )
    assert [row["remarks"] for row in rows_of(done)] == ["", "no hits"]
    notices = [r"the seed is \d+", "far: nothing was hit.*", "try --adapt.*"]
    assert re.fullmatch("".join(f"mcpi-client: {each}\n" for each in notices), done.stderr)


def test_the_csv_marks_every_cell_that_a_shared_warning_stands_for(server):
    model = "z = normal(0, 1); for k in 1:300 { out far[k] = z > 9 * mod(k, 2) }"
    done = server.client.run("integrate", model, *QUICK, "--csv")
    assert [row["remarks"] for row in rows_of(done)] == ["no hits", ""] * 150
    assert done.stderr.count("nothing was hit") == 1


def test_compare_and_sample_quote_the_names_in_their_csv(server):
    names = [f"r[{i}, {j}]" for i in (1, 2) for j in (1, 2, 3)]
    rows = rows_of(server.client.run("compare", GRID, *QUICK, "--csv"))
    assert [(row["sampler"], row["result"]) for row in rows] == [
        (s, name) for s in SAMPLERS for name in names
    ]
    assert all(float(row["seconds"]) > 0 for row in rows)
    assert list(rows_of(server.client.run("sample", GRID, "--samples", 2))[0]) == names


@pytest.mark.parametrize(
    "words",
    [["integrate", LOOP], ["compare", LOOP], ["integrate", f"param a = 0; {LOOP} + a", "--sweep", "a=1,2"]],
)
def test_a_long_table_is_shown_in_brief_with_the_way_to_all_of_it(server, tmp_path, words):
    done = server.client.run(*words, *QUICK, "--plot", tmp_path / "plot.svg")
    assert done.returncode == 0, done.stderr
    shown = dict.fromkeys(re.findall(r"^(r\[\d+\]|alone|\.\.\. .*)", done.stdout, re.MULTILINE))
    ends = [[f"r[{2 * k}]" for k in end] for end in (range(1, 6), range(196, 201))]
    assert list(shown) == [*ends[0], "... 190 more", *ends[1], "alone"]
    assert "201, shown in brief; --csv or --json prints them all" in done.stdout
    assert len(ET.parse(tmp_path / "plot.svg").findall(".//*[@clip-path]")) == 2


@pytest.mark.parametrize(("model", "cells", "axis"), [(LOOP, 200, "index"), (GRID, 6, "cell, row by row")])
def test_a_table_is_drawn_as_one_curve_with_its_band(server, tmp_path, model, cells, axis):
    assert server.client.run("integrate", model, *QUICK, "--plot", tmp_path / "plot.svg").returncode == 0
    picture = ET.parse(tmp_path / "plot.svg").getroot()
    assert {"r", axis, "95% interval"} <= set(picture.itertext())
    band, curve, *_ = picture.find(".//*[@clip-path]")
    assert (band.get("d").count("L") + 1, curve.get("d").count("L") + 1) == (2 * cells, cells)
