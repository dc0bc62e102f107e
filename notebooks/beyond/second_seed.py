# %% [markdown]
# # A second seed: how much agreement could one hope for?
#
# The papers' random splits are lost. Even with the authors' own code we would draw others, and get other numbers. So
# how near to the printed tables could a perfect reproduction come? We find out by playing both parts: we compute all
# five tables again with another seed, and let that run stand in for the paper.
#
# It also shows whether our own results are luck. This is twice the work of both papers' tables.

# %%
import warnings

import pandas as pd

from subspace_lab.experiments.curves import at_best_dimension
from subspace_lab.notebook import DataMode, LabBook, NonNegative, Profile, Seed, Splits, require
from subspace_lab.notebook.verdicts import outcome
from subspace_lab.papers import huang_yin, qiao, score_table
from subspace_lab.papers.agreement import FIXED_SPLITS, JUDGED, KEYS, PAPER_SPLITS
from subspace_lab.papers.claims import CLAIMS
from subspace_lab.papers.contrasts import between_seeds, on_differences
from subspace_lab.papers.summary import TITLES, joined, tally
from subspace_lab.report.tables import with_interval

# %% tags=["parameters"]
seed: Seed = 0  # The first seed. The second is the next number.
profile: Profile = "paper"  # quick uses as few splits as the tables' own notebooks then do.
data: DataMode = "auto"  # Only the real data can be held against the papers.
n_splits: Splits = None  # Random splits per cell; none leaves it to the profile.
claim_margin: NonNegative = 2.0  # Points that a method may gain and still count as not beating another.
out_dir: str = "runs/figures"  # Where tables and figures are written.

# %%
lab = LabBook("beyond/second_seed", profile, out_dir)
warnings.filterwarnings("ignore", ".*(keeping those|other warnings)")  # LPP with labels has few directions

faces = lab.use(huang_yin.load_faces(["orl", "yale", "pie"], data))
*tables, frontal = lab.use(qiao.load_sets([*qiao.PAPER, qiao.FACES], data))


def all_scores(seed):
    """Every split's score in the five tables, with the papers' settings."""
    protocol = faces, [3, 4, 5, 6], seed, profile, n_splits
    supervised = qiao.supervised_cases(tables, seed, profile, n_splits)
    repeats = lab.repeats(n_splits, profile, paper=qiao.N_SPLITS, quick=2)
    curves = qiao.TABLE3.run(qiao.one_label_cases([frontal], qiao.UNLABELLED, repeats, seed))
    return {
        "huang_yin/table1": huang_yin.TABLE1.run(huang_yin.vector_cases(*protocol)),
        "huang_yin/table2": huang_yin.TABLE2.run(huang_yin.block_cases(*protocol)),
        "qiao/table2": qiao.TABLE2.run(supervised),
        "qiao/table3": at_best_dimension(curves, KEYS["qiao/table3"]),
        "qiao/table4": qiao.TABLE4.run(supervised),
    }


second_seed = (seed + 1) % 2**31
runs = {seed: all_scores(seed), second_seed: all_scores(second_seed)}

# %% [markdown]
# ## Each seed against the papers
#
# The last column is about the differences between methods. We take each row's mean away, from our cells and from the
# paper's, and divide the mean gap that is left by that of a guess which says that all methods do alike.


# %%
def card_of(scores):
    return joined({name: score_table(name, rows) for name, rows in scores.items()})


cards, lines = {number: card_of(scores) for number, scores in runs.items()}, {}
with lab.optional():
    require(cards[seed].verdict.isin(JUDGED).any(), "the real data")
    for number, card in cards.items():
        counts = tally(card).drop("all")
        lines[number] = {
            "within 3 points (%)": 100 * (counts.match + counts.close) / counts[list(JUDGED)].sum(axis=1),
            "median gap": counts["median gap"],
            "error / blind guess": on_differences(card).error_ratio,
        }
    both = pd.concat({number: pd.DataFrame(line) for number, line in lines.items()}, names=["seed", "table"])
    lab.table(both.swaplevel().sort_index().rename(TITLES), "Agreement with the printed tables.")

# %% [markdown]
# ## One seed against the other
#
# To stand in for a paper, the second run keeps only as many splits as that paper has: ten of ORL's thirty. Yale's
# splits are fixed, so there only CCA and the maps change.


# %%
def as_few_as_the_paper(name, rows):
    return rows[(rows.split < PAPER_SPLITS[name.partition("/")[0]]) | rows.dataset.isin(FIXED_SPLITS)]


like_the_papers = card_of({name: as_few_as_the_paper(name, rows) for name, rows in runs[second_seed].items()})
seeds = cards[seed].assign(second=cards[second_seed].ours, second_with_the_papers_splits=like_the_papers.ours)
lab.save(seeds.drop(columns=["sd", "provisional"]), "second_seed")
with lab.optional():
    require(seeds.verdict.isin(JUDGED).any(), "the real data")
    best = between_seeds(seeds)[["error", "error_ratio", "same_winner"]].rename(TITLES)
    best.columns = ["error (points)", "error / blind guess", "same winner (%)"]
    lab.table(best, "Agreement on the differences between methods, of the first seed with the second.")

# %% [markdown]
# Even a perfect reproduction would not always name the same winner, least of all in Huang & Yin's Table 2, where the
# methods lie close together. But two seeds agree far better with each other than either does with a paper, except in
# Qiao's Table 3. So most of what separates us from the printed differences is method, and not luck. (Both seeds share
# their images and Yale's splits, as we do with the papers.)
#
# ## Do the verdicts stay?
#
# These are the claims that rest on the five tables. The first seed's are the ones that every other page quotes.

# %%
verdicts = {}
for name, claim in CLAIMS.items():
    if set(claim.records) <= set(KEYS):
        for number, scores in runs.items():
            found = outcome(name, pd.concat(scores[table] for table in claim.records), [], claim_margin)
            gain = with_interval(found["effect"], found["low"], found["high"])
            verdicts[claim.text, f"seed {number}"] = f"{'no verdict' if lab.no_verdict else found['verdict']}: {gain}"
verdicts = pd.Series(verdicts).unstack(sort=False)
lab.table(verdicts.rename_axis("claim"), "The verdict, with the gain in points and its 95% interval.")

words = verdicts.map(lambda cell: cell.partition(":")[0])
if not lab.no_verdict:
    lab.say(f"Of these {len(words)} verdicts, {(words.nunique(axis=1) == 1).sum()} are the same with both seeds.")

# %% [markdown]
# A verdict can change where an end of its interval lies close to zero or to the margin. That is why the interval always
# stands beside it.
