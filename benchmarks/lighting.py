"""The model that `compare` recommends against a tuned scikit-learn pipeline, on faces under strong changes of light.

Both get the same few images of each person in PIE, and are scored on all the others.
"""

from collections.abc import Iterator
from typing import Any

from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import SVC

from subspace_lab import compare
from subspace_lab.data import load


def tuned_pipeline() -> GridSearchCV:
    """Unit-length rows, whitened principal components, and the best of three classifiers."""
    pipeline = Pipeline([("rows", Normalizer()), ("pca", PCA(whiten=True, random_state=0)), ("classifier", SVC())])
    classifiers = [
        LogisticRegression(C=10, max_iter=1000),
        LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.1),
        SVC(C=10),
    ]
    return GridSearchCV(pipeline, {"pca__n_components": [50, 100, 200], "classifier": classifiers}, cv=4)


def measure() -> Iterator[dict[str, Any]]:
    for name, per_person in [("pie-frontal", 5), ("pie", 20)]:
        faces = load(name, data="real")
        n_train = per_person * len(set(faces.y))
        train, test, y_train, y_test = train_test_split(
            faces.X, faces.y, train_size=n_train, stratify=faces.y, random_state=0
        )
        result = compare(train.reshape(-1, 32, 32), y_train)
        yield {
            "faces": name,
            "training": len(train),
            "test": len(test),
            "recommended": result.recommended,
            "ours": 100 * result.model.score(test, y_test),
            "scikit-learn": 100 * tuned_pipeline().fit(train, y_train).score(test, y_test),
        }
