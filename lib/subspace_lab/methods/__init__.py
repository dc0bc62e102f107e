"""Estimators and classifiers: arrays in, arrays out. Samples are rows, whereas the papers use columns.

Equations and sections have their numbers in the two papers:

    Huang & Yin   "On nonlinear dimensionality reduction for face recognition"
    Qiao et al.   "An empirical study of two typical locality preserving linear discriminant analysis methods"

docs/python.md says how labels are read, and which changes to the data leave each result the same. A docstring lists an
estimator's own attributes. These are shared:

    n_features_in_   The number of features seen in `fit`.
    image_shape_     Of a reducer of images: the height and width seen in `fit`.
    n_components_    Of a reducer of rows: the number of coordinates that `transform` returns.
    embedding_       Of LLE, Isomap, CCA, UMAP and t-SNE: the coordinates of the training samples.
    components_      Of a linear reducer: the directions, as rows of unit length.
    mean_            Of a linear reducer: the point that is projected to the origin.
    eigenvalues_     Of a discriminant, LPP or OLPP: the λ of each direction, largest first.
    graph_           Of a discriminant with a graph, SPP or GoLPP: the weights between the training samples.
    classes_         Of a classifier or a discriminant: the labels of the classes, sorted.
"""

from subspace_lab.methods.base import Array, as_usage_error, lacking
from subspace_lab.methods.blocks import BlockMap, BlockPCA, TwoDPCA, sample_blocks
from subspace_lab.methods.classifiers import FisherNN, LinearSVM, NearestNeighbor, SoftKNN
from subspace_lab.methods.curvilinear import CurvilinearCA
from subspace_lab.methods.discriminant import GPDA, RDA, SDA, CompactSDA, LapLDA
from subspace_lab.methods.eigen import fix_signs, span
from subspace_lab.methods.graphs import knn_graph, neighbours
from subspace_lab.methods.isomap import Isomap
from subspace_lab.methods.learned_graphs import SPP, GoLPP, sparse_weights
from subspace_lab.methods.lle import LLE
from subspace_lab.methods.locality import LPP, OLPP, ONPP
from subspace_lab.methods.map_loops import train_som, train_visom
from subspace_lab.methods.maps import SOM, GrowingViSOM, ViSOM, local_offsets
from subspace_lab.methods.principal import PrunedPCA, nonlinearity_rate
from subspace_lab.methods.selection import RDACV, LapLDACV

# The imports are the one list: an estimator among them is also exported by `subspace_lab`, checked and documented.
__all__ = [name for name, thing in globals().items() if hasattr(thing, "fit")] + ["nonlinearity_rate"]
