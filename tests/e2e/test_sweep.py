"""integrate --sweep: a run for each point, with one seed, in one table."""

import csv
import json
import re
import signal
import xml.etree.ElementTree as ET

import pytest
from harness import LOCAL, wait_for

CALL = (
    "param strike = 100; param volatility = 0.2;"
    "out call = max(100 * lognormal(-volatility^2 / 2, volatility) - strike, 0)"
)
QUICK = ["--samples", 4096, "--seed", 1]

# The third point's spread is too wide for the tolerance, so the sweep stays there until it is stopped.
SPREAD = ["param sd = 1; normal(0, sd)", "--tolerance", 0.01, "--time", "1h"]
STUCK = [*SPREAD, "--sweep", "sd=1,2,1e9,3"]


def sweep(client, *words, code=0):
    done = client.run("integrate", *words, "--json")
    assert done.returncode == code, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def bits(points):
    return [(p["settings"], *(p["estimate"][key] for key in ("seed", "samples", "results"))) for p in points]


def saved_points(checkpoint):
    return json.loads(checkpoint.read_text())["sweep"]["points"] if checkpoint.exists() else []


def interrupt_at(client, point, checkpoint, *words):
    with client.start("integrate", *words, "--checkpoint", checkpoint) as process:
        try:
            wait_for(lambda: len(saved_points(checkpoint)) >= point)
        finally:
            process.send_signal(signal.SIGINT)
        printed, said = process.communicate(timeout=60)
    assert process.returncode == 130, said
    return printed, said


@pytest.mark.parametrize("embedded", [True, False], ids=["embedded", "served"])
def test_each_point_of_a_grid_is_the_run_that_set_gives_with_one_fresh_seed(server, embedded):
    client = LOCAL if embedded else server.client
    grid = ["--sweep", "strike=110,90", "--sweep", "volatility=0.1:0.3:0.1"]
    points = sweep(client, CALL, *grid, "--samples", 4096)
    values = [tuple(setting["value"] for setting in point["settings"]) for point in points]
    assert values == [(strike, volatility) for strike in (110, 90) for volatility in (0.1, 0.2, 0.3)]
    (seed,) = {point["estimate"]["seed"] for point in points}
    for (strike, volatility), point in zip(values, points, strict=True):
        settings = ["--set", f"strike={strike}", "--set", f"volatility={volatility}"]
        alone = server.client.json("integrate", CALL, *settings, "--samples", 4096, "--seed", seed)
        assert alone["results"] == point["estimate"]["results"]


def test_the_table_has_a_row_for_each_point_and_names_the_points_of_a_warning(server):
    done = server.client.run("integrate", CALL, "--sweep", "strike=100,1000,2000", *QUICK)
    table, notes = done.stdout.split("\n\n")
    heading, *rows = (re.split(r"  +", line) for line in table.splitlines())
    assert heading == ["result", "strike", "estimate", "+/-", "interval", "samples"]
    assert [row[1] for row in rows] == ["100", "1000", "2000"]
    assert float(rows[0][2]) == pytest.approx(7.9656, abs=2 * float(rows[0][3]))  # Black and Scholes
    assert rows[2][-1] == "(no hits)"
    assert re.search(r"seed +1, at every point", notes)
    assert re.findall(r"warning +(.*?): ", notes) == ["call at strike=1000, call at strike=2000"]


def test_the_csv_has_the_numbers_of_the_json_even_if_the_points_differ_in_their_results(server):
    words = [
        "const lower = 1; for i in 1:lower { out r[i, 2] = normal(i, 1) }",
        "--sweep",
        "lower=1,2",
        *QUICK,
    ]
    rows = csv.DictReader(server.client.run("integrate", *words, "--csv").stdout.splitlines())
    assert [
        (float(r["param lower"]), r["result"], float(r["estimate"]), float(r["lower"])) for r in rows
    ] == [
        (point["settings"][0]["value"], result["name"], result["value"], result["lower"])
        for point in sweep(server.client, *words)
        for result in point["estimate"]["results"]
    ]
    table = server.client.run("integrate", *words).stdout
    assert re.findall(r"^r\[(\d), 2\] +(\d)", table, re.MULTILINE) == [("1", "1"), ("1", "2"), ("2", "2")]


def test_the_plot_has_a_curve_and_a_band_along_the_name_with_most_values(server, tmp_path):
    grid = ["--sweep", "volatility=0.1,0.3", "--sweep", "strike=120,80,100"]
    assert server.client.run("integrate", CALL, *grid, *QUICK, "--plot", tmp_path / "p.svg").returncode == 0
    picture = ET.parse(tmp_path / "p.svg").getroot()
    assert {"strike", "call", "volatility=0.1", "volatility=0.3", "95% interval"} <= set(picture.itertext())
    marks = picture.find(".//*[@clip-path]")
    assert sum(mark.get("fill") != "none" for mark in marks) == 2
    curves = [m.get("d") for m in marks if m.get("fill") == "none" and "L" in m.get("d")]
    assert len(curves) == 2
    for curve in curves:
        across, down = zip(*(map(float, place.split()) for place in curve[1:].split("L")), strict=True)
        assert (len(across), list(across), list(down)) == (3, sorted(across), sorted(down))


def test_a_long_table_is_one_chart_with_a_curve_for_each_point(server, tmp_path):
    model = "const n = 6; for i in 1:n { out r[i] = normal(i, 1) }; out last = normal(n, 1)"
    done = server.client.run("integrate", model, "--sweep", "n=70,80", *QUICK, "--plot", tmp_path / "p.svg")
    assert done.returncode == 0, done.stderr
    charts = ET.parse(tmp_path / "p.svg").findall(".//*[@clip-path]/..")
    table, last = sorted(charts, key=lambda chart: "last" in chart.itertext())
    assert {"r", "index", "n=70", "n=80"} <= set(table.itertext())
    assert {"n", "estimate"} <= set(last.itertext())
    curves = [mark.get("d") for mark in table.find("*[@clip-path]") if mark.get("fill") == "none"]
    assert [curve.count("L") + 1 for curve in curves] == [70, 80]


def test_each_point_has_its_own_stop_rules_and_a_missed_tolerance_names_its_point(server):
    words = ["param sd = 1; normal(0, sd)", "--sweep", "sd=1,1e9,4", "--seed", 1]
    rules = ["--tolerance", 0.003, "--samples", "2e7"]
    first, missed, last = (point["estimate"] for point in sweep(server.client, *words, *rules, code=3))
    assert int(first["samples"]) < int(last["samples"]) < int(missed["samples"]) == 2 * 10**7
    assert "not reached by result at sd=1000000000;" in server.client.run("integrate", *words, *rules).stderr
    timed = sweep(server.client, *words, "--time", "50ms")
    assert [point["estimate"]["stop_reason"] for point in timed] == ["STOP_REASON_TIME"] * 3


def test_a_servers_cap_fails_the_sweep_but_every_point_is_printed(start_server):
    capped = start_server("--device", "cpu", "--max-time", "50ms")
    assert len(sweep(capped.client, CALL, "--sweep", "strike=90,100", "--samples", "1e15", code=1)) == 2


def test_a_point_that_fails_is_named_and_those_before_it_are_printed(server):
    done = server.client.run(
        "integrate", "param a = 1; log(a + x)", "x=0:1", "--sweep", "a=2,1,-1,3", "--csv"
    )
    assert done.returncode == 2
    assert [row["a"] for row in csv.DictReader(done.stdout.splitlines())] == ["2", "1"]
    assert "stopped at a=-1, point 3 of 4" in done.stderr
    assert "NaN" in done.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--sweep", "strik=1,2"], "no param or const 'strik'"),
        (["--sweep", "strike=1,2", "--set", "strike=3"], "--set gives 'strike' too"),
        (["--sweep", "strike=0:1:1e-9"], "limit of 10,000 points"),
        (["--sweep", "strike=1,2", "--json", "--csv"], "excludes"),
    ],
)
def test_a_bad_sweep_is_refused_with_its_cause(server, flags, cause):
    done = server.client.run("integrate", CALL, *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_a_sweep_of_too_many_results_is_refused_at_its_first_point(server):
    model = "param a = 1; for i in 1:200 { out r[i] = normal(a, i) }"
    done = server.client.run("integrate", model, "--sweep", "a=1:10000:1", *QUICK)
    assert (done.returncode, done.stdout) == (2, "")
    assert "limit of 1,000,000 in all" in done.stderr


def test_an_interrupt_keeps_what_is_done_and_a_finished_point_is_not_run_again(start_server, tmp_path):
    server, checkpoint = start_server("--device", "cpu"), tmp_path / "sweep.json"
    printed, said = interrupt_at(server.client, 3, checkpoint, *STUCK, "--csv")
    assert [row["sd"] for row in csv.DictReader(printed.splitlines())] == ["1", "2", "1000000000"]
    assert "stopped at sd=1000000000, point 3 of 4" in said
    before = saved_points(checkpoint)

    with server.client.start("integrate", *STUCK, "--checkpoint", checkpoint, "--json") as process:
        try:
            kept = [json.loads(process.stdout.readline()) for _ in range(2)]
            wait_for(
                lambda: saved_points(checkpoint)[2]["estimate"]["samples"] != before[2]["estimate"]["samples"]
            )
        finally:
            process.send_signal(signal.SIGINT)
    assert kept == before[:2]  # With their times, which no second run would repeat.
    assert int(saved_points(checkpoint)[2]["estimate"]["samples"]) > int(before[2]["estimate"]["samples"])


def test_a_resumed_sweep_has_the_bits_of_an_unbroken_one(server, tmp_path):
    checkpoint = tmp_path / "sweep.json"
    interrupt_at(server.client, 3, checkpoint, *STUCK)
    reached = saved_points(checkpoint)[2]["estimate"]
    capped = [*STUCK, "--samples", int(reached["samples"]) + 100_001]
    unbroken = bits(sweep(server.client, *capped, "--seed", reached["seed"], code=3))
    for _ in range(2):
        assert bits(sweep(server.client, *capped, "--checkpoint", checkpoint, code=3)) == unbroken


def test_a_finished_sweep_takes_more_samples_and_more_points(server, tmp_path):
    saving = ["--checkpoint", tmp_path / "sweep.json"]
    sweep(server.client, CALL, "--sweep", "strike=80:90:10", *QUICK, *saving)
    longer = [CALL, "--sweep", "strike=80:100:10", "--samples", 100_000]
    assert bits(sweep(server.client, *longer, *saving)) == bits(sweep(server.client, *longer, "--seed", 1))


def test_a_checkpoint_of_something_else_is_refused_and_left_as_it_is(server, tmp_path):
    of_sweep, of_run = tmp_path / "sweep.json", tmp_path / "run.json"
    strikes = ["--sweep", "strike=80,90"]
    sweep(server.client, CALL, *strikes, *QUICK, "--checkpoint", of_sweep)
    server.client.json("integrate", CALL, *QUICK, "--checkpoint", of_run)
    assert json.loads(of_run.read_text()).keys() == {"format", "version", "state"}
    assert json.loads(of_run.read_text())["version"] == 1

    for checkpoint, words, cause in [
        (of_run, [CALL, *strikes], "a single run"),
        (of_sweep, [CALL], "holds a sweep"),
        (of_sweep, [CALL, "--sweep", "strike=80,95"], "point 2 is strike=90"),
        (of_sweep, [CALL, "--sweep", "strike=80"], "point 2 is strike=90"),
        (of_sweep, [CALL, *strikes, "--seed", 2], "seed"),
        (of_sweep, [CALL, *strikes, "--set", "volatility=0.3"], "model"),
    ]:
        contents = checkpoint.read_text()
        done = server.client.run("integrate", *words, "--checkpoint", checkpoint)
        assert (done.returncode, done.stdout) == (2, "")
        assert re.search(f"cannot continue from {checkpoint}: .*{cause}", done.stderr), done.stderr
        assert checkpoint.read_text() == contents
