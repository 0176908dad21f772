"""`mcpi-client ui` without a browser: starting it, who may use it, and the programs that repeat a run."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import LOCAL, ROOT, Client, free_port, run, tool, wait_for
from page import Ui, repeat_in_python, repeat_in_shell, values_in

MEBIBYTE = 1 << 20
ENDLESS = "2^50"


@pytest.fixture(scope="module")
def ui():
    with Ui(LOCAL, "--no-browser") as started:
        yield started


def form(model, *sweeps, **flags):
    """With no model, it is pi's."""
    pairs = [*(("sweep", each) for each in sweeps), *flags.items()]
    named = [{"name": name.replace("_", "-"), "value": str(value)} for name, value in pairs]
    return {"id": "1", "pi": not model, "model": model, "flags": named}


def last_update(ui, body):
    """An endless job is stopped as soon as it has results."""
    endless = {"name": "samples", "value": ENDLESS} in body["flags"]
    with ui.open("/api/run", body) as lines:
        for update in map(json.loads, lines):
            if endless and update["view"]["tables"]:
                ui.request("/api/stop", {"id": body["id"]})
    assert "failure" not in update, update["failure"]
    return update


def example(name):
    return (ROOT / f"examples/{name}.mc").read_text()


def test_it_listens_on_loopback_alone_with_a_fresh_token(ui):
    port = free_port()
    with Ui(LOCAL, "--no-browser", "--port", port) as other:
        assert other.address == f"http://127.0.0.1:{port}/#token={other.token}"
        assert len(other.token) == 32
        assert other.token != ui.token
        listening = run(tool("ss"), "-Hltn", f"sport = :{port}").stdout.splitlines()
        assert [line.split()[3] for line in listening] == [f"127.0.0.1:{port}"]
        taken = LOCAL.run("ui", "--no-browser", "--port", port)
        assert taken.returncode == 1
        assert f"cannot listen on 127.0.0.1:{port}: Address already in use" in taken.stderr


def test_a_named_server_that_does_not_answer_is_an_error(start_server):
    server = start_server()
    server.stop()
    done = server.client.run("ui", "--no-browser")
    assert (done.returncode, done.stdout) == (1, "")
    assert server.address in done.stderr


def test_the_browser_gets_a_ticket_that_works_once(tmp_path):
    opened = tmp_path / "opened"
    (tmp_path / "xdg-open").write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    (tmp_path / "xdg-open").chmod(0o755)
    with Ui(LOCAL, env={"PATH": str(tmp_path)}) as ui:
        address, _, ticket = wait_for(lambda: opened.exists() and opened.read_text()).partition("#ticket=")
        assert address == f"http://{ui.host}/"
        assert ui.token not in ticket
        bearer = f"Bearer {ticket.strip()}"
        assert ui.request("/api/about", Authorization=bearer)[0] == 401
        assert ui.request("/api/enter", Authorization="Bearer wrong")[0] == 401
        assert json.loads(ui.request("/api/enter", Authorization=bearer)[2]) == {"token": ui.token}
        assert ui.request("/api/enter", Authorization=bearer)[0] == 401


@pytest.mark.parametrize("call", ["about", "preview", "run", "stop"])
def test_every_call_needs_the_token(ui, call):
    for bearer in None, "Bearer ", f"Bearer {ui.token[:-1]}", f"Bearer {'0' * 32}":
        status, _, text = ui.request(f"/api/{call}", form("1"), Authorization=bearer)
        assert status == 401
        assert "open the whole address" in text
    assert ui.request(f"/api/{call}", method="GET")[0] == 404


@pytest.mark.parametrize(("path", "method"), [("/", "GET"), ("/api/about", "POST")])
def test_another_host_or_origin_is_refused_even_with_the_token(ui, path, method):
    port = ui.host.partition(":")[2]
    for headers in [
        {"Host": f"elsewhere.example:{port}"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ]:
        assert ui.request(path, method=method, **headers)[0] == 403, headers
    for host in ui.host, f"localhost:{port}":
        assert ui.request(path, method=method, Host=host, Origin=f"http://{host}")[0] == 200


def test_every_answer_has_the_policy_and_only_the_pages_files_are_served(ui):
    for path, expected in [("/", 200), ("/chart.js/chart.min.js", 200), ("/../CMakeLists.txt", 404)]:
        status, headers, _ = ui.request(path, method="GET")
        assert status == expected
        assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert headers["X-Content-Type-Options"] == "nosniff"
        assert "Access-Control-Allow-Origin" not in headers


def test_a_request_past_a_limit_is_refused_by_name(ui):
    status, _, text = ui.request(
        "/api/run", **{"Content-Length": str(32 * MEBIBYTE + 1)}
    )  # It sends no body.
    assert status == 413
    assert "32 MiB" in text
    assert ui.request("/api/run", b" " * (33 * MEBIBYTE))[0] == 413
    assert ui.request("/api/run", iter([b"{}"]))[0] == 411
    assert ui.request("/api/about", Cookie="x" * 40_000)[0] == 431
    assert "limit of 262,144 bytes" in ui.request("/api/run", form("1" + " " * 262_144))[2]
    upload = {"param": "y", "name": "long.csv", "content": base64.b64encode(b"1\n" * 250_001).decode()}
    assert "250,000" in ui.request("/api/preview", upload)[2]
    assert ui.request("/api/run", "{not JSON")[0] == 400


@pytest.mark.parametrize("flag", ["file", "data", "plot", "checkpoint", "server"])
def test_the_page_cannot_name_a_file_or_a_server(ui, tmp_path, flag):
    status, _, text = ui.request("/api/run", form("1", **{flag: tmp_path / "out.svg"}))
    assert status == 400
    assert "has no setting" in text
    assert not list(tmp_path.iterdir())


def test_jobs_go_to_a_guarded_server_whose_credentials_stay_behind(start_server, tmp_path):
    cert, key, token = (tmp_path / name for name in ("cert.pem", "key.pem", "token"))
    request = ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    names = ["-subj", "/CN=mcpi", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert]
    run(tool("openssl"), *request, *names, check=True)
    token.write_text("secret-5c1e07aa\n")
    server = start_server("--tls-cert", cert, "--tls-key", key, "--token-file", token)
    with Ui(
        Client("--server", server.address, "--tls-ca", cert, "--token-file", token), "--no-browser"
    ) as ui:
        heard = ui.request("/api/about")[2] + ui.request("/api/run", form("", samples="1e6", seed=42))[2]
    assert "785,902 hits" in heard
    assert "secret-5c1e07aa" not in heard
    assert str(tmp_path) not in heard

    exports = json.loads(heard.splitlines()[-1])["exports"]
    assert "Credentials are left out" in exports["caveats"][0]
    credentials = {"MCPI_TLS_CA": str(cert), "MCPI_TOKEN_FILE": str(token)}
    assert repeat_in_shell(exports["command"], tmp_path, credentials) == exports["csv"]
    assert repeat_in_python(exports["python"], credentials) == values_in(exports["csv"])


REPEATED = {
    "pi, by the clock": form("", time="50ms"),
    "statistics, stopped": form(example("insurance"), samples=ENDLESS, distribution=""),
    "adapted, stopped": form(example("failure"), samples=ENDLESS, adapt=""),
    "derivatives, stopped": form(example("digital"), samples=ENDLESS, second_derivatives="spot"),
    "to a tolerance": form(example("asian"), relative_tolerance="0.01", sampler="sobol", confidence="0.9"),
    "sensitivity": form(example("ishigami"), samples="1e4", sensitivity="", seed=2**64 - 1),
    "a grid": form(example("delta"), "strike=90:110:10", "rate=0,0.1", set="spot=99.5", samples="1e4"),
}


@pytest.mark.parametrize("name", REPEATED)
def test_the_command_and_the_python_repeat_a_run_to_the_bit(ui, tmp_path, name):
    update = last_update(ui, REPEATED[name])
    exports = update["exports"]
    assert exports["caveats"] == []
    with ThreadPoolExecutor() as pool:
        in_python = pool.submit(repeat_in_python, exports["python"])
        assert repeat_in_shell(exports["command"], tmp_path) == exports["csv"]
        assert in_python.result() == values_in(exports["csv"])


def test_a_sweep_that_was_stopped_says_that_it_cannot_be_repeated(ui):
    update = last_update(ui, form(example("delta"), "strike=90,100", samples=ENDLESS))
    assert "will end at other counts" in update["exports"]["caveats"][0]
