"""The installed unit under a real systemd, which has namespaces and a root folder of its own."""

import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BIN, ROOT, last_json, run, tool, wait_for
from sandbox import child_of

pytestmark = pytest.mark.full

FILES = {
    "etc/passwd": "root:x:0:0::/root:/bin/sh\n",
    "etc/group": "root:x:0:\nvideo:x:44:\nrender:x:105:\n",
    "etc/systemd/system/sysinit.target": "[Unit]\nDefaultDependencies=no\n",
    "etc/default/mcpi": "MCPI_DEVICE=cpu\n",
    "etc/mcpi/tokens": "systemd-7c1f0e5b\n",
    # In place of the driver's helper, which needs to be root and free to gain privileges.
    "local/bin/nvidia-modprobe": "#!/bin/sh\ngrep -E '^(Uid|NoNewPrivs)' /proc/self/status > /etc/rights\n",
}


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "root"
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    (root / "local/bin/nvidia-modprobe").chmod(0o755)
    run(
        "cmake", "--install", BIN.parent, "--prefix", root / "local", "--component", "Unspecified", check=True
    )

    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    keys = ["-keyout", "key.pem", "-out", "cert.pem"]
    run(tool("openssl"), *request.split(), *keys, cwd=root / "etc/mcpi", check=True)
    (root / "etc/mcpi").chmod(0o700)
    (root / "etc/systemd/system/mcpi.service.d").mkdir()
    shutil.copy(ROOT / "deploy/systemd/credentials.conf", root / "etc/systemd/system/mcpi.service.d")
    return root


@pytest.fixture
def cgroup(tmp_path):
    """A new one below this process's own, so that systemd manages only what it starts."""
    mount = run(
        "findmnt", "--types=cgroup2", "--first-only", "--noheadings", "--output=TARGET"
    ).stdout.strip()
    own = Path("/proc/self/cgroup").read_text().rpartition("0::")[2].strip()
    folder = Path(mount + own, tmp_path.parent.name)
    folder.mkdir()
    yield folder
    wait_for(lambda: "populated 0" in (folder / "cgroup.events").read_text())
    run("find", folder, "-type", "d", "-delete", check=True)


@pytest.fixture
def inside(root, cgroup):
    """Runs a command on the booted system."""
    spaces = ["--pid", "--mount", "--cgroup", "--net", "--ipc", "--uts"]
    join = ["sh", "-c", f'echo $$ > {cgroup}/cgroup.procs && exec "$@"', "sh"]
    boot = [tool("unshare"), *spaces, "--kill-child", ROOT / "tests/e2e/boot_systemd.sh", root]
    holder = subprocess.Popen([*join, *boot], stdin=subprocess.DEVNULL)
    try:
        enter = ["nsenter", "--target", child_of(holder), *spaces]
        wait_for(lambda: run(*enter, "systemctl", "is-active", "sysinit.target").returncode == 0)
        yield lambda *command: run(*enter, *command).stdout.strip()
    finally:
        holder.kill()
        holder.wait()


def test_the_unit_serves_with_credentials_restarts_and_stops(root, inside):
    def show(name):
        return inside("systemctl", "show", "mcpi", "--value", f"--property={name}")

    def hits():
        where = ["--server=127.0.0.1:31415", "--tls-ca=/etc/mcpi/cert.pem", "--token-file=/etc/mcpi/tokens"]
        said = inside(
            "/usr/local/bin/mcpi-client", "estimate", *where, "--samples=1e6", "--seed=42", "--json"
        )
        return said and last_json(said)["hits"]

    inside("systemctl", "start", "mcpi")
    assert wait_for(hits) == "785902"
    assert int(show("UID")) != 0
    assert (root / "etc/rights").read_text().split() == ["Uid:", *"0000", "NoNewPrivs:", "0"]

    inside("systemctl", "kill", "--signal=KILL", "mcpi")
    wait_for(lambda: show("NRestarts") == "1" and hits())
    inside("systemctl", "stop", "mcpi")
    assert (show("Result"), show("ExecMainStatus")) == ("success", "0")

    # A host with no driver gets as far as the server, whose bad setting is not worth a restart.
    (root / "local/bin/nvidia-modprobe").unlink()
    (root / "etc/default/mcpi").write_text("MCPI_TLS_CLIENT_CA=\n")
    inside("systemctl", "start", "mcpi")
    wait_for(lambda: show("ActiveState") == "failed")
    assert (show("ExecMainStatus"), show("NRestarts")) == ("2", "0")
