"""One way to drive the C++ client and the Python one, for what both promise. Each runs in its own process."""

import json
import subprocess
import sys

from harness import ENVIRONMENT, ROOT, Client

LANGUAGES = ["c++", "python"]
MODEL = "exp(normal(0, 1))"

_PYTHON = """
import dataclasses, json, sys, mcpi
address, model, options = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
client = mcpi.connect(address, retry_time=options.pop("retry_time"))
try:
    for update in client.stream(model, **options):
        results = [dataclasses.asdict(each) for each in update.results.values()]
        print(json.dumps({"samples": update.samples, "results": results}), flush=True)
except mcpi.Error as error:
    print(error, file=sys.stderr)
    sys.exit(2 if isinstance(error, mcpi.InputError) else 1)
"""


class Job:
    """MODEL, with seed 42. Leaving its `with` block ends it."""

    def __init__(self, language, address, samples=10**18, retry_time=60, **options):
        options |= {"samples": samples, "retry_time": retry_time, "seed": 42}
        if language == "python":
            command = [sys.executable, "-c", _PYTHON, address, MODEL, json.dumps(options)]
        else:
            flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
            command = Client("--server", address).command("integrate", MODEL, "--json", *flags)
        env = ENVIRONMENT | {"PYTHONPATH": str(ROOT / "client/python")}
        self.process = subprocess.Popen(
            command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def update(self):
        """The next estimate's count and bits."""
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        return _count_and_bits(json.loads(line))

    def reach(self, server):
        """Reads on to an estimate that this server, which no other job uses, has added samples to."""
        while server.metric("mcpi_samples_total") == 0:
            self.update()
        first = self.update()
        while (later := self.update()) == first:
            pass
        return later

    def failure(self):
        """The exit code, and the last line of stderr."""
        _, said = self.process.communicate(timeout=60)
        return self.process.returncode, said.splitlines()[-1]


def unbroken(server, samples):
    return _count_and_bits(server.client.json("integrate", MODEL, "--seed", 42, "--samples", samples))


def _count_and_bits(reply):
    results = reply["results"]
    return int(reply["samples"]), [(each["value"], each["standard_error"]) for each in results]
