"""deploy/kubernetes under a real API server and controllers. There is no node, so no pod runs."""

import json

import pytest
from harness import ROOT, run, tool, wait_for
from sandbox import Sandbox

pytestmark = pytest.mark.full


def test_the_manifests_give_two_pods_that_meet_the_restricted_standard(tmp_path):
    key, users = tmp_path / "accounts.key", tmp_path / "users.csv"
    run(tool("openssl"), "genrsa", "-out", key, check=True)
    users.write_text("test-token,admin,1,system:masters\n")
    config = {
        "clusters": [{"name": "test", "cluster": {"server": "https://127.0.0.1:6443"}}],
        "users": [{"name": "test", "user": {"token": "test-token"}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    config["clusters"][0]["cluster"]["certificate-authority"] = str(tmp_path / "apiserver.crt")
    (tmp_path / "config").write_text(json.dumps(config))
    as_admin = f"--kubeconfig={tmp_path}/config"
    kubectl = [tool("kubectl"), as_admin, f"--cache-dir={tmp_path}/cache"]

    with Sandbox() as host:
        host.start(tool("etcd"), f"--data-dir={tmp_path}/etcd")
        host.start(
            tool("kube-apiserver"),
            "--etcd-servers=http://127.0.0.1:2379",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--cert-dir={tmp_path}",
            f"--token-auth-file={users}",
            "--service-account-issuer=test",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
        )
        wait_for(lambda: host.run(*kubectl, "get", "namespace", "default").returncode == 0, seconds=120)
        controllers = "--controllers=deployment,replicaset,serviceaccount,disruption"
        host.start(tool("kube-controller-manager"), as_admin, controllers, "--leader-elect=false")

        def get(*what):
            return json.loads(host.output_of(*kubectl, "get", *what, "--output=json"))

        host.output_of(
            *kubectl, "label", "namespace/default", "pod-security.kubernetes.io/enforce=restricted"
        )
        host.output_of(*kubectl, "apply", "--warnings-as-errors", "-k", ROOT / "deploy/kubernetes")
        wait_for(lambda: get("poddisruptionbudget/mcpi")["status"]["expectedPods"] == 2)
        selector = ",".join(map("=".join, get("service/mcpi")["spec"]["selector"].items()))
        assert len(get("pods", f"--selector={selector}")["items"]) == 2
