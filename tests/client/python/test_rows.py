import mcpi
import numpy as np
import pytest


def spread(x, scale):
    z = mcpi.normal(0, scale)
    return {"moved": x + z, "far out": z > 2}


@pytest.mark.parametrize("options", [{}, {"sampler": "sobol", "replicates": 4}, {"precision": "single"}])
def test_samples_are_what_integrate_averages(client, options):
    job = {"bounds": (0, 3), "params": {"scale": 2}, "samples": 2**17, **options}
    rows = client.sample(spread, **job)
    estimate = client.integrate(spread, **job, seed=rows.seed)
    assert list(rows) == list(estimate.results) == ["moved", "far out"]
    assert [column.shape for column in rows.values()] == [(2**17,)] * 2
    assert [np.mean(column) for column in rows.values()] == pytest.approx(estimate.values, rel=1e-7)


def test_a_rounded_count_is_a_warning(client):
    with pytest.warns(mcpi.McpiWarning, match="rounded up from 1000 to 1024"):
        (column,) = client.sample("uniform(0, 1)", samples=1000, sampler="lattice").values()
    assert len(column) == 1024


def test_bad_input_names_its_cause(client):
    with pytest.raises(mcpi.InputError, match="no option 'tolerance'"):
        client.sample("normal(0, 1)", tolerance=0.1)
    with pytest.raises(mcpi.InputError, match="is NaN"):
        client.sample("log(normal(0, 1))")


def test_advice_names_arguments_and_never_flags(client):
    with pytest.warns(mcpi.AccuracyWarning, match=r"Take more, .* \(see `samples=`\)"):
        client.integrate("uniform(0, 1)^-0.9", seed=1)
    with pytest.raises(mcpi.InputError, match="send it in `params`"):
        client.integrate("param y[]; y[1]")
