"""deploy/, as far as it can be tested quickly and without root."""

import json
import math
import re
import subprocess
import urllib.parse

import yaml
from harness import BIN, ENDLESS, ROOT, fetch, free_port, run, tool, wait_for

DEPLOY = ROOT / "deploy"
DASHBOARD = json.loads((DEPLOY / "grafana/dashboards/mcpi.json").read_text())


def output_of(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_the_server_takes(arguments, variables=()):
    usage = output_of(BIN / "mcpi-server", "--help")
    assert {word for word in arguments if word.startswith("--")} <= set(re.findall(r"--[\w-]+", usage))
    assert {name for name in variables if name.startswith("MCPI_")} <= set(re.findall(r"MCPI_\w+", usage))


def test_a_real_prometheus_has_data_for_every_panel_and_alert(start_server, tmp_path):
    server = start_server()
    config = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())
    config["global"]["scrape_interval"] = "200ms"
    config["rule_files"] = [str(DEPLOY / "prometheus" / name) for name in config["rule_files"]]
    config["scrape_configs"][0]["static_configs"] = [{"targets": [server.metrics_address]}]
    (tmp_path / "prometheus.yml").write_text(yaml.safe_dump(config))
    address = f"127.0.0.1:{free_port()}"

    def values(query):
        query = query.replace("$instance", ".*").replace("$__rate_interval", "1m")
        try:
            reply = json.loads(
                fetch(f"http://{address}/api/v1/query?{urllib.parse.urlencode({'query': query})}")
            )
        except OSError:
            return []
        return [float(series["value"][1]) for series in reply["data"]["result"]]

    def has_seen_requests():
        server.client.json("estimate", "--samples", "1e6")
        return any(values("rate(mcpi_requests_total[1m])"))

    command = [tool("prometheus"), "--config.file=prometheus.yml", f"--web.listen-address={address}"]
    prometheus = subprocess.Popen(
        [*command, "--storage.tsdb.path=data"], cwd=tmp_path, stderr=subprocess.DEVNULL
    )
    load = server.client.start("estimate", *ENDLESS)
    try:
        wait_for(has_seen_requests)
        for panel in DASHBOARD["panels"]:
            found = [values(target["expr"]) for target in panel["targets"]]
            assert all(series and all(map(math.isfinite, series)) for series in found), panel["title"]
            if not re.search("Refusals|compiles", panel["title"]):
                assert max(found[0]) > 0, panel["title"]
        for metric in set(re.findall(r"mcpi_\w+", (DEPLOY / "prometheus/alerts.yml").read_text())):
            assert values(metric), metric
    finally:
        load.kill()
        prometheus.kill()
        prometheus.wait()


def test_the_alerts_fire_when_they_should():
    output_of(tool("promtool"), "check", "config", DEPLOY / "prometheus/prometheus.yml")
    assert "SUCCESS" in output_of(tool("promtool"), "test", "rules", ROOT / "tests/data/alerts_test.yml")


def test_the_metrics_pass_promtools_lint(server):
    scraped = fetch(f"http://{server.metrics_address}/metrics").splitlines(keepends=True)
    ours = [line for line in scraped if "exposer_" not in line]
    output_of(tool("promtool"), "check", "metrics", input="".join(ours))


def compose(*files):
    flags = [word for name in files for word in ("-f", DEPLOY / name)]
    return json.loads(output_of(tool("docker-compose"), *flags, "config", "--format", "json"))["services"]


def test_compose_demands_a_gpu_and_publishes_only_on_loopback():
    services = compose("compose.yaml")
    server = services["mcpi"]
    assert server["command"] == ["--device", "gpu"]
    assert server["deploy"]["resources"]["reservations"]["devices"][0]["capabilities"] == ["gpu"]
    assert_the_server_takes(server["command"], server["environment"])
    assert {port["host_ip"] for service in services.values() for port in service["ports"]} == {"127.0.0.1"}


def test_composes_override_needs_no_gpu():
    server = compose("compose.yaml", "compose.cpu.yaml")["mcpi"]
    assert server["command"] == ["--device", "cpu"]
    assert "deploy" not in server


def test_grafana_is_provisioned_with_the_dashboard_and_its_data_source():
    mounts = {volume["target"]: volume["source"] for volume in compose("compose.yaml")["grafana"]["volumes"]}
    provisioning = DEPLOY / mounts["/etc/grafana/provisioning"]
    provider = yaml.safe_load((provisioning / "dashboards/mcpi.yml").read_text())["providers"][0]
    source = yaml.safe_load((provisioning / "datasources/prometheus.yml").read_text())["datasources"][0]
    assert (DEPLOY / mounts[provider["options"]["path"]] / "mcpi.json").exists()
    assert {panel["datasource"]["uid"] for panel in DASHBOARD["panels"]} == {source["uid"]}


def test_kustomize_builds_replicas_with_a_gpu_and_probes():
    built = yaml.safe_load_all(output_of(tool("kustomize"), "build", DEPLOY / "kubernetes"))
    specs = {resource["kind"]: resource["spec"] for resource in built}
    pod = specs["Deployment"]["template"]
    container = pod["spec"]["containers"][0]
    assert specs["Deployment"]["replicas"] == 2
    assert (
        specs["Service"]["selector"]
        == specs["Deployment"]["selector"]["matchLabels"]
        == pod["metadata"]["labels"]
    )
    assert container["resources"]["limits"]["nvidia.com/gpu"] == 1
    assert {container[f"{kind}Probe"]["grpc"]["port"] for kind in ("startup", "readiness", "liveness")} == {
        31415
    }
    assert container["args"][:2] == ["--device", "gpu"]
    assert_the_server_takes(container["args"])

    program, pause = container["lifecycle"]["preStop"]["exec"]["command"]
    drain = re.search(r"--drain-time.*?\[(\d+)s\]", output_of(BIN / "mcpi-server", "--help"), re.DOTALL)[1]
    assert program == "sleep"
    assert int(pause) + int(drain) + 2 < pod["spec"]["terminationGracePeriodSeconds"]


def test_systemd_accepts_the_unit(tmp_path):
    unit = (DEPLOY / "systemd/mcpi.service").read_text()
    (tmp_path / "mcpi.service").write_text(unit.replace("ExecStart=", f"ExecStart={BIN}/"))
    done = run(tool("systemd-analyze"), "verify", tmp_path / "mcpi.service")
    assert done.returncode == 0
    assert "mcpi.service" not in done.stderr
