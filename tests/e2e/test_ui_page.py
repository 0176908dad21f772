"""The page of `mcpi-client ui`, in Chromium."""

import io
import math
import signal

import pytest
from harness import LOCAL, ROOT, wait_for
from matplotlib.image import imread
from page import Page, Ui, repeat_in_python, repeat_in_shell, start_chromium, values_in
from selenium.webdriver import Keys

ENDLESS = {"samples": "1e18", "time": ""}


@pytest.fixture(scope="module")
def browser():
    with start_chromium() as started:
        yield started


@pytest.fixture(scope="module")
def ui():
    with Ui(LOCAL, "--no-browser") as started:
        yield started


@pytest.fixture
def open_page(browser, tmp_path):
    """A test fails if its page throws, or breaks the content policy."""
    yield lambda address: Page(browser, address, tmp_path)
    complaints = [entry for entry in browser.get_log("browser") if entry["source"] != "network"]
    for tab in browser.window_handles[1:]:
        browser.switch_to.window(tab)
        browser.close()
    browser.switch_to.window(browser.window_handles[0])
    assert complaints == []


@pytest.fixture
def page(open_page, ui):
    return open_page(ui.address)


def assert_near(row, truth):
    assert abs(float(row["estimate"]) - truth) <= 3 * float(row["±"]), row


def test_one_click_runs_an_example_to_its_true_values(page):
    page.run()
    for row, truth in zip(page.rows(), [100, 38.729833, 222.501558, 242.432357], strict=True):
        assert_near(row, truth)
        assert float(row["±"]) < truth / 100
    assert page.text("#warnings") == ""
    assert list(page.charts()) == ["expected", "spread", "capital", "tail"]
    assert page.charts()["expected"]["estimate"] > 20
    assert "param" in page.texts(".cm-keyword")
    assert "gamma_dist" in page.texts(".cm-builtin")


def test_every_example_is_offered_and_one_brings_its_data(page):
    names = sorted(path.stem.replace("_", " ") for path in ROOT.glob("examples/*.mc"))
    assert page.texts("#examples button:not([hidden])") == ["pi", *names]
    page.pick("posterior")
    assert page.model() == (ROOT / "examples/posterior.mc").read_text()
    page.fill(samples="1e5")
    page.run()
    assert_near(page.rows()[2], 5.259755)


def test_a_mistake_is_marked_where_it_is_and_can_be_mended(page):
    page.write("# 🎲 <b>dice</b>\nx = 1\nout y = x + nromal(2, 1)")
    page.fill(samples="1e4")
    page.run()
    assert page.text("#mistake") == "line 3, column 13: unknown name 'nromal'; did you mean 'normal'?"
    assert page.text(".mistaken-word") == "nromal"
    page.press(Keys.DELETE * 3, "nor")  # The cursor is at the mistake.
    wait_for(lambda: page.text("#mistake") == page.text(".mistaken-word") == "")
    page.run()
    assert_near(page.rows()[0], 3)

    page.write("x = uniform(0, 1)\nassert(x < 0.5)\nx")
    page.run()
    assert "line 2" in page.text("#mistake")
    assert page.text("#tables") == ""


def test_a_bad_setting_is_named_by_its_label_and_warnings_are_shown(page):
    page.write("normal(0, 1) > 9")
    page.fill(samples="<i>lots</i>")
    page.run()
    assert page.text("#failure").startswith('“Samples”: "<i>lots</i>" is not')
    assert page.browser.switch_to.active_element.get_attribute("name") == "samples"
    page.fill(samples="1e4")
    page.run()
    assert page.text("#failure") == ""
    assert page.rows()[0][""] == "(no hits)"
    assert "try “Adapt”" in page.text("#warnings")


def test_params_become_fields_that_set_and_sweep(page):
    page.write(
        "param a = 1 # param no = 2\nconst n = 3; param w = [1, 2]\nout y = a * n + w[1] * normal(0, 1)"
    )
    assert page.texts("#params .name") == ["a", "n"]
    page.fill(a="1:5:2", n="10", samples="1e4", derivatives="a")
    page.run()
    assert page.text("#failure") == "Tick “sweep” to give a several values."
    page.click("[aria-label='Sweep a']")
    page.run()
    rows = page.rows()
    assert [(row["result"], row["a"]) for row in rows] == [(y, a) for y in ("y", "d(y)/d(a)") for a in "135"]
    for row, truth in zip(rows, [10, 30, 50, 10, 10, 10], strict=True):
        assert float(row["estimate"]) == pytest.approx(truth, abs=0.1)
    assert page.charts()["y"]["estimate"] == 3


def test_dropped_data_are_previewed_and_used(page):
    page.write("param y[]\nparam m[,]\nout total = sum(y) + m[2, 1]")
    page.run()
    assert page.text("#failure") == "y has no data. Drop a CSV file on its field."

    page.drop("m.csv", b"a,b\n1,2\n300,4\n", on="#data-m")
    page.drop("sales.csv", "\ufeffSales\r\n\r\nweek;sold\r\n1;1,5\r\n2;2,25\r\n".encode())
    assert "sales.csv: it has 2 columns" in wait_for(lambda: page.text("#data-y .problem"))
    page.find("#data-y input:not([type])").send_keys("sold", Keys.TAB)
    assert wait_for(lambda: page.texts("#data-y td")) == ["1.5", "2.25"]
    assert page.text("#data-y .account").startswith('Read 2 values in column 2 ("sold")')
    assert page.texts("#data-m tr") == ["12", "3004"]
    page.run()
    assert float(page.rows()[0]["estimate"]) == 303.75


def test_histograms_curves_and_rankings_are_drawn(page):
    page.pick("ishigami")
    page.fill(samples="1e5", distribution=True)
    page.run()
    assert [row["input"] for row in page.rows(table=2)] == ["x1", "x2", "x3"]
    charts = page.charts()
    assert list(charts)[:2] == ["The inputs of y", "histogram(y)"]
    assert {"first-order index", "total index"} <= charts["The inputs of y"].keys()
    page.pick("strikes")
    page.fill(samples="1e4")
    page.run()
    assert [sets["estimate"] for sets in page.charts().values()] == [20]


def test_a_long_job_is_live_until_it_is_stopped_and_can_then_be_repeated(page, tmp_path):
    page.pick("pi")
    page.fill(**ENDLESS)
    page.start()
    first = wait_for(lambda: page.notes().get("samples"))
    wait_for(lambda: page.notes()["samples"] != first)
    page.click("#stop")
    page.wait_until_ended()
    assert page.text("#status") == "Stopped, with the results so far"
    assert_near(page.rows()[0], math.pi)

    points = LOCAL.run("points", "--samples", 2048, "--seed", page.notes()["seed"]).stdout
    hits = points.count(",1\n")
    assert page.charts()["The first 2,048 philox points"][f"hits: {hits:,}"] == hits
    saved = page.saved("#save-csv", "pi-results.csv").decode()
    assert repeat_in_shell(page.copied("command"), tmp_path) == saved


def test_awkward_text_stays_text_and_what_is_copied_repeats_the_run(page, tmp_path):
    name = '-it\'s "$(touch ran)" `touch ran` <img src=x>;\\n a=b:c\né!.csv'
    model = "# '''\"\"\" \\ $(touch ran) `touch ran` \x1b[0m é </pre>\nparam y[]; param MODEL = 2\n"
    model += '\ta = sum(y) * normal(1, 1) # \\\nb = \t2\nout c = a * b *\t1 + (\nMODEL\n) # "'
    content = b"day,it's <b>$HOME</b>\n1,0.1\n2,7e-3\n"
    (tmp_path / name).write_bytes(content)
    page.write(model)
    page.drop(name, content)
    wait_for(lambda: page.text("#data-y .problem"))
    page.find("#data-y input:not([type])").send_keys("it's <b>$HOME</b>", Keys.TAB)
    page.fill(MODEL="-3", samples="1e4")
    page.run()
    assert page.text(".file-name") == name
    assert "<b>$HOME</b>" in wait_for(lambda: page.text(".account"))
    assert page.texts("main img, main b") == []

    saved = page.saved("#save-csv", "model-results.csv").decode()
    command = page.copied("command")
    assert "\x1b" not in command
    assert repeat_in_shell(command, tmp_path) == saved
    assert repeat_in_python(page.copied("python")) == values_in(saved)
    assert not (tmp_path / "ran").exists()
    assert page.saved("#save-model", "model.mc").decode() == model


def test_neither_a_reload_nor_an_example_loses_what_was_typed(page):
    model = "param y[]\nparam k = 1\nk * sum(y)"
    page.write(model)
    page.fill(k="7", seed="12", adapt=True)
    page.drop("y.csv", b"y\n1\n2\n")
    wait_for(lambda: page.texts("#data-y td"))
    page.pick("triangle")
    page.reload()
    assert page.model() == (ROOT / "examples/triangle.mc").read_text()
    page.click("#own-model")
    page.reload()
    assert page.model() == model
    assert page.find("[name=adapt]").is_selected()
    page.run()
    assert (float(page.rows()[0]["estimate"]), page.notes()["seed"]) == (21, "12")

    page.drop("other.mc", b"\xef\xbb\xbfover x = 0:1\r\nx\r\n")
    wait_for(lambda: page.model() == "over x = 0:1\nx\n")


def test_closing_the_tab_cancels_the_job(open_page, server):
    with Ui(server.client, "--no-browser") as ui:
        page = open_page(ui.address)
        page.fill(**ENDLESS)
        page.start()
        wait_for(lambda: server.client.json("jobs")["jobs"])
        page.browser.close()
        wait_for(lambda: not server.client.json("jobs")["jobs"])


def test_it_carries_on_when_the_server_is_lost_and_keeps_the_model_when_the_program_is(
    open_page, start_server
):
    server = start_server()
    with Ui(server.client, "--no-browser") as ui:
        page = open_page(ui.address)
        assert server.address in page.text("#where")
        page.write("normal(5, 1)")
        page.fill(**ENDLESS)
        page.start()
        wait_for(lambda: page.notes().get("seed"))
        server.stop(signal.SIGKILL)
        wait_for(lambda: "reconnecting" in page.text("#notice"))
        before = page.notes()
        start_server("--listen", server.address)
        wait_for(
            lambda: "reconnected" in page.text("#notice") and page.notes()["samples"] != before["samples"]
        )
        assert page.notes()["seed"] == before["seed"]
    page.wait_until_ended()
    assert_near(page.rows()[0], 5)
    page.run()
    assert "does not answer" in page.text("#failure")
    assert page.saved("#save-model", "model.mc") == b"normal(5, 1)"


def test_a_server_that_stays_away_leaves_the_results_so_far_and_a_later_run_works(open_page, start_server):
    server = start_server()
    with Ui(server.client, "--no-browser", "--retry-time", "0s") as ui:
        page = open_page(ui.address)
        page.write("normal(5, 1)")
        page.fill(**ENDLESS)
        page.start()
        wait_for(lambda: page.notes().get("seed"))
        server.stop(signal.SIGKILL)
        page.wait_until_ended()
        assert "gave up" in page.text("#failure")
        assert_near(page.rows()[0], 5)
        start_server("--listen", server.address)
        page.fill(samples="1e4")
        page.run()
        assert (page.text("#failure"), page.notes()["samples"]) == ("", "10,000")


def test_without_the_token_it_says_what_to_open(open_page, ui):
    page = open_page(f"http://{ui.host}/")
    assert "open the whole address" in page.text("#failure")


def test_it_works_by_keyboard_alone(page):
    def tab_to(selector):
        for _ in range(60):
            page.press(Keys.TAB)
            if page.script("return document.activeElement.matches(arguments[0])", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("#examples button:nth-child(2)")
    page.press(Keys.ENTER)
    tab_to(".CodeMirror textarea")
    page.press("a", holding=Keys.CONTROL)
    page.press("uniform(0, 8)")
    tab_to("[name=samples]")
    page.press("1e18", Keys.TAB, Keys.DELETE)
    page.press(Keys.ENTER, holding=Keys.CONTROL)
    wait_for(lambda: page.notes().get("seed"))
    page.press(Keys.ESCAPE)
    page.wait_until_ended()
    assert_near(page.rows()[0], 4)
    tab_to("#save-csv")
    tab_to("figure button")


@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_it_fits_a_narrow_window_and_saves_a_chart_in_the_systems_colours(page, scheme, is_light):
    page.look(340, scheme)
    page.pick("posterior")
    page.fill(samples="1e4")
    page.run()
    assert page.script("const all = document.documentElement; return all.scrollWidth <= all.clientWidth")
    wait_for(
        lambda: page.script("return document.getElementById('tables').getBoundingClientRect().top < 450")
    )
    chart = imread(io.BytesIO(page.saved("figure button", "evidence.png")))
    assert chart[..., 3].min() == 1
    assert chart[..., :3].std() > 0.05
    for image in chart, imread(io.BytesIO(page.browser.get_screenshot_as_png())):
        assert (image[..., :3].mean() > 0.5) == is_light
