"""Every comparison that either paper claims, in our words, and then those that we add. Each is listed only here."""

from functools import partial

from subspace_lab.papers.judging import Claim

NONLINEAR = ["KPCA", "LLE", "ISOMAP", "CCA"]
RIVALS_OF_PCA = [*NONLINEAR, "LPP"]
MAPS, BLOCK_PCAS = ["SOM", "ViSOM", "gViSOM"], ["2DPCA", "BPCA"]
BOTH_SDAS = ["SDA", "compact SDA"]

ALL_FACES, LARGER_FACES = ["orl", "yale", "ar", "pie"], ["orl", "yale", "ar"]
ALL_TABLES = ["usps", "20newsgroups", "waveform", "satimage", "letter", "soybean"]
WIDE_TABLES = ["usps", "20newsgroups"]
TODAYS_SETS = ["orl", "yale", "pie", *ALL_TABLES]
FEATURES_AGAINST_PIXELS = ("input == 'features'", "input == 'pixels'")
MANY_AGAINST_FEW = ("unlabelled_per_subject == 29", "unlabelled_per_subject == 1")

# What the claims of one experiment share. Faces are recognised by several classifiers, and on ORL from 3 to 6 images:
# gains are averaged over all of those unless a claim names one.
on_vectors = partial(Claim, "huang_yin", records=["huang_yin/table1"], second=["PCA"])
on_blocks = partial(Claim, "huang_yin", records=["huang_yin/table2"], kind="beats")
blocks_beat_vectors = partial(
    Claim,
    "huang_yin",
    records=["huang_yin/table1", "huang_yin/table2"],
    first=[*BLOCK_PCAS, *MAPS],
    kind="beats",
    second=["PCA", *RIVALS_OF_PCA],
    each=[],
)
on_curves = partial(Claim, "huang_yin", records=["huang_yin/figure7"])
supervised = partial(Claim, "qiao", records=["qiao/table2"], kind="beats", each=["dataset"])
one_label = partial(Claim, "qiao", records=["qiao/table3"], on=["pie-frontal"], kind="beats")
fair_contest = partial(
    Claim,
    "huang_yin",
    "5",
    records=["beyond/contest"],
    first=RIVALS_OF_PCA,
    kind="does not beat",
    second=["PCA"],
    made_by="us",
)
today = partial(Claim, "huang_yin", "5", records=["beyond/today"], on=TODAYS_SETS, made_by="us")
network_helps = partial(today, first=["no reduction"], kind="beats", second=[], contrast=FEATURES_AGAINST_PIXELS)

HUANG_YIN = {
    "pca_on_orl": on_vectors(
        "3.3.1", "On ORL no other reduction beats PCA", on=["orl"], first=RIVALS_OF_PCA, kind="does not beat"
    ),
    "lpp_on_orl": on_vectors("3.3.1", "On ORL PCA beats LPP", on=["orl"], first=["PCA"], kind="beats", second=["LPP"]),
    "pca_on_yale": on_vectors(
        "3.3.1",
        "On Yale no other reduction beats PCA",
        on=["yale", "ar"],
        first=RIVALS_OF_PCA,
        kind="does not beat",
        each=["method", "dataset"],
    ),
    "pie_with_nn": on_vectors(
        "3.3.1",
        "On PIE some reduction beats PCA with the nearest neighbour",
        on=["pie"],
        where="classifier == 'NN'",
        first=RIVALS_OF_PCA,
        kind="beats",
        holds_in="some",
    ),
    "pie_with_svm": on_vectors(
        "3.3.1",
        "On PIE some reduction beats PCA with the SVM",
        on=["pie"],
        where="classifier == 'SVM'",
        first=RIVALS_OF_PCA,
        kind="beats",
        holds_in="some",
    ),
    "pie_with_soft_vote": on_vectors(
        "3.3.1",
        "On PIE no other reduction beats PCA with soft k-NN",
        on=["pie"],
        where="classifier == 'soft kNN'",
        first=RIVALS_OF_PCA,
        kind="does not beat",
    ),
    "maps_and_2dpca": on_blocks(
        "3.3.2", "Outside PIE the self-organising maps beat 2DPCA", on=LARGER_FACES, first=MAPS, second=["2DPCA"]
    ),
    "maps_and_bpca": on_blocks(
        "3.3.2", "Outside PIE the self-organising maps beat block PCA", on=LARGER_FACES, first=MAPS, second=["BPCA"]
    ),
    "gvisom_on_orl": on_blocks(
        "3.3.2",
        "On ORL with soft k-NN gViSOM beats 2DPCA, block PCA and the SOM",
        on=["orl"],
        where="classifier == 'soft kNN'",
        first=["gViSOM"],
        second=[*BLOCK_PCAS, "SOM"],
    ),
    "2dpca_on_pie": on_blocks(
        "3.3.2", "On PIE 2DPCA beats the other block methods", on=["pie"], first=["2DPCA"], second=["BPCA", *MAPS]
    ),
    "maps_on_pie": on_blocks(
        "3.3.2", "On PIE the self-organising maps beat block PCA", on=["pie"], first=MAPS, second=["BPCA"]
    ),
    "visom_and_som": on_blocks(
        "3.3.2", "ViSOM and gViSOM beat the SOM", on=ALL_FACES, first=["ViSOM", "gViSOM"], second=["SOM"]
    ),
    "blocks": blocks_beat_vectors(
        "3.3.3", "Block methods beat vector methods", on=ALL_FACES, where="classifier != 'LDA'"
    ),
    "blocks_with_soft_vote": blocks_beat_vectors(
        "3.3.3",
        "On ORL with soft k-NN block methods beat vector methods",
        on=["orl", "ar"],
        where="classifier == 'soft kNN'",
        each=["dataset"],
    ),
    "few_dimensions": on_curves(
        "4",
        "Every reduction does better from 40 dimensions on than below 20",
        on=LARGER_FACES,
        first=["PCA", *RIVALS_OF_PCA],
        kind="beats",
        second=[],
        contrast=("dimensions >= 40", "dimensions < 20"),
    ),
    "many_dimensions": on_curves(
        "4",
        "From 40 dimensions on no nonlinear method beats PCA",
        on=["orl", "yale"],
        where="dimensions >= 40",
        first=NONLINEAR,
        kind="does not beat",
        second=["PCA"],
    ),
    "rate_explains": on_curves(
        "4",
        "On ORL some nonlinear method gains more over PCA where the nonlinearity rate is above 0.3",
        on=["orl"],
        first=NONLINEAR,
        kind="beats",
        second=["PCA"],
        contrast=("rate > 0.3", "rate <= 0.3"),
        holds_in="some",
    ),
    "pca_keeps_up": on_vectors(
        "5",
        "Across the sets of faces no nonlinear method beats PCA",
        on=ALL_FACES,
        first=NONLINEAR,
        kind="does not beat",
    ),
}

QIAO = {
    "rda_on_most": supervised(
        "3.2", "RDA beats LapLDA on most of the sets", on=ALL_TABLES, first=["RDA"], second=["LapLDA"], holds_in="most"
    ),
    "rda_on_wide": supervised(
        "3.2", "RDA beats LapLDA on the high-dimensional sets", on=WIDE_TABLES, first=["RDA"], second=["LapLDA"]
    ),
    "laplda_on_some": supervised(
        "3.2",
        "LapLDA beats GPDA on some of the sets",
        on=ALL_TABLES,
        first=["LapLDA"],
        second=["GPDA"],
        holds_in="some",
    ),
    "gpda_on_news": supervised(
        "3.2", "GPDA beats LapLDA on 20 Newsgroups", on=["20newsgroups"], first=["GPDA"], second=["LapLDA"]
    ),
    "gpda_and_sda": one_label("3.3", "GPDA beats SDA in either form", first=["GPDA"], second=BOTH_SDAS),
    "compact_sda": one_label(
        "3.3",
        "Compact SDA beats SDA with any number of unlabelled images",
        first=["compact SDA"],
        second=["SDA"],
        each=["unlabelled_per_subject"],
    ),
    "sda_needs_images": one_label(
        "3.3",
        "SDA in either form does better with 29 unlabelled images per person than with 1",
        first=BOTH_SDAS,
        second=[],
        contrast=MANY_AGAINST_FEW,
    ),
    "gpda_is_stable": one_label(
        "3.3",
        "SDA in either form depends more on the unlabelled images than GPDA does",
        first=BOTH_SDAS,
        second=["GPDA"],
        contrast=MANY_AGAINST_FEW,
    ),
    "wrong_edges": one_label(
        "4.1",
        "Deleting the edges between people helps compact SDA more than deleting as many at random",
        records=["qiao/deleted_edges"],
        where="share == 100",
        first=["wrong edges"],
        second=["edges at random"],
    ),
    "class_specific": supervised(
        "4.2",
        "A class-specific graph improves LapLDA on the high-dimensional sets",
        records=["qiao/table4"],
        on=WIDE_TABLES,
        first=["class-specific LapLDA"],
        second=["LapLDA"],
    ),
    "pruning": one_label(
        "4.2",
        "Discarding some leading principal components improves SDA",
        records=["qiao/figure3b"],
        first=["pruned SDA"],
        second=["SDA"],
        each=["discarded"],
        holds_in="some",
    ),
    "sparse_graph": one_label(
        "4.2",
        "The sparse graph beats the k-NN graph",
        records=["qiao/graphs"],
        first=["sparse graph"],
        second=["k-NN graph"],
    ),
    "rda_keeps_up": supervised(
        "5",
        "Across the six sets LapLDA does not beat RDA",
        on=ALL_TABLES,
        first=["LapLDA", "LapLDAcv"],
        kind="does not beat",
        second=["RDA"],
        each=["method"],
    ),
}

OURS = {
    "contest_on_orl": fair_contest("In a fair contest on ORL no other reduction beats PCA", on=["orl"]),
    "contest_on_yale": fair_contest("In a fair contest on Yale no other reduction beats PCA", on=["yale"]),
    "contest_on_pie": fair_contest("In a fair contest on PIE no other reduction beats PCA", on=["pie"]),
    "no_reduction": supervised(
        "3.2",
        "On USPS no projection beats the raw pixels",
        on=["usps"],
        first=["LapLDA", "LapLDAcv", "GPDA", "RDA"],
        kind="does not beat",
        second=["1-NN"],
        each=["method"],
        made_by="us",
    ),
    "whitening": one_label(
        "3.3",
        "Whitened PCA of the labelled images beats every cell of Table 3",
        first=["whitened PCA"],
        second=[*BOTH_SDAS, "GPDA"],
        each=["method", "unlabelled_per_subject"],
        made_by="us",
    ),
    "only_whitening": one_label(
        "3.3",
        "GPDA does not beat whitened PCA of the same training images",
        records=["qiao/whitening"],
        first=["GPDA"],
        kind="does not beat",
        second=["PCA, whitened"],
        each=["unlabelled_per_subject"],
        made_by="us",
    ),
    "validated_dimension": one_label(
        "3.3",
        "With the dimension chosen on other images GPDA beats SDA in either form",
        records=["beyond/validated"],
        first=["GPDA"],
        second=BOTH_SDAS,
        made_by="us",
    ),
    "learned_graph": one_label(
        "4.2",
        "The learned graph beats the k-NN graph",
        records=["qiao/graphs"],
        first=["learned graph"],
        second=["k-NN graph"],
        made_by="us",
    ),
}

TODAY = {
    "plane_and_pca": today(
        "In two dimensions UMAP and t-SNE beat PCA",
        where="input != 'features' and dimensions == 2",
        first=["UMAP", "t-SNE"],
        kind="beats",
        second=["PCA"],
    ),
    "plane_and_nonlinear": today(
        "In two dimensions UMAP and t-SNE beat the papers' nonlinear methods",
        where="input != 'features' and dimensions == 2",
        first=["UMAP", "t-SNE"],
        kind="beats",
        second=NONLINEAR,
    ),
    "umap_in_10": today(
        "In 10 dimensions UMAP does not beat PCA",
        where="input != 'features' and dimensions == 10",
        first=["UMAP"],
        kind="does not beat",
        second=["PCA"],
    ),
    "umap_in_50": today(
        "In 50 dimensions UMAP does not beat PCA",
        on=["orl", "yale", "pie", *WIDE_TABLES],
        where="input != 'features' and dimensions == 50",
        first=["UMAP"],
        kind="does not beat",
        second=["PCA"],
    ),
    "nothing_gained": today(
        "Neither UMAP nor t-SNE beats no reduction",
        where="input != 'features'",
        first=["UMAP", "t-SNE"],
        kind="does not beat",
        second=["no reduction"],
    ),
    "nca_and_rda": today(
        "NCA does not beat RDA", where="input != 'features'", first=["NCA"], kind="does not beat", second=["RDA"]
    ),
    "network_on_orl": network_helps("On ORL a pretrained network's features beat the pixels", on=["orl"]),
    "network_on_yale": network_helps("On Yale a pretrained network's features beat the pixels", on=["yale"]),
    "network_on_pie": network_helps("On PIE a pretrained network's features beat the pixels", on=["pie"]),
    "network_with_rda": network_helps(
        "Behind RDA a pretrained network's features beat the pixels",
        on=["orl", "yale", "pie"],
        where="dimensions == 50",
        first=["RDA"],
    ),
    "network_with_one_label": network_helps(
        "With one label per person whitened features beat whitened pixels",
        on=["pie-frontal"],
        where="dimensions == 50",
        first=["whitened PCA"],
    ),
}

CLAIMS = HUANG_YIN | QIAO | OURS | TODAY
