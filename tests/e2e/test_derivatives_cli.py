"""--derivatives, --second-derivatives and --sensitivity through mcpi-client."""

import csv
import json
import math
import re
from xml.etree import ElementTree

import pytest
from harness import LOCAL, ROOT, last_json
from mock_server import refusing
from scipy import stats

RUN = ["--seed", 1, "--samples", "2^16"]
DIGITAL = ["--file", ROOT / "examples/digital.mc"]
ISHIGAMI = ["--file", ROOT / "examples/ishigami.mc"]
GREEKS = {
    "d(call)/d(spot)": 0.63683065,
    "d(call)/d(volatility)": 37.524035,
    "d2(call)/d(spot)2": 0.0187620,
    "d(digital)/d(spot)": 0.0187620,
    "d(digital)/d(volatility)": -0.656671,
    "d2(digital)/d(spot)2": -0.000328335,
}
INDICES = {
    "first(y, x1)": 0.313905,
    "first(y, x2)": 0.442411,
    "first(y, x3)": 0,
    "total(y, x1)": 0.557589,
    "total(y, x2)": 0.442411,
    "total(y, x3)": 0.243684,
}
STUDIES = {
    "derivatives": ([*DIGITAL, "--second-derivatives", "all"], GREEKS),
    "sensitivity": ([*ISHIGAMI, "--sensitivity"], INDICES),
}
COMMANDS = {"run": ["integrate"], "sweep": ["integrate", "--sweep", "spot=90,100"], "compare": ["compare"]}
each_study = pytest.mark.parametrize(("study", "truths"), STUDIES.values(), ids=STUDIES)


def assert_holds(reply, truths):
    results = {result["name"]: result for result in reply["results"]}
    for name, truth in truths.items():
        result = results[name]
        assert abs(result["value"] - truth) <= result["upper"] - result["lower"] < (abs(truth) or 0.05), name


def texts_in(path):
    return [text.text for text in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


@each_study
@pytest.mark.parametrize("how", [[], ["--sampler", "sobol"], ["--adapt"]], ids=["philox", "sobol", "adapt"])
def test_an_example_reaches_its_values(server, study, truths, how):
    assert_holds(server.client.json("integrate", *study, *how, "--seed", 1, "--samples", "2^20"), truths)


def test_a_rare_events_derivative_is_reached_by_adapting(server):
    reply = server.client.json(
        "integrate", "param a = 5; out p = normal(0, 1) > a", "--derivatives", "a", "--adapt", *RUN
    )
    assert_holds(reply, {"d(p)/d(a)": -stats.norm.pdf(5)})


@pytest.mark.parametrize(
    ("study", "truths"),
    [
        (
            [*DIGITAL, "--derivatives", "spot", "--relative-tolerance", 0.02],
            {"d(digital)/d(spot)": 0.0187620},
        ),
        ([*ISHIGAMI, "--sensitivity", "--tolerance", 0.005], INDICES),
    ],
    ids=STUDIES,
)
def test_a_tolerance_holds_for_them_too(server, study, truths):
    reply = server.client.json("integrate", *study, "--seed", 1)
    assert reply["stop_reason"] == "STOP_REASON_TOLERANCE"
    assert all(result["tolerance_met"] for result in reply["results"])
    assert_holds(reply, truths)


def test_json_points_at_the_results(server):
    reply = server.client.json("integrate", *DIGITAL, "--derivatives", "spot", *RUN)
    found = [
        (reply["results"][d["result"]]["name"], d["method"], d["step"] > 0) for d in reply["derivatives"]
    ]
    assert found == [
        ("d(call)/d(spot)", "DERIVATIVE_METHOD_PATHWISE", False),
        ("d(digital)/d(spot)", "DERIVATIVE_METHOD_DIFFERENCES", True),
    ]
    reply = server.client.json("integrate", *ISHIGAMI, "--sensitivity", *RUN)
    totals = [reply["results"][each["total"]]["name"] for each in reply["sensitivities"]]
    assert totals == [f"total(y, x{i})" for i in (1, 2, 3)]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_report_and_csv_name_each_method(server, command):
    words = [*COMMANDS[command], *DIGITAL, "--derivatives", "spot", *RUN]
    done = server.client.run(*words)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.search(r"^d\(call\)/d\(spot\) .* pathwise$", done.stdout, re.MULTILINE)
    assert re.search(r"^d\(digital\)/d\(spot\) .* differences, step \d", done.stdout, re.MULTILINE)
    rows = csv.DictReader(server.client.run(*words, "--csv").stdout.splitlines())
    assert {(row["result"], row["method"]) for row in rows} == {
        ("call", ""),
        ("digital", ""),
        ("d(call)/d(spot)", "pathwise"),
        ("d(digital)/d(spot)", "differences"),
    }


def test_a_quantile_is_smoothed_and_a_jump_is_marked(server):
    model = "param a = 1; out y = (a > 1) + normal(0, 1); report q = quantile(normal(a, 1), 0.9)"
    done = server.client.run("integrate", model, "--derivatives", "a", *RUN, "--tolerance", 0.1)
    assert done.returncode == 3
    assert re.search(r"^d\(q\)/d\(a\) .* smoothed", done.stdout, re.MULTILINE)
    assert re.search(r"^d\(y\)/d\(a\) .*no derivative, tolerance missed\)$", done.stdout, re.MULTILINE)


def test_inputs_are_ranked_in_the_terminal_and_the_plot(server, tmp_path):
    model = (
        "small = normal(0, 1); large = normal(0, 3); middle = normal(0, 2); out y = small + large + middle"
    )
    done = server.client.run("integrate", model, "--sensitivity", *RUN, "--plot", tmp_path / "bars.svg")
    ranked = ["large", "middle", "small"]
    assert re.findall(r"^y? +(\w+) .*█$", done.stdout.replace("░", ""), re.MULTILINE) == ranked
    assert [text for text in texts_in(tmp_path / "bars.svg") if text in ranked] == ranked


def test_each_point_of_a_sweep_reaches_its_value(server, tmp_path):
    words = [*COMMANDS["sweep"], *DIGITAL, "--derivatives", "spot", *RUN, "--json"]
    done = server.client.run(*words, "--plot", tmp_path / "sweep.svg")
    for line, spot in zip(done.stdout.splitlines(), [90, 100], strict=True):
        d1 = (math.log(spot / 100) + 0.07) / 0.2
        digital = math.exp(-0.05) * stats.norm.pdf(d1 - 0.2) / (0.2 * spot)
        truths = {"d(call)/d(spot)": stats.norm.cdf(d1), "d(digital)/d(spot)": digital}
        assert_holds(json.loads(line)["estimate"], truths)
    assert "d(digital)/d(spot)" in texts_in(tmp_path / "sweep.svg")


def test_a_sweep_ranks_the_inputs_at_each_point(server):
    model = "param s = 1; a = normal(0, s); b = normal(0, 1); out y = a + b"
    done = server.client.run("integrate", model, "--sensitivity", "--sweep", "s=0.5,2", *RUN)
    assert re.search(r"\ny +0.5 +b 0\.\d+, a 0\.\d+\ny +2 +a 0\.\d+, b 0\.\d+\n", done.stdout), done.stdout


def test_a_tables_derivatives_are_brief_and_one_curve(server, tmp_path):
    model = "param w = [1, 2, 3]; out price = cumsum(zeros(200) + 1) * normal(w[1] * w[2], w[3])"
    done = server.client.run("integrate", model, "--derivatives", "w", *RUN, "--plot", tmp_path / "table.svg")
    assert "\n... 590 more\nd(price[199])/d(w[2]) " in done.stdout
    assert {text for text in texts_in(tmp_path / "table.svg") if "/d(" in (text or "")} == {"d(price)/d(w)"}


@pytest.mark.parametrize(
    "words",
    [
        STUDIES["derivatives"][0],
        STUDIES["sensitivity"][0],
        [*DIGITAL, "--derivatives", "all", "--adapt"],
        [*DIGITAL, "--derivatives", "all", "--sweep", "spot=90,100"],
    ],
    ids=[*STUDIES, "adapt", "sweep"],
)
def test_a_checkpoint_continues_to_the_same_bits(server, tmp_path, words):
    def answer(*flags):
        done = server.client.run("integrate", *words, "--json", *flags)
        assert done.returncode == 0, done.stderr
        reply = last_json(done.stdout)
        reply = reply.get("estimate", reply)
        return [reply[key] for key in ("results", "derivatives", "sensitivities")], done.stderr

    checkpoint = ["--checkpoint", tmp_path / "checkpoint.json"]
    answer(*checkpoint, *RUN)
    resumed, notices = answer(*checkpoint, "--samples", "2^18")
    assert "continuing from" in notices
    assert resumed == answer("--seed", 1, "--samples", "2^18")[0]


@pytest.mark.parametrize("other", [[], ["--derivatives", "volatility"], ["--sensitivity"]])
def test_a_checkpoint_of_other_derivatives_is_refused(server, tmp_path, other):
    words = ["integrate", *DIGITAL, *RUN, "--checkpoint", tmp_path / "checkpoint.json"]
    assert server.client.run(*words, "--derivatives", "spot").returncode == 0
    done = server.client.run(*words, *other)
    assert done.returncode == 2
    assert "cannot continue from" in done.stderr


def test_a_list_is_one_argument_and_may_be_repeated(server):
    model = "param m = [[1, 2], [3, 4]]; param a = 1; param b = 1; out y = m[1, 2] * a * b * x"
    flags = ["--derivatives", "m[1, 2], a", model, "--derivatives=b", "--second-derivatives", "a", "x=0:1"]
    reply = server.client.json("integrate", *flags, *RUN)
    assert [each["params"] for each in reply["derivatives"]] == [["m[1,2]"], ["a"], ["b"], ["a", "a"]]


@pytest.mark.parametrize("flag", ["--derivatives", "--second-derivatives"])
@pytest.mark.parametrize(
    ("names", "words"),
    [
        ("c", "'c' is a const"),
        ("a,nothing", "'nothing' is not one"),
        ("a,", "has an empty name"),
        ("", "has an empty name"),
        ("a[1", "has an unmatched bracket"),
    ],
)
def test_a_bad_name_is_refused(flag, names, words):
    done = LOCAL.run("integrate", "param a = 1; const c = 2; normal(a, c)", flag, names, "--device", "cpu")
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


@pytest.mark.parametrize(
    ("number", "flags", "option"),
    [
        (20, ["--derivatives", "spot"], "derivatives"),
        (21, ["--second-derivatives", "spot"], "second_derivatives"),
        (22, ["--sensitivity"], "sensitivity"),
    ],
)
def test_an_older_server_is_said_to_lack_it(number, flags, option):
    with refusing("INVALID_ARGUMENT", f"the request has a field, number {number}, that is unknown") as older:
        done = older.client.run("integrate", *DIGITAL, *flags)
    assert done.returncode == 2
    assert f"the option {option} needs a newer server" in done.stderr
