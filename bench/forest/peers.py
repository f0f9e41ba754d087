"""Runs one peer for bench/forest, and prints what it measured as JSON.

Only the peer's own call is timed: not Python's start, the imports, or reading files.
Usage: peers.py JOB THREADS SCRATCH ARGUMENT...
"""

import json
import sys
import time

import numpy as np
import pandas as pd

job, threads, scratch, *arguments = sys.argv[1:]
threads = int(threads)


def timed(call, runs=1):
    best = float("inf")
    for _ in range(runs):
        started = time.perf_counter()
        result = call()
        best = min(best, time.perf_counter() - started)
    return best, result


def coded(path):
    """Returns a table's features with text as codes, the places of those columns, and its last column."""
    table = pd.read_csv(path, na_values="?")
    x, text = table.iloc[:, :-1].copy(), []
    for i, name in enumerate(x):
        if not pd.api.types.is_numeric_dtype(x[name]):
            x[name] = x[name].astype("category").cat.codes
            text.append(i)
    return x.astype(np.float32), text, table.iloc[:, -1].astype("category").cat.codes


def forest(x, y, seed=0):
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(100, n_jobs=threads, random_state=seed).fit(x, y)


def as_xgboost(model, names):
    """Writes a scikit-learn forest's own trees as an XGBoost regressor, so that educe explains the same model."""
    trees = []
    for estimator in model.estimators_:
        t = estimator.tree_
        at_most = t.threshold.astype(np.float32)
        at_most = np.where(at_most > t.threshold, np.nextafter(at_most, np.float32(-np.inf)), at_most)
        below = np.nextafter(at_most, np.float32(np.inf))
        conditions = np.where(t.children_left < 0, t.value[:, 0, 1] / len(model.estimators_), below).astype(np.float32)
        trees.append({
            "left_children": t.children_left.tolist(), "right_children": t.children_right.tolist(),
            "split_indices": np.maximum(t.feature, 0).tolist(), "split_conditions": [float(str(c)) for c in conditions],
            "default_left": t.missing_go_to_left.tolist(), "sum_hessian": t.weighted_n_node_samples.tolist(),
        })
    booster = {"name": "gbtree", "model": {"gbtree_model_param": {"num_trees": str(len(trees))}, "tree_info": [0] * len(trees), "trees": trees}}
    return {"learner": {"feature_names": names, "gradient_booster": booster, "objective": {"name": "reg:squarederror"},
                        "learner_model_param": {"base_score": "0", "num_feature": str(len(names))}}}


def contribs(model, rows):
    import xgboost

    booster, x = xgboost.Booster({"nthread": threads}, model_file=model), xgboost.DMatrix(pd.read_csv(rows).values)
    seconds, values = timed(lambda: booster.predict(x, pred_contribs=True), 2)
    return {"seconds": seconds, "values": values.tolist()}


def booster_interventional(model, rows, reference, count):
    import shap
    import xgboost

    explainer = shap.TreeExplainer(xgboost.Booster(model_file=model), pd.read_csv(reference).values, feature_perturbation="interventional")
    x = pd.read_csv(rows).values[: int(count)]
    seconds, values = timed(lambda: explainer.shap_values(x))
    return {"seconds": seconds, "values": values.tolist()}


def explain_forest(path, method, count):
    """Trains on 70% of a table, and explains its first rows. educe gets the model, and all of a small table or 4096 rows of a large one."""
    x, text, y = coded(path)
    held = np.random.default_rng(0).random(len(x)) < 0.3
    explained = x if len(x) < 5000 else x[held][:4096]
    model, rows, reference = forest(x[~held].values, y[~held]), explained.values[: int(count)], x[~held][:100]
    with open(f"{scratch}/model.json", "w") as file:
        json.dump(as_xgboost(model, list(x)), file, separators=(",", ":"))
    explained.to_csv(f"{scratch}/rows.csv", index=False)
    reference.to_csv(f"{scratch}/reference.csv", index=False)
    if method == "lime":
        from lime.lime_tabular import LimeTabularExplainer

        explainer = LimeTabularExplainer(explained.values, categorical_features=text, random_state=0)
        seconds, _ = timed(lambda: [explainer.explain_instance(row, model.predict_proba) for row in rows])
        return {"seconds": seconds, "values": [[]] * len(rows)}
    import shap

    explainer = shap.TreeExplainer(model, reference.values if method == "interventional" else None)
    seconds, values = timed(lambda: explainer.shap_values(rows, check_additivity=False))
    return {"seconds": seconds, "values": values[:, :, 1].tolist()}


def train(path):
    x, _, y = coded(path)
    import sklearn.ensemble  # noqa: F401 (so that the import is not timed)

    return {"seconds": timed(lambda: forest(x.values, y), 2)[0]}


def accuracy(path, folds, seeds):
    """Cross-validates with text columns one-hot."""
    table, fold = pd.read_csv(path, na_values="?"), np.loadtxt(folds)
    x, y = pd.get_dummies(table.iloc[:, :-1]).values.astype(np.float32), table.iloc[:, -1].astype(str).values
    right = [forest(x[fold != k], y[fold != k], seed).predict(x[fold == k]) == y[fold == k] for k in range(5) for seed in range(int(seeds))]
    return {"accuracy": np.concatenate(right).mean()}


print(json.dumps(globals()[job](*arguments)))
