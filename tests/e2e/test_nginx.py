"""Jobs behind a real nginx, set up by deploy/nginx/mcpi.conf."""

import signal
import subprocess

import mcpi
import pytest
from harness import ROOT, Client, free_port, tool, wait_for
from jobs import LANGUAGES, Job, unbroken

CPU = ["--device", "cpu", "--threads", 1]


@pytest.fixture
def proxied(start_server, tmp_path):
    """A server, and the address of an nginx that has it as its one replica."""
    server, address = start_server(*CPU), f"127.0.0.1:{free_port()}"
    site = (ROOT / "deploy/nginx/mcpi.conf").read_text().replace("127.0.0.1:31415", address)
    site = site.replace("gpu-1:31415", server.address).replace("server gpu-2:31415;", "")
    folders = [f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")]
    main = "daemon off; master_process off; pid nginx.pid; events {}"
    (tmp_path / "nginx.conf").write_text(f"{main} http {{ access_log off; {' '.join(folders)}\n{site} }}")
    nginx = subprocess.Popen([tool("/usr/sbin/nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "nginx.log"])
    try:
        wait_for(lambda: Client("--server", address).run("health").returncode == 0)
        yield server, address
    finally:
        nginx.kill()
        nginx.wait()


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_backend_killed_ten_times_gives_the_bits_of_an_unbroken_run(start_server, proxied, language):
    server, address = proxied
    with Job(language, address) as job:
        for _ in range(10):
            job.reach(server)
            server.stop(signal.SIGKILL)
            server = start_server(*CPU, "--listen", server.address)
        samples, bits = job.reach(server)
    assert server.metric("mcpi_samples_total") < samples
    assert (samples, bits) == unbroken(server, samples)


def test_the_largest_table_gets_through(proxied):
    _, address = proxied
    estimate = mcpi.connect(address).integrate("param y[]; y[250000]", params={"y": [2.0] * 250_000})
    assert estimate.value == 2
