"""Updates that come before a run has any results."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import mcpi
import pytest
from harness import wait_for
from mcpi._api import message_class
from mock_server import answering, refusing

Reply = message_class("EstimateResponse")

MODEL = "param a = 1; report q = median(normal(a, 1))"


def in_the_pilot(**fields):
    return Reply(
        pilot={"samples": 512, "running": True}, state=b"halfway", seed=7, **fields
    ).SerializeToString()


def last(request):
    """Its value says whether the request continued the pilot."""
    request = message_class("EstimateRequest").FromString(request)
    results = [{"name": "q", "value": request.state == b"halfway"}]
    fields = {"samples": 8, "seed": request.seed, "stop_reason": "STOP_REASON_SAMPLES"}
    return Reply(results=results, pilot={"samples": 1024}, **fields).SerializeToString()


def first_call_gets(replies):
    calls = iter([replies])
    return answering(lambda request: next(calls, None) or iter([last(request)]))


def interrupted():
    yield in_the_pilot()
    time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(0.5)


def test_a_stream_starts_after_the_pilot_and_a_bar_during_it(capsys):
    def replies(request):
        time.sleep(0.2)
        yield in_the_pilot()
        time.sleep(0.2)
        yield last(request)

    with answering(replies) as server:
        client = mcpi.connect(server.address)
        assert [(each.samples, each.pilot_samples) for each in client.stream(MODEL)] == [(8, 1024)]
        client.integrate(MODEL, progress=True)
    assert "a pilot of 512 samples" in capsys.readouterr().err


def test_a_pilot_that_is_handed_over_continues():
    with first_call_gets(iter([in_the_pilot(stop_reason="STOP_REASON_SHUTDOWN")])) as server:
        assert mcpi.connect(server.address).integrate(MODEL).value == 1


def test_a_run_that_ends_in_its_pilot_is_an_error_with_a_state():
    with first_call_gets(iter([in_the_pilot(stop_reason="STOP_REASON_TIME")])) as server:
        client = mcpi.connect(server.address)
        with pytest.raises(mcpi.PilotError, match=r"ended \(time\) in its pilot") as raised:
            list(client.stream(MODEL))
        assert client.integrate(MODEL, state=raised.value.state).value == 1


def test_an_interrupted_pilot_has_a_state_and_no_estimate():
    with first_call_gets(interrupted()) as server, pytest.raises(KeyboardInterrupt) as raised:
        mcpi.connect(server.address).integrate(MODEL)
    assert (raised.value.estimate, raised.value.state) == (None, b"halfway")


def test_a_sweep_continues_from_an_interrupted_pilot():
    with first_call_gets(interrupted()) as server:
        client = mcpi.connect(server.address)
        with pytest.raises(KeyboardInterrupt) as raised:
            client.integrate(MODEL, sweep={"a": [1, 2]})
        assert raised.value.estimate.estimates == ()
        sweep = client.integrate(MODEL, sweep={"a": [2, 1]}, state=raised.value.state)
    assert (sweep.value.tolist(), sweep.seed) == ([0, 1], 7)


@pytest.mark.filterwarnings("ignore::mcpi.AccuracyWarning")
def test_a_real_pilot_is_listed_and_continues_to_the_same_bits(client):
    slow = "y = normal(0, 1); for i in 1:100000 { y = sin(y * 1e300) }; report q = median(y + normal(0, 1))"
    run = {"samples": 64, "seed": 1, "device": "cpu"}
    with ThreadPoolExecutor() as pool:
        running = pool.submit(client.integrate, slow, **run)
        (job,) = wait_for(
            lambda: [each for each in client.jobs() if each.phase == "pilot" and each.elapsed > 0.3]
        )
        client.cancel(job.id)
        with pytest.raises(mcpi.PilotError, match="cancelled") as raised:
            running.result()
    assert (
        client.integrate(slow, state=raised.value.state, **run).results
        == client.integrate(slow, **run).results
    )


def test_an_older_server_is_said_to_lack_distributions():
    with (
        refusing("INVALID_ARGUMENT", "the request has a field, number 18, that is unknown") as server,
        pytest.raises(mcpi.InputError, match="the option distribution needs a newer server"),
    ):
        mcpi.connect(server.address).integrate("normal(0, 1)", distribution=True)
