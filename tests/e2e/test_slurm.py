"""deploy/slurm/mcpi.sbatch under a real Slurm of one node, on the CPU."""

import os
import re
import shlex

import pytest
from harness import BIN, ROOT, last_json, tool, wait_for
from sandbox import Sandbox

pytestmark = pytest.mark.full

# The node claims more than it has, and its GPUs are files that are no devices of NVIDIA's.
CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
TmpFS={folder}
SlurmdParameters=config_overrides
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
GresTypes=gpu
NodeName=localhost CPUs=4 Gres=gpu:2
PartitionName=all Nodes=localhost Default=YES
"""


@pytest.mark.parametrize(("flags", "port"), [([], 31415), (["--listen", "0.0.0.0:4000"], 4000)])
def test_the_batch_script_serves_the_command_that_it_prints(tmp_path, flags, port):
    (tmp_path / "slurm.conf").write_text(CONFIGURATION.format(folder=tmp_path))
    (tmp_path / "gres.conf").write_text("Name=gpu File=/dev/zero\nName=gpu File=/dev/full\n")
    (tmp_path / "my tokens").write_text("slurm-7c1f0e5b\n")
    env = {
        "SLURM_CONF": str(tmp_path / "slurm.conf"),
        "PATH": f"{BIN}:{os.environ['PATH']}",
        "OMPI_MCA_btl": "self,vader",
    }
    log = tmp_path / "job.log"
    log.touch()
    size = ["--nodes=1", "--ntasks-per-node=2", "--gpus-per-node=2", f"--chdir={tmp_path}", f"--output={log}"]

    with Sandbox() as host:
        host.start(tool("slurmctld"), "-D", env=env)
        host.start(tool("slurmd"), "-D", env=env)
        wait_for(lambda: "idle" in host.run("sinfo", env=env).stdout)
        script = [ROOT / "deploy/slurm/mcpi.sbatch", "my tokens", "--device", "cpu", *flags]
        job = host.output_of("sbatch", "--parsable", *size, *script, env=env).strip()
        wait_for(lambda: " ready " in log.read_text() or not host.output_of("squeue", "-h", env=env))
        assert len(re.findall(" device ", log.read_text())) == 2, log.read_text()

        hint = shlex.split(re.search("Connect with: (.*)", log.read_text())[1])
        assert f"localhost:{port}" in hint
        said = host.output_of(*hint, "--samples", "1e6", "--seed", 42, "--json", env=env)
        assert last_json(said)["hits"] == "785902"

        host.output_of("scancel", "--signal=TERM", job, env=env)
        wait_for(lambda: "JobState=COMPLETED" in host.output_of("scontrol", "show", "job", job, env=env))
        assert " stopped" in log.read_text()
