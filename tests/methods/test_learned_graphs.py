import numpy as np
import pytest
from scipy import linalg, optimize
from scipy.special import xlogy

from subspace_lab import SPP, GoLPP
from subspace_lab.methods import learned_graphs
from subspace_lab.methods.learned_graphs import sparse_weights


def samples(n, n_features, seed=0):
    return np.random.RandomState(seed).standard_normal((n, n_features)) * np.linspace(1, 3, n_features) + 2


def least_l1(x, others, tolerance):
    """The same problem for a general solver, with the weights split into their positive and negative parts."""
    both, signs = np.vstack([others, -others]), np.repeat([1.0, -1.0], len(others))
    constraints = [
        {"type": "eq", "fun": lambda p: p @ signs - 1, "jac": lambda p: signs},
        {
            "type": "ineq",
            "fun": lambda p: tolerance**2 - np.sum((p @ both - x) ** 2),
            "jac": lambda p: -2 * both @ (p @ both - x),
        },
    ]
    found = optimize.minimize(
        np.sum,
        (signs > 0) / len(others),
        jac=np.ones_like,
        bounds=optimize.Bounds(0),
        constraints=constraints,
        method="SLSQP",
        options={"maxiter": 1000, "ftol": 1e-10},
    )
    assert np.linalg.norm(found.x @ both - x) <= tolerance * 1.001
    return found.x[: len(others)] - found.x[len(others) :]


@pytest.mark.parametrize("seed", range(4))
def test_sparse_weights_agree_with_a_general_solver(seed):
    X = samples(26, 10, seed)
    ours, theirs = sparse_weights(X[0], X[1:], 0.5), least_l1(X[0], X[1:], 0.5)
    assert np.abs(theirs).sum() > 1.01  # outside the convex hull, where the solution is unique
    assert ours.sum() == pytest.approx(1)
    assert np.linalg.norm(ours @ X[1:] - X[0]) == pytest.approx(0.5, rel=0.01)
    np.testing.assert_allclose(ours, theirs, atol=5e-3)


@pytest.mark.parametrize("seed", range(4))
def test_exact_sparse_weights_agree_with_linear_programming(seed):
    X = samples(41, 12, seed)
    A = np.vstack([X[1:].T, np.ones(40)])
    best = optimize.linprog(np.ones(80), A_eq=np.hstack([A, -A]), b_eq=np.append(X[0], 1))
    ours = sparse_weights(X[0], X[1:], 1e-5)
    np.testing.assert_allclose(ours @ X[1:], X[0], atol=1e-3)
    assert np.abs(ours).sum() == pytest.approx(best.fun, rel=1e-3)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("ties", ["integers", "twins"])
def test_tied_samples_still_give_the_least_l1_norm(ties, seed):
    integers = np.random.RandomState(seed).randint(3, size=(30, 5)).astype(float)
    X = integers if ties == "integers" else samples(15, 5, seed)[[*range(15), *range(1, 15)]]
    ours = sparse_weights(X[0], X[1:], 0.05)
    assert np.linalg.norm(ours @ X[1:] - X[0]) <= 0.0505
    assert np.abs(ours).sum() == pytest.approx(np.abs(least_l1(X[0], X[1:], 0.05)).sum(), rel=2e-3)


def test_an_unreachable_tolerance_gives_the_best_affine_fit():
    X = samples(8, 30)
    rest = np.linalg.lstsq((X[2:] - X[1]).T, X[0] - X[1], rcond=None)[0]
    np.testing.assert_allclose(sparse_weights(X[0], X[1:], 1e-3), [1 - rest.sum(), *rest], atol=1e-3)


def test_spp_solves_its_eigenproblem():
    X = samples(30, 12)
    spp, X = SPP(3, tolerance=0.2).fit(X), X - X.mean(axis=0)
    S = spp.graph_
    np.testing.assert_allclose(S.sum(axis=1), 1)
    assert not S.diagonal().any()
    W = linalg.eigh(X.T @ (S + S.T - S.T @ S) @ X, X.T @ X)[1][:, :-4:-1]
    np.testing.assert_allclose(np.abs(np.sum(spp.components_.T * W, axis=0)), np.linalg.norm(W, axis=0))


@pytest.mark.parametrize("shape", [(60, 6), (20, 50)], ids=["tall", "wide"])
@pytest.mark.parametrize("eta", [None, 1e-4, 0.01, 1.0])
@pytest.mark.parametrize("seed", range(3))
def test_golpps_objective_never_rises(shape, eta, seed):
    objective = GoLPP(3, eta).fit(samples(*shape, seed)).objective_
    assert len(objective) > 1
    assert np.all(np.diff(objective) <= 1e-10 * np.abs(objective).max())


def test_golpp_reports_the_objective_of_its_graph_and_directions():
    X = samples(50, 6)
    golpp = GoLPP(2, eta=0.01).fit(X)
    Y, S = golpp.transform(X), golpp.graph_
    Y /= np.linalg.norm(Y, axis=0)
    np.testing.assert_allclose(Y.T @ Y, np.eye(2), atol=1e-9)
    np.testing.assert_allclose(S.sum(axis=1), 1)
    assert not S.diagonal().any()
    objective = np.sum(S * np.sum((Y[:, None] - Y) ** 2, axis=2)) + 0.01 * xlogy(S, S).sum()
    assert golpp.objective_[-1] == pytest.approx(objective)
    assert golpp.objective_[-1] < golpp.objective_[0]


@pytest.mark.parametrize("estimator", [SPP(2), GoLPP(2)], ids=repr)
def test_repeated_samples_do_no_harm(estimator):
    X = np.tile(samples(15, 5), (2, 1))
    assert np.isfinite(estimator.fit_transform(X)).all()
    assert (estimator.graph_.argmax(axis=1) == (np.arange(30) + 15) % 30).all()


@pytest.mark.parametrize(
    ("estimator", "message"),
    [(SPP(tolerance=0), "tolerance=0"), (GoLPP(eta=-1), "eta=-1"), (SPP(50), "n_components=50.*n_samples=20")],
)
def test_impossible_settings_are_named(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(samples(20, 4))


def test_samples_in_general_position_never_need_the_slow_solver(monkeypatch):
    """Near an exact fit the path is long and badly conditioned. Losing it gives the same weights, far later."""
    monkeypatch.delattr(learned_graphs, "_by_nonnegative_fits")
    X = np.random.RandomState(0).standard_normal((300, 100)) / np.arange(1, 101)
    for x in X[:10]:
        weights = learned_graphs.sparse_weights(x, X[10:], 0.003)
        assert np.linalg.norm(weights @ X[10:] - x) == pytest.approx(0.003, rel=0.01)
