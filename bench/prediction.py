"""Per-row results against scikit-learn's."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import logsumexp, softmax
from sklearn.mixture import GaussianMixture

import problems
from harness import Comparison, best_of
from problems import Parameters, log_joint
from tercet import Array, Mixture

Job = Callable[[Array], Any]

CELLS = [(1_000_000, 2, 4), (1_000_000, 10, 10)]
MORE_CELLS = [(1_000_000, 1, 6), (1_000_000, 2, 16), (1_000_000, 50, 25)]
CHECKED_ROWS = 10_000


def as_scikit_learn(model: Parameters) -> GaussianMixture:
    peer = GaussianMixture(len(model[0]), covariance_type="tied")
    peer.weights_, peer.means_, peer.covariances_ = model
    peer.precisions_cholesky_ = np.linalg.inv(np.linalg.cholesky(model[2])).T
    return peer


def run(full: bool) -> None:
    table = Comparison("Prediction against scikit-learn", "scikit-learn", 20)
    for cell in CELLS + MORE_CELLS * full:
        problem = problems.mixture(*cell)
        model, peer = Mixture.new(*problem.truth), as_scikit_learn(problem.truth)
        joint = log_joint(problem.rows[-CHECKED_ROWS:], problem.truth)
        jobs: list[tuple[str, Job, Job, Any]] = [
            ("labels", model.labels, peer.predict, joint.argmax(1)),
            ("posteriors", model.posteriors, peer.predict_proba, softmax(joint, axis=1)),
            ("densities", model.log_densities, peer.score_samples, logsumexp(joint, axis=1)),
        ]
        for name, our_job, their_job, expected in jobs:
            ours = best_of(lambda: our_job(problem.rows))
            theirs = best_of(lambda: their_job(problem.rows))
            right = (np.allclose(side.result[-CHECKED_ROWS:], expected) for side in (ours, theirs))
            table.row(f"{cell}, {name}", ours.seconds, theirs.seconds, *right)
