"""Tables whose rows are related in a known way, for bench/related_rows.py."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

WIDTH, CAUSES = 12, {"x0", "x1"}


def noise(rng, rows):
    """A standard normal column for each feature, and last one for the target's error."""
    return rng.normal(size=(rows, WIDTH + 1))


def drifting(rng, rows, memory):
    return lfilter([(1 - memory**2) ** 0.5], [1, -memory], noise(rng, rows + 200), axis=0)[200:]


def mixed(rng, unit, shares):
    """Columns that owe `shares` of their variance to each row's unit."""
    return np.sqrt(shares) * noise(rng, unit.max() + 1)[unit] + np.sqrt(1 - shares) * noise(
        rng, len(unit)
    )


def half_traits(of_error=0.5):
    return np.append(np.arange(WIDTH) % 2 == 0, of_error)


def independent(rng, rows):
    return noise(rng, rows), {}


def joined(rng, rows):
    return noise(rng, rows)[rng.integers(rows // 4, size=rows)], {}


def jittered(rng, rows):
    return joined(rng, rows)[0] + 0.05 * noise(rng, rows), {}


def uneven_visits(rng, rows):
    rates = rng.lognormal(size=rows // 6)
    return mixed(rng, rng.choice(len(rates), rows, p=rates / rates.sum()), half_traits()), {}


def coarse_traits(rng, rows):
    values = mixed(rng, rng.integers(rows // 6, size=rows), half_traits())
    values[:, :-1:2] = np.round(10 * values[:, :-1:2]) / 10
    return values, {}


def numbered_subjects(rng, rows):
    unit = rng.integers(rows // 8, size=rows)
    return mixed(rng, unit, np.full(WIDTH + 1, 0.6)), {"member": 1000 + unit}


def sites(rng, rows):
    return mixed(rng, rng.integers(rows // 40, size=rows), half_traits(0.3)), {}


def runs_of_batches(rng, rows):
    return mixed(rng, np.sort(rng.integers(rows // 30, size=rows)), np.full(WIDTH + 1, 0.4)), {}


def series(rng, rows):
    return drifting(rng, rows, 0.9), {}


def noisy_drift(rng, rows):
    return (drifting(rng, rows, 0.98) + noise(rng, rows)) / 2**0.5, {}


def shuffled_days(rng, rows):
    order = rng.permutation(rows)
    return drifting(rng, rows, 0.9)[order], {"when": np.datetime64("2001-01-01") + order}


def cities(rng, rows):
    each = np.stack([drifting(rng, rows // 4, 0.9) for _ in range(4)], axis=1)
    return each.reshape(-1, WIDTH + 1), {"city": np.tile(list("abcd"), rows // 4)}


def walks(rng, rows):
    """Each thousand rows start afresh, so that fresh rows are like the first."""
    return noise(rng, rows).reshape(-1, 1000, WIDTH + 1).cumsum(axis=1).reshape(rows, -1) / 13, {}


KINDS = {
    "Independent": independent,
    "Copies from a join": joined,
    "Copies with jitter": jittered,
    "Uneven visits, no name": uneven_visits,
    "Visits with coarse traits": coarse_traits,
    "Numbered subjects": numbered_subjects,
    "25 unnamed sites": sites,
    "Batches in runs": runs_of_batches,
    "A series": series,
    "Slow drift under noise": noisy_drift,
    "Shuffled days": shuffled_days,
    "Four cities' days": cities,
    "Random walks": walks,
}


def draw(kind, rng, rows):
    values, more = KINDS[kind](rng, rows)
    y = 0.8 * values[:, 0] + 0.9 * np.tanh(values[:, 1]) + values[:, -1]
    X = pd.DataFrame(values[:, :-1]).add_prefix("x").assign(**more)
    return X, y
