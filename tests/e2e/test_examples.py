"""Every model in examples/ and in the docs on models runs, and gives what it says."""

import re
import shlex

import pytest
from harness import ROOT

PAGE = "".join(
    (ROOT / f"docs/{name}.md").read_text()
    for name in ["models", "statistics", "adapt", "derivatives", "data"]
)

# For each model: its flags, and values found another way. tests/model/examples_test.cc says how.
MODELS = {
    "asian": ([], {"price": 5.83685}),
    "basket": ([], {"price": 9.308}),
    "delta": ([], {"delta": 0.636809}),
    "digital": (["--derivatives", "spot"], {"d(call)/d(spot)": 0.636831, "d(digital)/d(spot)": 0.018762}),
    "failure": (["--samples", "4e7"], {"failure": 9.8963e-7}),
    "heston_barrier": (["--samples", "1e5"], {"price": 5.567}),
    "insurance": ([], {"expected": 100, "spread": 38.729833, "capital": 222.501558, "tail": 242.432357}),
    "ishigami": (["--sensitivity"], {"first(y, x1)": 0.313905, "total(y, x3)": 0.243684}),
    "keister": ([], {"result": -71.6332342802251}),
    "local_volatility": ([], {"call": 11.0294}),
    "poisson": (["--samples", "1e5"], {"result": 1}),
    "posterior": (
        ["--data", f"y={ROOT}/examples/observations.csv:y"],
        {"evidence": 2.24354e-177, "posterior_mean": 5.259755},
    ),
    "product_peak": ([], {"result": 133.462432982422}),
    "queue": (["--samples", "1e4"], {"mean_wait": 3.95}),
    "resonance": ([], {"total": 1.36046243, "spectrum[94]": 0.80116656}),
    "schedule": ([], {"late": 0.0408598, "typical": 48.781984, "promise": 54.240537, "link": 0.587004}),
    "schools": ([], {"common": 4.396821, "between": 2.748731, "log_evidence": -31.311347}),
    "sharp_peak": (["--samples", "2^28"], {"result": 0.87067591732831}),
    "slab": ([], {"through": 0.214568, "back": 0.395824}),
    "strikes": ([], {"price[100]": 5.83685, "price[1000]": 0}),
    "triangle": ([], {"area": 1 / 2, "moment_x": 1 / 3, "moment_y": 1 / 6}),
}


def blocks(language):
    found = re.findall(f"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
    assert found
    return found


def assert_near(result, truth):
    assert abs(result["value"] - truth) <= 4 * result["standard_error"], result


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.mc")), ids=lambda path: path.stem)
def test_an_example_gives_its_value(server, path):
    flags, values = MODELS[path.stem]
    reply = server.client.json("integrate", "--file", path, "--seed", 1, *flags)
    results = {result["name"]: result for result in reply["results"]}
    for name, truth in values.items():
        assert_near(results[name], truth)
    assert f"`{path.name}`" in PAGE


@pytest.mark.parametrize("text", blocks("mc"), ids=lambda text: text.splitlines()[0][2:40])
def test_a_model_in_the_docs_gives_the_value_in_its_first_line(server, tmp_path, text):
    (tmp_path / "model.mc").write_text(text)
    reply = server.client.json("integrate", "--file", tmp_path / "model.mc", "--seed", 1)
    assert not reply["warnings"]
    assert_near(reply["results"][-1], float(text.splitlines()[0].rpartition(": ")[2]))


def run_as_written(server, folder, line):
    (folder / "examples").symlink_to(ROOT / "examples")
    program, *words = shlex.split(line, comments=True)
    assert program == "mcpi-client"
    return server.client.run(*words, cwd=folder)


@pytest.mark.parametrize("line", "".join(blocks("sh")).splitlines())
def test_a_command_in_the_docs_succeeds(server, tmp_path, line):
    done = run_as_written(server, tmp_path, line)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("session", blocks("console"), ids=lambda text: text.splitlines()[0][14:60])
def test_the_output_in_the_docs_is_the_real_output(server, tmp_path, session):
    command, *shown = session.splitlines()
    done = run_as_written(server, tmp_path, command.removeprefix("$ "))
    printed = (done.stdout + done.stderr).splitlines()
    assert [line for line in shown if line not in printed and line.strip() != "..."] == []
