"""integrate and compare: models as people type and save them, and what is shown of the results."""

import re
import xml.etree.ElementTree as ET

import pytest
from harness import LOCAL, ROOT, SAMPLERS
from mock_server import relaying

QUICK = ["--samples", 4096, "--seed", 1]
QUEUE = ["--file", ROOT / "examples/queue.mc", "--samples", 256, "--seed", 1]
PADDED = "the first 3667 of the model's 4000 coordinates are quasi-random"
SEVERAL = "out half = x; out one = 1; out never = x > 2; report twice = 2 * mean(half)"


def value_of(client, *words):
    return client.json("integrate", *words)["results"][0]["value"]


def refusal(client, *words, command="integrate"):
    done = client.run(command, *words)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("expression", "variable", "value"),
    [
        ("-x^2", "x=0:1", -1 / 3),
        ("-1", "x=0:1", -1),
        ("-exp(x)", "x=-inf:0", -1),
        ("-h*2", "h=0:1", -1),
        ("-h", "h=0:1", -0.5),
        ("info", "info = 0:2", 2),
        ("s = 2; s * (x == x)", "x=-1:0", 2),
    ],
)
def test_an_expression_may_stand_anywhere_among_the_flags(server, expression, variable, value):
    flags = ["--sampler=sobol", *QUICK]
    for words in (
        [expression, variable, *flags],
        [*flags, expression, variable],
        [variable, *flags, expression],
    ):
        assert value_of(server.client, *words) == pytest.approx(value, abs=1e-3)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["x", "x=0:1", "--sampels", "10"], "--sampels"),
        (["x", "x=0:1", "-samples", "10"], "two dashes"),
        (["-json", "x", "x=0:1"], "two dashes"),
        (["x", "+", "1", "x=0:1"], "quotes"),
        (["x=0:1"], "no model"),
        (["asian.mc"], "--file"),
        (["--file", "absent.mc"], "cannot read absent.mc"),
        (["1", "--set", "a"], "NAME=NUMBER"),
        (["param a = 1; a", "--set", "a=1,5"], "not a number"),
        (["param a = 1; a", "--set", "b=1"], "no param or const 'b'"),
        (["1", "--precision", "half"], "double, single"),
        (["log(x - 0.5)", "x=0:1"], "x = 0."),
    ],
)
def test_bad_input_is_refused_with_its_cause(server, words, cause):
    assert cause in refusal(server.client, *words)


def test_help_is_still_help():
    assert "--relative-tolerance" in LOCAL.run("integrate", "-h").stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_a_file_saved_on_windows_runs(server, tmp_path, encoding):
    text = "# Mod\u00e8le de r\u00e9sum\u00e9\r\nparam a = 1\r\nconst b = 1\r\na * b # \u00e9"
    (tmp_path / "m.mc").write_bytes(text.encode(encoding))
    assert (
        value_of(server.client, "--file", tmp_path / "m.mc", "--set", "a=-2", "--set", "b=3", "x=0:2") == -12
    )


def test_a_mistake_names_the_file_and_points_to_its_place(server, tmp_path):
    model = tmp_path / "m.mc"
    model.write_text("over x = 0:1\n2 * sqr(x)\n")
    assert refusal(server.client, "--file", model).splitlines() == [
        f"mcpi-client: {model}: line 2, column 5: unknown name 'sqr'; did you mean 'sqrt'?",
        "  2 * sqr(x)",
        "      ^",
    ]
    model.write_text("log(normal(0, 1))")
    assert f"{model}: 'result' is NaN" in refusal(server.client, "--file", model)
    model.write_text("1", encoding="utf-16")
    assert "save it as UTF-8" in refusal(server.client, "--file", model)
    model.write_text("1" + " " * 5_000_000)
    assert "limit of 262,144 bytes" in refusal(server.client, "--file", model)


def test_single_precision_reaches_the_server(server):
    assert value_of(server.client, "(1 + x) - 1 > 0", "x=0:1e-9", *QUICK) > 0
    assert value_of(server.client, "(1 + x) - 1 > 0", "x=0:1e-9", *QUICK, "--precision", "single") == 0


def test_a_missed_tolerance_names_the_results_that_held_it_up(server):
    done = server.client.run("integrate", SEVERAL, "x=0:1", *QUICK, "--relative-tolerance", 0.1)
    assert done.returncode == 3
    assert done.stderr == (
        "mcpi-client: the tolerance was not reached by never; "
        "allow more --time or --samples, or mend what the warnings name\n"
        "mcpi-client: try --adapt, which learns where the model's samples matter most\n"
    )
    rows = {line.split()[0]: line for line in done.stdout.splitlines() if line}
    assert re.fullmatch(r"half +0\.\d{4} +0\.00\d\d +0\.\d+ to 0\.\d+", rows["half"])
    assert rows["one"].endswith("(exact)")
    assert rows["never"].endswith("(no hits, tolerance missed)")
    assert re.match(r" +warning +never: ", rows["warning"])
    assert "twice" in rows
    assert "true error" not in done.stdout


def test_samples_that_are_all_zero_do_not_claim_a_bound_of_zero(server):
    done = server.client.run("integrate", "max(exponential(1) - 20, 0)", *QUICK)
    assert done.stdout.startswith("result = 0 +/- unknown  (no hits)\n")


def test_compare_runs_a_sampler_with_too_few_dimensions_and_says_so(server):
    done = server.client.run("compare", *QUEUE, "--relative-tolerance", 0.01)
    assert done.returncode == 0, done.stderr
    heading, *rows = done.stdout.split("\n\n")[0].splitlines()
    assert heading.endswith("time to 1%")
    assert "true error" not in heading
    assert [row.split()[0] for row in rows] == SAMPLERS
    assert done.stdout.count(PADDED) == 1


def test_compare_skips_that_sampler_on_a_server_that_cannot_pad(server):
    with relaying(server, refused=b"sobol") as old:
        done = old.client.run("compare", *QUEUE)
        assert "skipped sobol" in old.client.run("compare", *QUEUE, "--json").stderr
    assert done.returncode == 0, done.stderr
    _, *rows = done.stdout.split("\n\n")[0].splitlines()
    assert [row.split()[0] for row in rows] == [name for name in SAMPLERS if name != "sobol"]
    assert re.search(
        "skipped +sobol: it has at most 3,667 dimensions, and the model needs 4,000", done.stdout
    )


@pytest.mark.parametrize("words", [["integrate"], ["integrate", "--csv"], ["sample"]], ids=" ".join)
def test_padded_coordinates_get_one_notice(server, words):
    done = server.client.run(*words, *QUEUE, "--sampler", "sobol")
    assert done.returncode == 0, done.stderr
    assert (done.stdout + done.stderr).count(PADDED) == 1


@pytest.mark.parametrize("command", ["integrate", "compare"])
@pytest.mark.parametrize(
    ("model", "titles"), [(SEVERAL, {"half", "one", "never", "twice"}), ("0", set()), ("1e-200 * x", set())]
)
def test_a_plot_has_a_chart_for_each_result(server, tmp_path, command, model, titles):
    plot = tmp_path / "plot.svg"
    done = server.client.run(command, model, "x=0:1", *QUICK, "--plot", plot)
    assert done.returncode == 0, done.stderr
    texts = {element.text for element in ET.parse(plot).iter("{http://www.w3.org/2000/svg}text")}
    assert titles <= texts
    assert not {"true value", "true error"} & texts
    assert not re.search(r"\b(nan|inf)\b", plot.read_text())


@pytest.mark.parametrize(
    ("words", "truth"),
    [
        (["(1+0.05/365)^(3650*x)", "x=0:1", "--sampler", "sobol"], 1.2974185),
        (["1-cos(x)", "x=0:0.001"], 1e-9 / 6),
        (["1-cos(x)", "x=0:0.01", "--sampler", "sobol"], 1.6666583e-7),
        (["mod(integer(1, 1e8), 2)"], 0.5),
        (["1e9+x", "x=0:1"], 1e9 + 0.5),
    ],
)
def test_a_single_precision_bound_allows_for_cancellation_and_long_products(server, words, truth):
    last = server.client.json("integrate", *words, "--precision", "single", "--seed", 1)
    assert last["results"][0]["lower"] <= truth <= last["results"][0]["upper"]
    assert "WARNING_CODE_RESOLUTION" in [warning["code"] for warning in last["warnings"]]


def test_a_tolerance_below_the_rounding_is_not_met(server):
    flags = ["--sampler", "sobol", "--precision", "single", "--tolerance", "1e-9", "--samples", "2^24"]
    assert server.client.run("integrate", "x*exp(x)", "x=0:1", *flags).returncode == 3


def test_a_late_nan_voids_the_estimates_before_it(server):
    done = server.client.run("integrate", "log(x - 1e-8)", "x=0:1", "--seed", 1, "--samples", "1e10")
    assert (done.returncode, done.stdout) == (2, "")


def test_a_bound_widened_to_its_tolerance_has_no_warning_of_being_too_fine(server):
    words = ["exp(x)+y+z", "x=0:1", "y=0:1", "z=0:1", "--sampler", "sobol", "--seed", 1]
    stopped = server.client.json("integrate", *words, "--tolerance", "1e-5")
    counted = server.client.json("integrate", *words, "--samples", stopped["samples"])
    assert [warning["code"] for warning in counted["warnings"]] == ["WARNING_CODE_RESOLUTION"]
    assert stopped["warnings"] == []
