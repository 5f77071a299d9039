"""Tsetlin machines on MNIST. Rates are images a second, and training's is that of epoch 3."""

import time
from statistics import median

import numpy as np
from bench.measure import in_worker, timed
from bench.peers import race
from bench.peers.environments import python_of
from bench.problems import mnist

EPOCHS, SPECIFICITY = 3, 10.0
SUBSET = 10_000
"""The training images of both sides where the peer is slow."""


def _threshold(clauses):
    return clauses * 5 // 2


def with_fsee(X, y, X_test, y_test, clauses, seed, prune):
    from fsee import TsetlinClassifier

    model = TsetlinClassifier(
        *(clauses, _threshold(clauses), SPECIFICITY),
        prune=prune,
        random_state=seed,
    )
    epochs = [timed(lambda: model.partial_fit(X, y))[0] for _ in range(EPOCHS)]
    seconds, predicted = timed(lambda: model.predict(X_test), repeats=9)
    return {
        "training": len(y) / epochs[-1],
        "prediction": len(y_test) / seconds,
        "accuracy": np.mean(predicted == y_test),
    }


def with_green_tsetlin(X, y, X_test, y_test, clauses, seed):
    import green_tsetlin as gt

    # Its classes share one pool. An image trains two of fsee's classes, so this is as many clauses.
    machine = gt.TsetlinMachine(
        X.shape[1], 2 * clauses, 10, SPECIFICITY, _threshold(clauses), boost_true_positives=True
    )

    def train(rows, test_rows, epochs, **settings):
        trainer = gt.Trainer(
            machine,
            n_epochs=epochs,
            seed=seed,
            early_exit_acc=2,
            load_best_state=False,
            progress_bar=False,
            copy_training_data=False,
            **settings,
        )
        trainer.set_train_data(X[:rows], y[:rows])
        trainer.set_eval_data(X_test[:test_rows], y_test[:test_rows])
        return trainer.train()

    epochs = train(len(y), 1, EPOCHS)["train_time_of_epochs"]
    predictor = machine.get_predictor()
    by_row, predicted = timed(lambda: [predictor.predict(image) for image in X_test])

    # Its only batch prediction follows each epoch, so time epochs of one image.
    ticks = []
    train(1, len(y_test), 3, fn_eval_score=lambda *_: ticks.append(time.perf_counter()) or 0)
    return {
        "training": len(y) / epochs[-1],
        "prediction": len(y_test) / min(by_row, *np.diff(ticks)),
        "accuracy": np.mean(predicted == y_test),
    }


def with_tmu(X, y, X_test, y_test, clauses, seed):
    from tmu.models.classification.vanilla_classifier import TMClassifier

    model = TMClassifier(
        *(clauses, _threshold(clauses), SPECIFICITY),
        weighted_clauses=True,
        type_iii_feedback=True,
        seed=seed,
    )
    X, X_test = X.astype(np.uint32), X_test.astype(np.uint32)
    epochs = [timed(lambda: model.fit(X, y))[0] for _ in range(EPOCHS)]
    return {"training": len(y) / epochs[-1], "accuracy": np.mean(model.predict(X_test) == y_test)}


def rows(options):
    shortened = (None, options.rounds) if options.full else (SUBSET, 1)
    yield from _compare(options, 200, None, options.rounds)
    yield from _compare(options, 200, *shortened, prune=True)
    yield from _compare(options, 2000, *shortened)


def _compare(options, clauses, images, rounds, prune=False):
    python, data = python_of("tsetlin", options.envs), mnist(options.mnist, images)
    if options.quick:
        data = {key: array[:1000] for key, array in data.items()}
    theirs = with_tmu if prune else with_green_tsetlin
    sides = race.take_turns(
        lambda seed: in_worker(with_fsee, data, clauses=clauses, seed=seed, prune=prune),
        lambda seed: in_worker(theirs, data, python, clauses=clauses, seed=seed),
        rounds,
    )
    peer = "TMU with Type III" if prune else f"green-tsetlin, pool of {2 * clauses:,}"
    size = f"{clauses:,} clauses a class"
    accuracy = "; ".join(f"{median(run.accuracy for run in side):.2%}" for side in sides)
    work = f"Training{' with CS-IA' if prune else ''}, {size}, {len(data['y']):,} images"
    yield race.row(work, peer, sides, accuracy, "training")
    if not prune:
        yield race.row(f"Prediction, {size}", peer, sides, accuracy, "prediction")
