import itertools
import signal

import pytest
from harness import Server

# A shell starts a background job with SIGINT ignored, and the programs that a test starts would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def start_server(tmp_path):
    """Starts servers that end with the test."""
    servers = []
    numbers = itertools.count()

    def start(*flags, **options):
        servers.append(Server(tmp_path / f"server-{next(numbers)}.log", *flags, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.process.kill()
        server.process.wait()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One server for a module's tests. It uses the GPUs if there are any."""
    shared = Server(tmp_path_factory.mktemp("server") / "server.log")
    yield shared
    assert shared.stop() == 0
