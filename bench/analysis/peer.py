"""The peers of bench/analysis.

peer.py effects FILE          prints each concept's adjusted effect and its p, by statsmodels
peer.py traces FILE SCRIPTS   classifies each sorting trace with the scripts of the published study
"""
import csv
import sys


def effects(path):
    import pandas
    from statsmodels.formula.api import ols

    responses = pandas.read_csv(path)
    people = responses.pivot_table("score", ["concept", "participant", "arm"], "phase").reset_index()
    people["aided"] = (people.arm == "rules").astype(float)
    for _, group in people.groupby("concept"):
        fit = ols("post ~ aided + pre", group).fit()
        print(fit.params["aided"], fit.pvalues["aided"])


def traces(path, scripts):
    sys.path.insert(0, scripts)
    from eval_trace import alphabetical_labels, find_similar_algo

    for row in csv.DictReader(open(path)):
        weights = [int(w) for w in row["weights"].split()]
        pairs = [pair.split("-") for pair in row["comparisons"].split()]
        orders = [("alphabetical", alphabetical_labels)]
        print(find_similar_algo("chi_sq_2x2", weights, row["labels"].split(), pairs, orders, alpha=0.025)[0])


{"effects": effects, "traces": traces}[sys.argv[1]](*sys.argv[2:])
