"""A client that meets an older server, or one that is stopping. The mocks' words are those of 0.2.0."""

import signal

import mcpi
import pytest
from harness import free_port, wait_for
from jobs import LANGUAGES, Job, unbroken
from mock_server import refusing

CPU = ["--device", "cpu", "--threads", 1]
NO_SAMPLER = ("INVALID_ARGUMENT", 'unknown sampler "lattice"; the samplers are philox, sobol')
NO_STATE = (
    "INVALID_ARGUMENT",
    "the saved state has format version 2, and mcpi 0.2.0 reads version 1",
    [("mcpi-bad-field", "state")],
)

each_language = pytest.mark.parametrize("language", LANGUAGES)


def no_field(number):
    words = (
        "the request has a field, number {}, that mcpi 0.2.0 does not know; the server may need an upgrade"
    )
    return "INVALID_ARGUMENT", words.format(number)


@each_language
@pytest.mark.parametrize(
    ("refusal", "options", "lack"),
    [
        (no_field(16), {"relative_tolerance": 0.1}, "the option relative_tolerance"),
        # The request's own field 5, the sampler, is far older than its last.
        (no_field(5), {"precision": "single", "sampler": "sobol"}, "the option model.precision"),
        (NO_SAMPLER, {"sampler": "lattice"}, f"{NO_SAMPLER[1]}, and any other"),
        (("UNIMPLEMENTED", ""), {}, "the call Estimate"),
        (("INVALID_ARGUMENT", "3 is not a kind of device"), {"device": "opencl"}, "the device opencl"),
    ],
    ids=["option", "nested", "sampler", "call", "device"],
)
def test_what_an_older_server_lacks_is_named_at_once(language, refusal, options, lack):
    with refusing(*refusal) as old, Job(language, old.address, **options) as job:
        code, message = job.failure()
    assert message.endswith(f"{lack} needs a newer server than the one at {old.address}")
    assert (code, old.calls) == (2, 1)


def test_a_flag_without_a_value_is_named_too():
    with refusing(*no_field(18)) as old:
        done = old.client.run("integrate", "normal(0, 1)", "--distribution")
    assert "the option distribution needs a newer server" in done.stderr


def test_each_call_is_named_for_itself():
    with refusing("UNIMPLEMENTED", "") as old:
        assert "the call Points needs a newer server" in old.client.run("points").stderr
        assert "the call Sample needs a newer server" in old.client.run("sample", "1").stderr
        with pytest.raises(mcpi.InputError, match="the call Points needs a newer server"):
            mcpi.connect(old.address).points()


@each_language
@pytest.mark.parametrize(
    "refusal",
    [no_field(99), ("UNIMPLEMENTED", "no route"), ("INTERNAL", "out of memory"), NO_STATE],
    ids=["unsent field", "proxy", "internal", "state"],
)
def test_any_other_refusal_of_a_new_job_keeps_its_words(language, refusal):
    with refusing(*refusal) as mock, Job(language, mock.address) as job:
        assert job.failure()[1].endswith(refusal[1])
    assert mock.calls == 1


@each_language
@pytest.mark.parametrize("refusal", [NO_STATE, no_field(12)], ids=["state", "option"])
def test_a_job_waits_out_an_older_replica(start_server, language, refusal):
    first = start_server(*CPU)
    with Job(language, first.address) as job:
        job.reach(first)
        first.stop(signal.SIGKILL)
        with refusing(*refusal, address=first.address) as old:
            wait_for(lambda: old.calls >= 2)
        second = start_server(*CPU, "--listen", first.address)
        samples, bits = job.reach(second)
    assert (samples, bits) == unbroken(second, samples)


@each_language
@pytest.mark.parametrize(
    ("refusal", "words"),
    [
        (NO_STATE, "gave up after 3 s: the job needs a newer server than the one at"),
        (("INTERNAL", "out of memory"), "failed with gRPC status"),
    ],
    ids=["older", "failed"],
)
def test_a_job_that_no_replica_continues_says_why(start_server, language, refusal, words):
    first = start_server(*CPU)
    with Job(language, first.address, retry_time=3) as job:
        job.reach(first)
        first.stop(signal.SIGKILL)
        with refusing(*refusal, address=first.address):
            code, message = job.failure()
    assert code == 1
    assert words in message
    assert message.endswith(refusal[1])


@each_language
def test_a_new_job_waits_out_a_draining_replica(start_server, language):
    draining = start_server(*CPU, "--drain-time", "1h")
    with Job("c++", draining.address, time=600, retry_time=0) as holder:
        holder.update()
        draining.process.terminate()
        wait_for(lambda: draining.client.run("health").stdout == "not serving\n")
        with Job(language, draining.address, samples=1000) as job:
            wait_for(lambda: draining.metric("mcpi_requests_total", outcome="unavailable") >= 2)
            draining.stop(signal.SIGKILL)
            second = start_server(*CPU, "--listen", draining.address)
            while (last := job.update())[0] < 1000:
                pass
    assert last == unbroken(second, 1000)


@each_language
def test_a_new_job_waits_for_a_replica_that_lost_its_device(language):
    with (
        refusing("UNAVAILABLE", "device gpu0 is lost: an illegal address") as lost,
        Job(language, lost.address, retry_time=0.3) as job,
    ):
        assert "gave up after 0.3 s" in job.failure()[1]


@each_language
def test_a_server_that_never_answered_is_an_error_at_once(language):
    with Job(language, f"127.0.0.1:{free_port()}", retry_time=3600) as job:
        code, message = job.failure()
    assert code == 1
    assert message.endswith("Connection refused") or "Connection refused (" in message
