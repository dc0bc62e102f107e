"""Every exercise answered correctly, but not as the masters do: other algorithms, signs, bases and types."""

import numpy as np
from scipy import linalg, sparse, special


def centre(X):
    mean = sum(X) / len(X)
    X -= mean  # changes its argument
    return [list(mean), X]


def principal_axes(X, d):
    V = np.linalg.eigh(np.cov(X.T))[1][:, -d:]
    return -V @ np.linalg.qr(np.random.default_rng(0).normal(size=(d, d)))[0]


def reconstruct(X, mean, V):
    return [mean + V @ np.linalg.lstsq(V, x - mean)[0] for x in X]


def nonlinearity_rate(X, d):
    covariance = np.cov(X.T)
    return np.float32(np.linalg.eigvalsh(covariance)[:-d].sum() / np.trace(covariance))


def held_out_error(X_train, X_test, d):
    offsets = X_test - X_train.mean(axis=0)
    return float(1 - (np.linalg.norm(offsets @ principal_axes(X_train, d)) / np.linalg.norm(offsets)) ** 2)


def nearest(X, k):
    rows = range(len(X))
    return [sorted(set(rows) - {i}, key=lambda j: (np.linalg.norm(X[i] - X[j]), -j))[:k][::-1] for i in rows]


def geodesics(X, index):
    D = np.where(np.eye(len(X)), 0, np.inf)
    for i, row in enumerate(index):
        D[i, row] = D[row, i] = np.linalg.norm(X[row] - X[i], axis=1)
    for via in range(len(X)):
        D = np.minimum(D, D[:, [via]] + D[via])
    return D


def classical_scaling(D, d):
    squared = D**2
    values, V = linalg.eigh(squared - squared.mean(axis=0) - squared.mean(axis=1)[:, None] + squared.mean())
    return V[:, :d] * np.sqrt(-values[:d] / 2) @ np.linalg.qr(np.random.default_rng(0).normal(size=(d, d)))[0]


def lle_weights(X, index, reg):
    W, k = sparse.lil_array((len(X), len(X))), index.shape[1]
    for i, row in enumerate(index):
        G = np.inner(X[i] - X[row], X[i] - X[row])
        bordered = np.pad(G + reg * G.trace() * np.eye(k), (0, 1), constant_values=1)
        bordered[k, k] = 0
        W[i, row] = np.linalg.solve(bordered, np.eye(k + 1)[k])[:k]
    return W.tocsr()


def lle_embedding(W, d):
    return -np.sqrt(len(W)) * np.linalg.svd(W - np.eye(len(W)))[2][-d - 1 : -1].T


def diagnose(index, sheet, limit):
    edges, piece = {(min(i, j), max(i, j)) for i, row in enumerate(index) for j in row}, np.arange(len(index))
    for i, j in edges:
        piece[piece == piece[i]] = piece[j]
    return [len(set(piece)), sum(np.linalg.norm(sheet[i] - sheet[j]) > limit for i, j in edges)]


def winner(W, x):
    return np.array(divmod(np.argmax(W @ x - (W**2).sum(axis=-1) / 2), W.shape[1]))


def neighbourhood(shape, u, radius):
    return [
        [np.exp(-(np.hypot(r - u[0], c - u[1]) ** 2) / 2 / radius**2) for c in range(shape[1])] for r in range(shape[0])
    ]


def som_step(W, x, u, h):
    for node in np.ndindex(h.shape):
        W[node] = (1 - h[node]) * W[node] + h[node] * x
    return W


def visom_step(W, x, u, h, resolution):
    own = W[tuple(u)]
    natural = resolution * np.linalg.norm(np.moveaxis(np.indices(h.shape), 0, -1) - u, axis=-1)
    beta = np.nan_to_num(np.linalg.norm(W - own, axis=-1) / natural - 1)  # warns of 0 / 0
    return W + np.einsum("rc,f->rcf", h, x - own) - np.einsum("rc,rcf->rcf", h * beta, W - own)


def train(W, samples, step, rates, radii):
    for t, x in enumerate(samples):
        rate, radius = (first * (last / first) ** (t / (len(samples) - 1)) for first, last in (rates, radii))
        u = winner(W, x)
        W = step(W, x, u, rate * np.array(neighbourhood(W.shape[:2], u, radius)))
    return W


def spacings(W):
    return [np.linalg.norm(a - b) for line in [*W, *W.swapaxes(0, 1)] for a, b in zip(line, line[1:])]


def scatters(X, y):
    total = len(X) * np.cov(X.T, bias=True)
    return total - sum(np.sum(y == label) * np.cov(X[y == label].T, bias=True) for label in set(y)), total


def directions(A, B, d):
    values, V = linalg.eig(np.linalg.solve(B, A))
    return -np.linalg.qr(V[:, np.argsort(values.real)[-d:]].astype(complex))[0]


def heat_graph(X, k, sigma):
    from sklearn.metrics import pairwise_distances

    D, S = pairwise_distances(X), np.zeros((len(X), len(X)))
    for i, row in enumerate(np.argsort(D)[:, 1 : k + 1]):
        S[i, row] = S[row, i] = np.exp(-((D[i, row] / sigma) ** 2) / 2)
    return sparse.csr_matrix(S)


def laplacian_scatter(X, S):
    return np.einsum("ij,ija,ijb->ab", S, X[:, None] - X, X[:, None] - X) / 2


def regulariser(kind, X, y, S):
    by_class = sum(laplacian_scatter(X[y == c], S[y == c][:, y == c]) for c in set(y))
    return {"ridge": sparse.eye(X.shape[1]), "graph": laplacian_scatter(X, S), "class graph": by_class}[kind]


def accuracy(V, X_train, y_train, X_test, y_test):
    guesses = [y_train[np.argmin(np.linalg.norm((X_train - x) @ V, axis=1))] for x in X_test]
    return np.float32(np.count_nonzero(guesses == y_test) / len(y_test))


def split_roles(y, n_unlabelled, n_test, rng):
    roles, seen = ([], [], []), dict.fromkeys(y, 0)
    for i in rng.permutation(len(y)):
        if seen[y[i]] <= n_unlabelled + n_test:
            roles[int(seen[y[i]] > 0) + int(seen[y[i]] > n_unlabelled)].append(int(i))
        seen[y[i]] += 1
    return roles


def cosine_graph(X, k):
    from scipy.spatial.distance import cdist

    apart, S = cdist(X, X, "cosine"), np.zeros((len(X), len(X)))
    for i, row in enumerate(np.argsort(apart)[:, 1 : k + 1]):
        S[i, row] = 1 - apart[i, row]
    return np.maximum(S, S.T)


def labelled_frame(X_labelled):
    return X_labelled.mean(axis=0), np.linalg.qr(np.diff(X_labelled, axis=0).T)[0]


def compact_sda(Z, labelled, S, d):
    price = np.einsum("ij,ija,ijb->ab", S, Z[:, None] - Z, Z[:, None] - Z)
    V = linalg.eigh(price, np.cov(Z[labelled].T))[1][:, :d]  # the smallest of the reciprocal
    return -V / np.sqrt(np.sum(V**2, axis=0))


def gpda(Z, labelled, d):
    whiten = np.linalg.inv(np.linalg.cholesky(np.cov(Z[labelled].T))).T
    return linalg.orth(whiten @ np.linalg.eigh(np.cov((Z @ whiten).T))[1][:, -d:])


def wrong_share(S, y):
    i, j = np.triu_indices(len(y), 1)
    return np.average(y[i] != y[j], weights=S[i, j]).item()


def spreads(scores):
    deviations = scores - sum(scores) / len(scores)
    return np.array(
        [np.linalg.norm(deviations) / np.sqrt(len(scores) - 1), np.linalg.norm(deviations, 1) / len(scores)]
    )


def unpaired_p(mean_a, mean_b, spread_a, spread_b, n):
    return special.stdtr(2 * n - 1, -np.sqrt(n) * abs(mean_b - mean_a) / np.hypot(spread_a, spread_b))


def paired_p(a, b, ratio):
    n, variance = len(a), np.array([1, -1]) @ np.cov(a, b) @ [1, -1]
    return special.betainc(
        (n - 1) / 2, 0.5, 1 / (1 + (a.mean() - b.mean()) ** 2 / (variance * (1 / n + ratio) * (n - 1)))
    )


def gain_and_error(gain):
    known = np.ma.masked_invalid(gain)
    means = [known.mean(axis=axis).filled() for axis in (0, 1)]
    return [means[1].mean(), np.sqrt(sum(np.cov(values) / len(values) for values in means))]


def verdict(kind, low, high, margin):
    if kind == "does not beat":
        low, high = margin - high, margin - low
    return np.select([low > 0, high < 0], ["supported", "contradicted"], "inconclusive").item()


def held_out_accuracy(fit, X, y, train, test):
    train = np.sort(train)
    X = X - X[train].mean(axis=0)
    Y = X @ fit(X[train], y[train])
    return sum(y[i] == y[min(train, key=lambda j: np.linalg.norm(Y[i] - Y[j]))] for i in test) / len(test)
