"""The selectors. Each function returns one that maps X and y to the columns it keeps."""

import numpy as np


def blanket(parents, target):
    """The parents, children and spouses of `target`, given each node's parents."""
    families = [{child, *own} for child, own in enumerate(parents)]
    return sorted(set().union(*(family for family in families if target in family)) - {target})


def _is_real(X):
    return X.dtype.kind == "f"


def fsee(full):
    from fsee import MarkovBoundarySelector

    return lambda X, y: MarkovBoundarySelector(random_state=0).fit(X, y).get_support(indices=True)


def miic(full):
    import pandas as pd
    import pyagrum as gum

    def select(X, y):
        frame = pd.DataFrame(X)
        if _is_real(X):
            frame = frame.apply(pd.qcut, q=4, labels=False)
        frame[X.shape[1]] = y
        frame = frame.loc[:, frame.nunique() > 1]
        learner = gum.BNLearner(frame.add_prefix("x"))
        learner.setNumberOfThreads(1)
        learner.useMIIC()
        graph = learner.learnDAG()
        parents = [graph.parents(node) for node in range(frame.shape[1])]
        return frame.columns[blanket(parents, len(parents) - 1)]

    return select


def boruta(full):
    from boruta import BorutaPy
    from sklearn.ensemble import RandomForestClassifier

    settings = {"n_estimators": "auto"} if full else {"n_estimators": 30, "max_iter": 30}

    def select(X, y):
        forest = RandomForestClassifier(max_depth=5, class_weight="balanced")
        return np.flatnonzero(BorutaPy(forest, random_state=0, **settings).fit(X, y).support_)

    return select


def rfecv(full):
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.feature_selection import RFECV
    from sklearn.linear_model import LogisticRegression
    from sklearn.tree import DecisionTreeClassifier

    trees = RandomForestClassifier if full else DecisionTreeClassifier

    def select(X, y):
        model = LogisticRegression() if _is_real(X) else trees(min_samples_leaf=5, random_state=0)
        return RFECV(model, cv=5 if full else 3).fit(X, y).get_support(indices=True)

    return select


BY_NAME = {"fsee": fsee, "MIIC": miic, "Boruta": boruta, "RFECV": rfecv}
