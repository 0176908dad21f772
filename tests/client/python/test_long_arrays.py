"""A long array is traced whole, and still does what NumPy's does."""

import mcpi
import numpy as np
import pytest
from replay import FIXED, RUN, check
from scipy import special

pytestmark = pytest.mark.filterwarnings("ignore::mcpi.AccuracyWarning")  # The runs are tiny.

GRID = FIXED[:600].reshape(20, 30)


def writes(x):
    row, kept = x[3], x[3].copy()
    x[3] *= 2
    x[:, 4] = 7
    x[5:9, ::2] += x[1:5, 1::2]
    x[0, 0] = x[-1, -1] ** 2
    return np.stack([row, kept, x.sum(axis=0)])


def steps(x):
    paths = np.zeros_like(x)
    for day in range(1, 30):
        paths[:, day] = 0.9 * paths[:, day - 1] + x[:, day]
    return paths[:, -1]


def sorted_in_place(x):
    x.sort(axis=0)
    return x


def written_plainly(x):
    np.asarray(x)[0] = 4
    x.shape = (30, 20)
    return x[:2]


# Each takes a drawn matrix of 20 by 30.
WHOLE = {
    "itself": lambda x: x,
    "operators": lambda x: np.exp(-(x**2)) * GRID - x % 0.3 + 2**-x,
    "composites": lambda x: special.expit(x) + x // 0.3 + np.round(x, 1) + np.logaddexp(x, GRID),
    "conditions": lambda x: np.where((x > 0) & ~(x > 1) | (GRID > 1), x, -1),
    "constants that are not finite": lambda x: np.minimum(x, np.where(GRID > 1, np.inf, GRID)),
    "broadcasts": lambda x: x * x[0] + x[:, :1] - GRID[1] + x[2, 3],
    "reductions": lambda x: [x.sum(), (1 + x / 99).prod(), x.max(), np.min(x), x.mean(), x.std(ddof=1)],
    "any and all": lambda x: [(x > 3).any(), np.all(x > -3), *(x > 2).any(axis=0), np.count_nonzero(x > 0)],
    "axes": lambda x: x - x.mean(axis=0) + x.max(axis=-1, keepdims=True) + x.var(axis=1)[:, None],
    "three dimensions": lambda x: x.reshape(4, 5, 30).transpose(2, 0, 1).sum(axis=1)[::-1].reshape(5, 6, 5),
    "norms": lambda x: [np.linalg.norm(x), *np.linalg.norm(x, axis=1)],
    "running": lambda x: np.cumsum(x, axis=0) + np.maximum.accumulate(x, axis=1) + x.cumsum().reshape(20, 30),
    "running products": lambda x: np.cumprod(1 + x / 99),
    "differences": lambda x: np.diff(x, 2, axis=0),
    "clip": lambda x: x.clip(0, 1) + np.clip(x, None, GRID),
    "products": lambda x: [*(x @ GRID[0]), *(GRID[:, 0] @ x), *(x @ GRID.T)[3], np.dot(x.ravel(), x.ravel())],
    "outer": lambda x: np.outer(x[:, 0], x[1]) + np.subtract.outer(GRID[:, 0], x[2]),
    "slices": lambda x: x[::-1, 1:] * x[:, :-1] + x.T[1:].T,
    "lists of indices": lambda x: x[[3, 1, 4, 1, 5]][:, GRID[0] > 1] + np.take(x, [7]),
    "rearranged": lambda x: np.roll(x, 7) * np.flip(x, 1) + np.tile(x[:10], (2, 1)),
    "joined": lambda x: np.exp(np.concatenate([x, GRID, [x[0] / 2]])),
    "a start put first": lambda x: np.diff(np.append(0, x) ** 2),
    "integers": lambda x: (3 * x).astype(int),
    "sort": lambda x: np.sort(x) + np.sort(x, axis=None).reshape(20, 30),
    "sorted in place": sorted_in_place,
    "interp": lambda x: np.interp(x, np.linspace(-2, 2, 100), FIXED[:100]),
    "writes": writes,
    "steps": steps,
}

# NumPy's own code does these, a cell at a time.
BY_CELLS = {
    "einsum": lambda x: np.einsum("ij,ij->i", x, GRID),
    "trapezoid": lambda x: np.trapezoid(x.ravel()),
    "average": lambda x: np.average(x, axis=0, weights=GRID[:, 0]),
    "a plain array": lambda x: np.asarray(x).sum(),
    "built-ins": lambda x: sum(x.ravel()) + len(x) + sum(x)[0] + x.tolist()[1][2],
    "a write through a plain array": written_plainly,
    "a diagonal filled in": lambda x: np.fill_diagonal(x, 2) or x,
    "a test of its type": lambda x: x.sum() if isinstance(x, np.ndarray) else 0,
}


@pytest.mark.parametrize("name", WHOLE)
def test_whole(client, name):
    model = check(client, lambda m: WHOLE[name](m.normal(size=GRID.shape)))
    assert len(model.text.splitlines()) < GRID.size / 2


@pytest.mark.parametrize("name", BY_CELLS)
def test_by_cells(client, name):
    check(client, lambda m: BY_CELLS[name](m.normal(size=GRID.shape)))


@pytest.mark.parametrize("seed", range(30))
def test_random_rearrangement(client, seed):
    """Chains of slices, writes and joins, whose cells come from several tables, numbers and single values."""

    plan = np.random.default_rng(seed).random((6, 5000))

    def chain(m):
        x = m.normal(size=GRID.shape)
        for chances in plan:
            step, kind, *cuts = (chances[:8] * [7, 3, 3, 3, 2, 3, 3, 2]).astype(int)
            rows, columns = (
                slice(start, -1 - short, 1 + skip) for start, short, skip in (cuts[:3], cuts[3:])
            )
            match step:
                case 0:
                    x = np.sin(x.T)
                case 1:
                    x[rows, columns] = [m.normal(), 2.5, x[rows, columns][::-1] ** 2][kind]
                case 2:
                    x = np.vstack([x[rows], np.ones_like(x)[:8], x[-5:] * 3])
                case 3:
                    x = x.reshape(x.shape[::-1])
                case 4:
                    x = x[np.argsort(chances[-len(x) :])] - x[0]
                case 5:
                    x[chances[-x.size :].reshape(x.shape) < 0.3] = m.normal()
                case 6:
                    x = np.cumsum(x, axis=kind % 2) / 9
        return x

    check(client, chain)


def test_draws_and_look_ups(client):
    def resample(m, y):
        picks = m.choice(FIXED[:500], size=(2, 300))
        heights = m.interp2(m.normal(size=450), m.uniform(), [-1, 0, 2], [0, 1], GRID[:3, :2])
        return [*np.take(y, picks).mean(axis=1), y[m.choice(y)], heights.sum()]

    check(client, resample, y=FIXED[-500:])


def test_a_large_product_is_one_operation(client):
    matrix = np.random.default_rng(2).normal(size=(150, 150))
    model = check(client, lambda m, a: a @ a.T @ m.normal(size=150), a=matrix)
    assert "param a[,]" in model.text
    assert len(model.text.splitlines()) < 20


@pytest.mark.parametrize("as_param", [True, False])
def test_a_long_sum_is_one_operation(client, as_param):
    y = np.random.default_rng(2).normal(size=250_000)
    model = check(client, lambda m, y=y: np.sum((y - m.normal()) ** 2), **({"y": y} if as_param else {}))
    assert len(model.text) < 100


@pytest.mark.parametrize("n", [1, 3, 12, 40])
def test_cholesky_follows_its_param(client, n):
    def correlated(m, covariance):
        return np.linalg.cholesky(covariance) @ m.normal(size=n)

    model = check(client, correlated, covariance=np.eye(n) + np.outer(FIXED[:n], FIXED[:n]))
    once, twice = (client.integrate(model, params={"covariance": k * np.eye(n)}, **RUN) for k in (1, 4))
    np.testing.assert_allclose(twice.values, 2 * once.values)
    with pytest.raises(mcpi.InputError, match="positive"):
        client.integrate(model, params={"covariance": -np.eye(n)})


def test_text_takes_a_matrix(client):
    text = "param m[,]; param flat[]; out turned = transpose(m); out third = flat[3]"
    matrix = np.asfortranarray([[1, 2, 3], [4, 5, 6]])
    estimate = client.integrate(text, params={"m": matrix, "flat": matrix}, **RUN)
    assert estimate["turned"].value.tolist() == matrix.T.tolist()
    assert estimate["third"].value == 3
    with pytest.raises(mcpi.InputError, match=r"'m' is a matrix, and can't have the shape \(2,\)"):
        client.integrate(text, params={"m": [1, 2], "flat": matrix})


def test_coordinates_past_the_samplers_own_are_a_notice(client):
    with pytest.warns(mcpi.McpiWarning, match="the rest come from Philox") as caught:
        estimate = client.integrate(
            lambda: mcpi.uniform(size=30_000).mean(), sampler="sobol", samples=256, seed=1
        )
    assert "padded" in [each.code for each in estimate.warnings]
    assert [each.category for each in caught if "Philox" in str(each.message)] == [mcpi.McpiWarning]
    assert estimate.value == pytest.approx(0.5, abs=1e-3)
