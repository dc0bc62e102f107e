# %% [markdown]
# # Huang & Yin 3.2: faces on a plane (Figures 1 to 4)
#
# Before counting errors, the paper looks. It draws faces in two dimensions with six methods and judges by eye that
# **for one densely sampled person, LLE, Isomap and gViSOM show pose and light better than PCA; for several people,
# the nonlinear maps separate them no better than PCA does**.
#
# **Where we depart from it**
#
# - We put a number to each judgement.
# - The people are drawn at random, as in the paper, so they are not the same people.
# - Our single person has half the paper's resolution, which about halves all distances. So we halve the caption's
#   $\sigma$ and $\lambda$ for Figure 1.
# - The paper gives no size for the maps of this section. We allow 20 × 20 nodes.
# - Where a caption's setting gives a degenerate map, we show that map and add one whose setting follows a rule.

# %%
import textwrap
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from subspace_lab.data import load
from subspace_lab.experiments import Task, run
from subspace_lab.methods.eigen import span
from subspace_lab.methods.graphs import neighbours
from subspace_lab.notebook import Count, DataMode, LabBook, Mapped, Positive, Profile, Seed, Splits, Width
from subspace_lab.papers import huang_yin
from subspace_lab.report import by_method, gain_over, thumbnails
from subspace_lab.report.plots import CYCLE, RED
from subspace_lab.report.tables import listed, with_spread

# %% tags=["parameters"]
seed: Seed = 0  # Fixes which people are drawn, and the maps' order of learning.
profile: Profile = "paper"  # quick measures 2 draws of people, not 10.
data: DataMode = "auto"  # auto falls back on labelled stand-ins where the real data cannot be had.
n_splits: Splits = None  # Random draws of people to measure; none leaves it to the profile.
sigma: Mapped[Width] = {"isomap-faces": 2, "orl": 4, "yale": 4, "pie": 0.15}  # Width of KPCA's kernel.
n_neighbors: Mapped[Count] = {"isomap-faces": 4, "orl": 10, "yale": 12, "pie": 16}  # K of LLE and Isomap.
resolution: Mapped[Positive] = {"isomap-faces": 0.55, "orl": 0.06, "yale": 0.05, "pie": 0.05}  # gViSOM's λ.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("huang_yin/3_2_maps", profile, out_dir)

# %% [markdown]
# ## Six maps, and when to distrust one
#
# Each method has the caption's setting. Four also get a fallback that is fixed by a rule and never by the result:
# $\sigma$ is the median distance between images, $K$ is doubled, and $\lambda$ lets the map span four standard
# deviations of the first principal component.

# %%
lab.show_source(huang_yin.picture_methods)

# %% [markdown]
# To measure a map we first round it to a grid of 200 × 200, about what the eye resolves in a printed panel. Then we
# ask what each image's five nearest neighbours *on the map* reveal about it: its pose and light, as the share of
# variance that their mean explains ($R^2$), or its identity, as the share of them that show the same person.
#
# We call a caption's map **degenerate** if the fit fails, or if more than half of the images crowd into a square a
# twentieth of the map wide, or onto its rim.


# %%
def on_paper(Y):
    return np.round(200 * (Y - Y.min(axis=0)) / (np.ptp(Y, axis=0).max() or 1) + 0.01)


def crowded(Y):
    in_one_square = np.mean(np.abs(Y[:, None] - Y).max(axis=2) <= 5, axis=1).max()
    on_the_rim = np.mean(np.minimum(Y, Y.max(axis=0) - Y).min(axis=1) <= 2)
    return max(in_one_square, on_the_rim) > 0.5


def draw_maps(X, y, factors, settings):
    X = X - X.mean(axis=0)
    X = X @ span(X)  # a rotation into the span of the images: no distance changes, and the maps learn faster
    rows = []
    for method, attempts in huang_yin.picture_methods(X, settings).items():
        for attempt, (setting, estimator) in enumerate(attempts):
            row = {"method": method, "setting": setting, "fallback": attempt > 0, "degenerate": True}
            rows.append(row)
            try:
                Y = on_paper(estimator.fit_transform(X))
            except ValueError as error:
                row["failure"] = str(error).split(":")[0]
                continue
            near = neighbours(Y, 5)[0]
            for name, factor in factors.items():
                row[name] = 1 - np.mean((factor[near].mean(axis=1) - factor) ** 2) / factor.var()
            row |= {
                "same person": 100 * np.mean(y[near] == y[:, None]),
                "Y": Y,
                "degenerate": bool(setting) and crowded(Y),
            }
            if not row["degenerate"]:
                break
    return rows


# %% [markdown]
# Figures 2 to 4 show the first draw of people. A single draw can flatter any method, so we measure several.


# %%
def task(faces, draw, factors=()):
    settings = huang_yin.picture_settings(faces.name, seed=seed, **chosen)
    known = {name: faces.factors[name] for name in factors}
    tags = dict(dataset=faces.name, data=faces.origin, split=draw)
    return Task(draw_maps, (faces.X, faces.y, known, settings), tags)


chosen = dict(sigma=sigma, n_neighbors=n_neighbors, resolution=resolution)
lab.runs_with(**chosen)
single = lab.use(load("isomap-faces", data=data))
crowds = lab.use([huang_yin.shrunk(load(name, data=data)) for name in huang_yin.PEOPLE])
orl, yale, pie = crowds
draws = range(lab.repeats(n_splits, profile, paper=10, quick=2))
tasks = [task(single, 0, ["pan", "tilt", "light"])]
tasks += [task(huang_yin.draw_people(faces, seed, draw), draw) for faces in crowds for draw in draws]
with warnings.catch_warnings():
    # A graph in pieces shows in its map.
    warnings.filterwarnings("ignore", ".*(connected components|is arbitrary|other warnings)")
    maps = run(tasks)
final = maps.drop_duplicates(["dataset", "split", "method"], keep="last")  # the fallback, where there is one


# %%
def figure(faces, colours):
    shown = maps[(maps.dataset == faces.name) & (maps.split == 0)].sort_values("fallback", kind="stable")
    grid = {6: (2, 3), 7: (2, 4), 8: (2, 4), 9: (3, 3), 10: (3, 4)}[len(shown)]
    fig, axes = plt.subplots(*grid, figsize=(3.2 * grid[1], 3.3 * grid[0]), subplot_kw=dict(xticks=[], yticks=[]))
    for ax in axes.flat[len(shown) :]:
        ax.remove()
    panels = list(zip(axes.flat, "abcdefghij", shown.itertuples()))
    for ax, letter, row in panels:
        title = f"({letter}) {row.method}, {row.setting}" if row.setting else f"({letter}) {row.method}"
        if row.degenerate:
            title += ": degenerate"
        elif row.fallback:
            title += ": by our rule"
        ax.set_title(title, loc="left", color=RED if row.degenerate else "black")
        ax.spines[:].set(visible=True, color="#BBBBBB")
        if isinstance(row.Y, list):
            ax.scatter(*np.transpose(row.Y), 9 if len(faces.y) > 200 else 20, colours, linewidths=0)
        else:
            ax.text(0.5, 0.5, textwrap.fill(f"{row.failure}.", 30), ha="center", transform=ax.transAxes)
    for ax, _, row in panels:
        if isinstance(row.Y, list):
            thumbnails(ax, np.array(row.Y), faces.images, size=0.095, colours=colours)
    return fig


# %% [markdown]
# ## One person
#
# The single person has three degrees of freedom, and a plane has room for two. A good map spends its two on
# something that can be named.

# %%
pan = single.factors["pan"]
fig = figure(single, plt.cm.viridis((pan - pan.min()) / np.ptp(pan)))
caption = "Figure 1. One person under changing pose and light. Colour shows how far the head is turned sideways."
# With the caption's K, LLE's two lowest eigenvalues almost tie, and rounding moves a few points by one grid step.
lab.figure(fig, caption, single, save="figure1", tolerance=0.1)

# %%
kept = final[final.dataset == single.name].set_index("method")[["setting", "pan", "tilt", "light"]]
lab.table(kept, "How much of each factor the map keeps (R²).", single)
favoured = kept.loc[["PCA", "LLE", "ISOMAP", "gViSOM"]]
pose = favoured[["pan", "tilt"]].mean(axis=1)
lab.say(f"Of the pose they keep: {listed(pose, '.2f')}. Of the light: {listed(favoured.light, '.2f')}.", sources=single)

# %% [markdown]
# The paper sees both pose and light change smoothly under LLE, Isomap and gViSOM. We see a trade. All three keep more
# of the pose than PCA does, and two of them pay for it with most of the light. This is one set of pictures of one head,
# so it is a description and gets no verdict.
#
# ## Several people
#
# Now each colour is a person, and a good map gives each colour a region of its own.

# %%
for number, faces in enumerate(crowds, start=2):
    some = huang_yin.draw_people(faces, seed, 0)
    people, person = np.unique(some.y, return_inverse=True)
    caption = f"Figure {number}. {len(people)} people from {faces.title}, one colour each."
    lab.figure(figure(some, np.array(CYCLE)[person]), caption, faces, save=f"figure{number}")

# %% [markdown]
# Why do some of the captions' settings fail here? A Gaussian kernel much narrower than the distances between images
# sees every image as unlike all others. And 20 nodes at spacing $\lambda$ span only $20\lambda$, far less than the
# data. Perhaps the authors scaled these images differently; the paper does not say.

# %%
spans = {faces.title: np.median(pdist(huang_yin.draw_people(faces, seed, 0).X)) for faces in crowds}
lab.table(pd.DataFrame(spans, ["median distance"]), "The scale that σ and λ have to meet.", crowds, digits=1)

# %%
titles = {faces.name: faces.title for faces in crowds}
several = final[final.dataset != single.name].replace({"dataset": titles})
purity = several.groupby(["dataset", "method"], sort=False)["same person"].agg(["mean", "std"])
cells = purity.apply(lambda cell: with_spread(cell["mean"], cell["std"], digits=1), axis=1).unstack(sort=False)
caption = "Neighbours on the map that show the same person (%): mean ± SD over the draws, with fallbacks where needed."
lab.table(cells.rename_axis(None), caption, crowds, values=purity)
lab.save(final[["dataset", "split", "method", "pan", "tilt", "light", "same person", "data"]], "maps")

means = by_method(several, "dataset", "same person")
lead = gain_over(means, "PCA").drop(columns="SOM").loc[[orl.title, yale.title]]
for name, row in lead.iterrows():
    lab.say(f"On {name} the best nonlinear map, SOM aside, is {row.idxmax()}: {row.max():+.1f} points from PCA.")

# %% [markdown]
# On Yale that fits the paper's impression. On ORL it does not: there the best nonlinear map keeps people together
# much better than PCA, though it is the best of four, and varies much from draw to draw.
#
# The paper sets the SOM aside because distances on it mean little. Our measure asks only who is next to whom, which
# is just what a SOM is good at. And two dimensions are a harsh test for a linear method: recognition, in the
# [next section](3_3_1_vectors.ipynb), is allowed fifty.
#
# ## Things to try
#
# - Change `seed` to draw other people. How much of what you saw in Figure 2 stays?
# - Set `n_neighbors = 40`. Why does Isomap start to look like PCA?
# - Set `sigma = 100`. Which other panel does KPCA become, and why?
