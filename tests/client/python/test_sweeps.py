import mcpi
import numpy as np
import pytest

TEXT = "param a = 0; param b = 0; param c = 0; a * uniform(0, 1) + b + c"


def test_each_point_is_a_run_with_one_seed_and_one_trace(client):
    calls = []

    def line(x, a, b, c):
        calls.append(x)
        return [a * x + b + c, a * x**2]

    axes = {"a": [1, 2, 3], "b": range(10, 30, 10)}
    sweep = client.integrate(line, (0, 1), params={"c": 100}, sweep=axes, samples=1000)
    assert len(calls) == 1
    assert sweep.value.shape == sweep.error.shape == (3, 2, 2)
    assert [tuple(params.values()) for params, _ in sweep][:3] == [(1, 10), (1, 20), (2, 10)]
    for place, (params, estimate) in zip(np.ndindex(sweep.shape), sweep, strict=True):
        alone = client.integrate(line, (0, 1), params={"c": 100, **params}, samples=1000, seed=sweep.seed)
        assert sweep.value[place].tolist() == estimate.value.tolist() == alone.value.tolist()


def test_a_sweep_as_a_table(client):
    sweep = client.integrate(lambda b, c: b + c, sweep={"b": [1, 2], "c": [10]}, samples=100, seed=1)
    assert sweep["result"].value.tolist() == [[11], [12]]
    assert sweep.to_frame().loc[(2, 10, "result"), "value"] == 12
    assert repr(sweep).splitlines()[1].startswith("b=2, c=10: result = 12")


def test_a_state_continues_each_point(client):
    first = client.integrate(TEXT, sweep={"a": [1, 2]}, samples=2**16)
    longer = {"sweep": {"a": [3, 2, 1]}, "samples": 2**17}
    continued = client.integrate(TEXT, state=first.state, **longer)
    assert continued.value.tolist() == client.integrate(TEXT, seed=first.seed, **longer).value.tolist()
    with pytest.raises(mcpi.StateError, match="another model"):
        client.integrate(f"{TEXT} + 1", state=first.state, **longer)
    with pytest.raises(mcpi.StateError, match="not that of a sweep"):
        client.integrate(TEXT, state=first.estimates[0].state, **longer)


def test_an_interrupt_keeps_the_points_so_far(client, monkeypatch):
    updates = client._updates

    def interrupted(model, bounds, params, options):
        if params["a"] == 3:
            raise KeyboardInterrupt
        return updates(model, bounds, params, options)

    monkeypatch.setattr(client, "_updates", interrupted)
    with pytest.raises(KeyboardInterrupt) as raised:
        client.integrate(TEXT, sweep={"a": [1, 2, 3]}, samples=1000, seed=1)
    partial = raised.value.estimate
    assert "2 of 3 runs" in repr(partial)
    with pytest.raises(mcpi.InputError, match="interrupted"):
        _ = partial.value


def test_an_error_names_its_point(client):
    with pytest.raises(mcpi.InputError) as raised:
        client.integrate(lambda sd: mcpi.normal(0, sd), sweep={"sd": [1, -1]}, samples=1000, seed=1)
    assert raised.value.__notes__ == ["The sweep was at sd=-1."]


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ([1, 2], "by name"),
        ({"a": 1}, "a list of numbers"),
        ({"a": []}, "a list of numbers"),
        ({"a": [[1, 2]]}, "a list of numbers"),
        ({"a": "80:120:5"}, "real number"),
        ({"a": [np.nan]}, "not finite"),
        ({"a": range(10**12)}, "10,000 runs"),
        ({"a": range(101), "b": range(100)}, "10,000 runs"),
        ({"d": [1]}, "'d'"),
    ],
)
def test_bad_sweeps(client, sweep, message):
    with pytest.raises(mcpi.InputError, match=message):
        client.integrate(TEXT, sweep=sweep)
