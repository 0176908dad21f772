"""adapt=True: against true values, and against servers that give set replies."""

import warnings

import mcpi
import pytest
from harness import ROOT
from mcpi._api import message_class
from mock_server import answering, refusing

Request = message_class("EstimateRequest")
Reply = message_class("EstimateResponse")

MODEL = "param a = 5; normal(0, 1) > a"
RUN = {"adapt": True, "samples": 2**16, "seed": 1}
LEARNED = {"changes": ["shift"], "description": "a shift", "gain": 1234.4, "settled": True}


def reply(stop_reason="STOP_REASON_SAMPLES", **fields):
    results = [{"name": "y", "value": 1}]
    return Reply(results=results, samples=8, stop_reason=stop_reason, **fields).SerializeToString()


def doubts(*codes):
    return [{"code": f"WARNING_CODE_{code}", "result": "y", "message": code} for code in codes]


def raised_by(answer, model=MODEL, **options):
    with answering(lambda _: iter([answer])) as server, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", mcpi.McpiWarning)
        list(mcpi.connect(server.address).stream(model, **options))
    return [each for each in caught if issubclass(each.category, mcpi.McpiWarning)]


def suggestions(answer, model=MODEL, **options):
    return sum("adapt=True" in str(each.message) for each in raised_by(answer, model, **options))


def test_the_server_picks_the_sampler_and_says_what_it_learned():
    heard = []

    def replies(request):
        heard.append(Request.FromString(request))
        yield reply(adaptation=LEARNED, pilot={"samples": 4096, "seconds": 0.25})

    with answering(replies) as server:
        estimate, _ = mcpi.connect(server.address).integrate(MODEL, adapt=True, sweep={"a": [4, 5]}).estimates
    assert [(each.adapt, each.sampler) for each in heard] == [(True, "")] * 2
    assert estimate.adaptation == mcpi.Adaptation(("shift",), "a shift", 1234.4, settled=True)
    assert estimate.pilot_seconds == 0.25
    assert "after a pilot of 4,096 in 0.25 s" in repr(estimate)
    assert repr(estimate).endswith("\nadapted: a shift; 1,234 times less error in the pilot's trial")


def test_a_pilot_that_found_nothing_says_so():
    with answering(lambda _: iter([reply(adaptation={"settled": True})])) as server:
        estimate = mcpi.connect(server.address).integrate(MODEL, adapt=True)
    assert (estimate.adaptation.changes, estimate.adaptation.gain) == ((), None)
    assert "adapted: no change" in repr(estimate)


def test_a_run_that_is_handed_over_keeps_its_pilots_time():
    first = reply("STOP_REASON_SHUTDOWN", pilot={"samples": 8, "seconds": 0.25}, elapsed_seconds=1)
    answers = iter([first, reply(pilot={"samples": 8})])
    with answering(lambda _: iter([next(answers)])) as server:
        assert mcpi.connect(server.address).integrate(MODEL, adapt=True).pilot_seconds == 0.25


def test_an_unsettled_pilot_is_a_doubt_about_the_bound():
    (warning,) = raised_by(reply(warnings=doubts("UNSETTLED")), adapt=True)
    assert warning.category is mcpi.AccuracyWarning


@pytest.mark.parametrize(
    "trouble",
    [
        *({"warnings": doubts(code)} for code in ["FEW_HITS", "NO_HITS", "HEAVY_TAIL", "UNEVEN_WEIGHTS"]),
        {"warnings": doubts("FEW_HITS", "HEAVY_TAIL")},
        {"tolerance_met": False},
        {"tolerance_met": False, "warnings": doubts("FEW_HITS")},
    ],
)
def test_it_is_suggested_once_to_a_model_that_went_without(trouble):
    assert suggestions(reply(**trouble)) == 1
    assert suggestions(reply(**trouble), adapt=True) == 0
    assert suggestions(reply(**trouble), model=None) == 0
    assert suggestions(reply("STOP_REASON_CANCELLED", **trouble)) == 0


def test_it_is_not_suggested_for_other_troubles():
    assert suggestions(reply(warnings=doubts("COUNT_ROUNDED", "UNDERFLOW"))) == 0


def test_an_older_server_is_said_to_lack_it():
    with (
        refusing("INVALID_ARGUMENT", "the request has a field, number 19, that is unknown") as server,
        pytest.raises(mcpi.InputError, match="the option adapt needs a newer server"),
    ):
        mcpi.connect(server.address).integrate(MODEL, adapt=True)


@pytest.mark.filterwarnings("error::mcpi.McpiWarning")
@pytest.mark.parametrize(
    ("model", "truth"),
    [
        ((ROOT / "examples/failure.mc").read_text(), 9.8963e-7),
        ((ROOT / "examples/sharp_peak.mc").read_text(), 0.87067591732831),
        (lambda: mcpi.normal() > 5, 2.8665157e-7),
    ],
    ids=["failure", "sharp_peak", "traced"],
)
def test_a_hard_model_reaches_its_value(client, model, truth):
    estimate = client.integrate(model, **RUN)
    assert abs(estimate.value - truth) <= 2 * estimate.error < 0.1 * truth
    assert estimate.sampler == "sobol"
    assert estimate.adaptation.changes
    assert estimate.adaptation.settled
    assert 0 < estimate.pilot_seconds <= estimate.elapsed_seconds


def test_an_adapted_run_continues_to_the_same_bits(client):
    first = client.integrate(MODEL, **RUN)
    longer = RUN | {"samples": 2**18}
    continued = client.integrate(MODEL, state=first.state, **longer)
    assert continued.results == client.integrate(MODEL, **longer).results
    assert continued.adaptation == first.adaptation is not None
