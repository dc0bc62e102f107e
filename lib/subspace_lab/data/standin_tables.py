"""Stand-ins for the six tables of Qiao, Zhang & Chen, with the same numbers of features and classes."""

import numpy as np
from scipy import ndimage
from sklearn.datasets import load_digits
from sklearn.preprocessing import normalize

from subspace_lab.data.readers import Samples


def digits() -> Samples:
    """scikit-learn's 8 x 8 digits, each enlarged to 16 x 16 twice, with a random turn and noise."""
    random, bundled = np.random.RandomState(0), load_digits()
    large = ndimage.zoom(np.repeat(bundled.images, 2, axis=0) / 8, (1, 2, 2), order=1)
    turned = np.array([ndimage.rotate(image, random.normal(0, 10), reshape=False, order=1) for image in large])
    rows = turned.reshape(len(turned), -1) - 1
    return Samples(np.clip(rows + random.normal(0, 0.3, rows.shape), -1, 1), np.repeat(bundled.target, 2), {})


def documents() -> Samples:
    """Word counts from four topics that share one Zipf-like vocabulary."""
    random, y = np.random.RandomState(0), np.repeat(np.arange(4), 320)
    topics = normalize(random.lognormal(0, 0.45, (4, 8298)) / (np.arange(8298) + 30), "l1")
    return Samples(normalize(np.array([random.multinomial(150, topics[k]) for k in y], dtype=float)), y, {})


def waveform() -> Samples:
    """Breiman's generator: a random mix of two of three triangular waves, 19 empty features, and unit noise."""
    random, y = np.random.RandomState(0), np.arange(5000) % 3
    peaks = np.array([[6], [14], [10]])
    triangles = np.maximum(6 - np.abs(np.arange(21) - peaks), 0)
    waves = np.hstack([triangles, np.zeros((3, 19))])
    share = random.uniform(size=(len(y), 1))
    return Samples(share * waves[y] + (1 - share) * waves[(y + 1) % 3] + random.standard_normal((len(y), 40)), y, {})


def clusters(sizes: list[int], n_features: int, spread: float) -> Samples:
    """Classes of three Gaussian clusters each, with correlated features."""
    random, y = np.random.RandomState(0), np.repeat(np.arange(len(sizes)), sizes)
    centres = random.standard_normal((len(sizes), 1, n_features))
    centres = centres + 0.6 * random.standard_normal((len(sizes), 3, n_features))
    rows = centres[y, random.randint(3, size=len(y))] + spread * random.standard_normal((len(y), n_features))
    mixing = random.standard_normal((n_features, n_features)) / np.arange(1, n_features + 1)[:, None] ** 0.5
    return Samples(rows @ mixing, y, {})
