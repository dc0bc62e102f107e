"""Typical mistakes, as edits of the masters' solutions, and short cuts through a finished estimator."""

from typing import NamedTuple


class Mistake(NamedTuple):
    exercise: str
    right: str
    wrong: str
    hint: str
    also: tuple[str, ...] = ()  # exercises whose solutions call the broken function
    graded: bool = False  # part of the submission that goes through nbgrader


MISTAKES = [
    Mistake(
        "centre",
        "axis=0",
        "axis=1, keepdims=True",
        "which axis",
        ("principal_axes", "nonlinearity_rate", "held_out_error"),
    ),
    Mistake("principal_axes", "centre(X)[1]", "X", "Did you centre", ("held_out_error",)),
    Mistake("principal_axes", "Vt[:d]", "Vt[-d:]", "sort upwards", ("held_out_error",)),
    Mistake("reconstruct", "mean + (X", "(X", "Add the mean back", ("held_out_error",)),
    Mistake("nonlinearity_rate", "centre(X)[1]", "X", "Did you centre", graded=True),
    Mistake("nonlinearity_rate", " ** 2", "", "Singular values"),
    Mistake(
        "held_out_error", "principal_axes(X_train", "principal_axes(X_test", "fitted on the test rows", graded=True
    ),
    Mistake("held_out_error", "centre(X_train)", "centre(X_test)", "training mean"),
    Mistake("nearest", "np.inf", "0", "its own neighbour"),
    Mistake("geodesics", "directed=False", "directed=True", "both ways", graded=True),
    Mistake("classical_scaling", "H @ D**2 @ H", "D**2", "centre on both sides", graded=True),
    Mistake("classical_scaling", " * np.sqrt(values[::-1][:d])", "", "multiplied by"),
    Mistake("lle_weights", "w / w.sum()", "w", "sum to 1"),
    Mistake("lle_embedding", "1 : d + 1", "-d:", "smallest eigenvalues", graded=True),
    Mistake("lle_embedding", "1 : d + 1", ":d", "Leave that eigenvector out"),
    Mistake("lle_embedding", "residual.T @ residual", "residual @ residual.T", "two factors"),
    Mistake("diagnose", " // 2", "", "Count each once"),
    Mistake("winner", "argmin", "argmax", "smallest distance", ("train",)),
    Mistake("neighbourhood", "2 * radius**2", "radius**2", "Check the 2", ("train",)),
    Mistake("som_step", "return W + ", "return ", "not their change", graded=True),
    Mistake("visom_step", "on_grid) - 1", "on_grid)", "Check β", graded=True),
    Mistake("visom_step", "on_grid[u[0], u[1]] = 1", "pass", "0 / 0"),
    Mistake("train", "geomspace", "linspace", "0.4, 0.2 and 0.1"),
    Mistake("spacings", "(0, 1)", "(0,)", "4 pairs along its rows"),
    Mistake("scatters", "X - X.mean(axis=0)", "X", "Did you centre", graded=True),
    Mistake("scatters", "np.sqrt(np.sum(y == label)) * ", "", "by its size"),
    Mistake("directions", "[:, ::-1]", "", "sort upwards", graded=True),
    Mistake("directions", "eigh(A, B)", "eigh(np.linalg.inv(B) @ A)", "not symmetric"),
    Mistake("heat_graph", "listed | listed.T", "listed & listed.T", "One end listing"),
    Mistake("laplacian_scatter", "S.sum(axis=1)", "(S > 0).sum(axis=1)", "does not count edges", ("regulariser",)),
    Mistake("regulariser", "S * (y[:, None] == y)", "S", "Remove the second edge"),
    Mistake("accuracy", "X_test @ V, X_train @ V", "X_test, X_train", "Project the rows"),
    Mistake("split_roles", "1 + n_unlabelled :]", "1 : 1 + n_test]", "two roles", graded=True),
    Mistake("cosine_graph", "argsort(-cosines", "argsort(cosines", "its own neighbour"),
    Mistake("labelled_frame", "X_labelled - mean", "X_labelled", "Did you centre"),
    Mistake("compact_sda", "[:, ::-1]", "", "Which end", graded=True),
    Mistake("gpda", "Z - Z.mean(axis=0)", "Z", "their own mean", graded=True),
    Mistake("wrong_share", "!=", "==", "within a person"),
    Mistake("spreads", ", ddof=1", "", "n - 1", graded=True),
    Mistake("unpaired_p", "return ", "return 2 * ", "both tails"),
    Mistake("paired_p", "d.std(ddof=1)", "np.hypot(a.std(ddof=1), b.std(ddof=1))", "Work with the differences"),
    Mistake("paired_p", " + ratio", "", "under the root"),
    Mistake("holm", "np.maximum.accumulate", "np.array", "may not end below"),
    Mistake("held_out_accuracy", "fit(X[train], y[train])", "fit(X, y)", "never with others", graded=True),
]

# The import at the top of the cell, and the function's body. Each gives the right numbers.
SHORT_CUTS = {
    "principal_axes": ("from sklearn.decomposition import PCA as Mine", "return Mine(d).fit(X).components_.T"),
    "nonlinearity_rate": ("from subspace_lab import nonlinearity_rate as mine", "return mine(X, d)"),
    "nearest": (
        "from sklearn.neighbors import NearestNeighbors as Mine",
        "return Mine(n_neighbors=k).fit(X).kneighbors()[1]",
    ),
    "heat_graph": ("import subspace_lab.methods.graphs as mine", "return mine.knn_graph(X, k, 'heat', sigma)"),
    "accuracy": (
        "from sklearn.neighbors import KNeighborsClassifier as Mine",
        "return Mine(1).fit(X_train @ V, y_train).score(X_test @ V, y_test)",
    ),
    "labelled_frame": (
        "",
        "from sklearn import decomposition; p = decomposition.PCA(len(X_labelled) - 1).fit(X_labelled); "
        "return p.mean_, p.components_.T",
    ),
    "holm": ("from subspace_lab.experiments import holm as mine", "return mine(p_values)"),
}
