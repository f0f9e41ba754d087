"""Makes the models in this folder with the real trainers, and saves what those predict.

The table is made up. NAME.want.csv has a row for each row of the table: the scores, and then,
where the trainer gives them, the contributions to the last output with the baseline last.
Last run with xgboost 3.4.2, lightgbm 4.7.0, scikit-learn 1.9.1, skl2onnx, onnxmltools 1.16.0 and onnxruntime 1.24.2.
"""

import lightgbm as lgb
import numpy as np
import onnxmltools
import onnxruntime
import pandas as pd
import skl2onnx
import xgboost as xgb
from onnxmltools.convert.common.data_types import FloatTensorType
from sklearn import ensemble, pipeline, preprocessing

rng, n, saved = np.random.default_rng(1), 400, 40
table = pd.DataFrame({
    "size": rng.normal(5, 2, n).round(1), "visits": rng.poisson(1.2, n).astype(float), "home town": rng.choice(["Ash Hill", "Birch", "Cedar, North", "Dale", "Élm"], n),
    "grade": rng.choice([10, 20, 30], n), "member": rng.random(n) < 0.4,
})
signal = table["size"] / 2 - table.visits + 2 * table["home town"].isin(["Ash Hill", "Élm"]) + (table.grade == 20) + table.member + rng.normal(0, 0.5, n)
table.loc[rng.random(n) < 0.15, "size"] = np.nan
table.loc[rng.random(n) < 0.1, "home town"] = None
yes, band, amount = (signal > signal.median()).astype(int), pd.qcut(signal, 3, labels=False), np.exp(signal / 4).round(2)
table.assign(yes=yes, band=band, amount=amount)[:saved].to_csv("named.csv", index=False)

named = table.astype({"home town": "category", "grade": "category"})
one_hot = pd.get_dummies(table, columns=["home town"], dummy_na=True)
coded = named.assign(**{"home town": named["home town"].cat.codes.replace(-1, np.nan), "grade": named.grade.cat.codes}).astype(float)
coded[:saved].to_csv("coded.csv", index=False)
full = coded.fillna(0).values.astype(np.float32)
coded.fillna(0)[:saved].to_csv("full.csv", index=False)
marked = coded.fillna(-999)
marked[:saved].to_csv("marked.csv", index=False)


def want(name, scores, contributions=None):
    columns = [np.reshape(scores, (n, -1))] + ([] if contributions is None else [contributions])
    np.savetxt(name + ".want.csv", np.hstack(columns)[:saved], "%.8g", ",")


def boost(name, x, y, contributions=True, missing=np.nan, types=None, **params):
    rows = xgb.DMatrix(x, y, enable_categorical=True, missing=missing, feature_types=types)
    model = xgb.train({"max_depth": 3, "nthread": 1, "max_cat_to_onehot": 4, **params}, rows, 3)
    model.save_model(name)
    want(name, model.predict(rows), model.predict(rows, pred_contribs=True).reshape(n, -1)[:, -x.shape[1] - 1:] if contributions else None)


def light(name, x, y, contributions=True, categories="auto", **params):
    params = {"num_leaves": 7, "verbose": -1, "num_threads": 1, "min_data_per_group": 5, "min_data_in_leaf": 5, "learning_rate": 0.5, **params}
    model = lgb.train(params, lgb.Dataset(x, y, categorical_feature=categories), 3)
    model.save_model(name)
    want(name, model.predict(x), model.predict(x, pred_contrib=True)[:, -x.shape[1] - 1:] if contributions else None)
    return model


def export(name, model, x):
    with open(name, "wb") as file:
        file.write(model.SerializeToString())
    session = onnxruntime.InferenceSession(name)
    scores = session.run(None, {session.get_inputs()[0].name: x})[-1]
    want(name, pd.DataFrame(scores).values)


boost("named.softprob.ubj", named, band, objective="multi:softprob", num_class=3)
boost("named.poisson.json", named, amount, objective="count:poisson")
boost("named.onehot.json", one_hot, yes, False, objective="binary:logistic")
boost("coded.dart.json", coded.values, yes, objective="binary:logistic", booster="dart", rate_drop=0.5, one_drop=1)
boost("coded.codes.json", coded.values, amount, types=list("qqccq"), num_parallel_tree=2, subsample=0.7)
boost("coded.pruned.json", coded.values, amount, tree_method="exact", gamma=6, max_depth=4)
boost("marked.logistic.json", marked, yes, missing=-999, objective="binary:logistic")
light("named.multiclass.txt", named, band, objective="multiclass", num_class=3)
light("named.onehot.txt", one_hot.drop(columns="home town_Cedar, North"), yes, False, objective="binary")
light("coded.ova.txt", coded.values, band, objective="multiclassova", num_class=3, sigmoid=0.7)
light("coded.zero.txt", coded.values, amount, objective="tweedie", zero_as_missing=True)
light("coded.averaged.txt", coded.values, yes, objective="binary", boosting="rf", bagging_fraction=0.6, bagging_freq=1)
light("coded.stump.txt", coded.values, amount, objective="regression", min_gain_to_split=1e9)
codes = light("coded.codes.txt", coded.values, yes, categories=[2, 3], objective="binary", use_missing=False)

inputs = [("x", FloatTensorType([None, 5]))]
export("full.codes.onnx", onnxmltools.convert_lightgbm(codes, initial_types=inputs), full)
gaps = coded.values.astype(np.float32)
export("coded.softprob.onnx", onnxmltools.convert_xgboost(xgb.XGBClassifier(n_estimators=2, max_depth=3).fit(gaps, band), initial_types=inputs), gaps)
small = {"n_estimators": 3, "max_depth": 3, "random_state": 0}
export("full.forest.onnx", skl2onnx.to_onnx(ensemble.RandomForestClassifier(**small).fit(full, np.array(["a", "b", "c"])[band]), full[:1]), full)
export("full.boosted.onnx", skl2onnx.to_onnx(ensemble.GradientBoostingClassifier(**small).fit(full, yes), full[:1]), full)
export("full.regressor.onnx", skl2onnx.to_onnx(ensemble.GradientBoostingRegressor(**small).fit(full, amount), full[:1]), full)

# Models that must be refused.
scaled = pipeline.make_pipeline(preprocessing.StandardScaler(), ensemble.RandomForestClassifier(1, max_depth=1)).fit(full, yes)
with open("refused.scaler.onnx", "wb") as file:
    file.write(skl2onnx.to_onnx(scaled, full[:1]).SerializeToString())
xgb.train({"booster": "gblinear"}, xgb.DMatrix(full, amount), 1).save_model("refused.linear.json")
vectors = {"objective": "multi:softprob", "num_class": 3, "multi_strategy": "multi_output_tree", "max_depth": 1}
xgb.train(vectors, xgb.DMatrix(full, band), 1).save_model("refused.vectors.json")
lgb.train({"linear_tree": True, "num_leaves": 2, "verbose": -1}, lgb.Dataset(full, amount), 2).save_model("refused.linear.txt")
