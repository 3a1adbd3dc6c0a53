"""Simulated mixtures, and the references that judge a fit to them."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import pdist
from scipy.special import logsumexp, softmax
from sklearn.mixture import GaussianMixture

from tercet import Array, Mixture

# Draws an array of the given shape, whose entries have unit variance.
Noise = Callable[[np.random.Generator, tuple[int, int]], Array]
Parameters = tuple[Array, Array, Array]

# A fit has found the optimum if its log-likelihood is this close, for each row, to the reference.
OPTIMUM_TOLERANCE = 1e-3


@dataclass(frozen=True)
class Problem:
    """rows = means[labels] + noise @ mixing."""

    rows: Array
    labels: NDArray[np.int64]
    weights: Array
    means: Array
    mixing: Array

    @property
    def truth(self) -> Parameters:
        return self.weights, self.means, self.mixing.T @ self.mixing


def gaussian_noise(random: np.random.Generator, shape: tuple[int, int]) -> Array:
    return random.standard_normal(shape)


def skewing(dim: int, condition: float, random: np.random.Generator) -> Array:
    """A random matrix whose singular values fall evenly in logarithm from `condition` to 1."""
    left, right = (np.linalg.qr(random.standard_normal((dim, dim)))[0] for _ in range(2))
    return left * np.geomspace(condition, 1, dim) @ right


def mixture(
    rows: int,
    dim: int,
    count: int,
    separation: float = 6,
    seed: int = 0,
    *,
    noise: Noise = gaussian_noise,
    equal_weights: bool = False,
) -> Problem:
    """Dirichlet(8) weights, and Gaussian centres at a median distance of `separation`."""
    random = np.random.default_rng([seed, rows, dim, count])
    weights = np.full(count, 1 / count) if equal_weights else random.dirichlet(np.full(count, 8))
    centres = random.standard_normal((count, dim))
    centres *= separation / np.median(pdist(centres))
    return _draw(rows, weights, centres, noise, random)


def qam(rows: int, spacing: float, seed: int = 0) -> Problem:
    """16-QAM: equal weights on a square grid."""
    centres = spacing * (np.indices((4, 4), np.float64).reshape(2, 16).T - 1.5)
    return _draw(rows, np.full(16, 1 / 16), centres, gaussian_noise, np.random.default_rng(seed))


def _draw(
    rows: int, weights: Array, centres: Array, noise: Noise, random: np.random.Generator
) -> Problem:
    labels = random.choice(len(weights), rows, p=weights)
    mixing = skewing(centres.shape[1], 100, random)
    drawn = (centres[labels] + noise(random, (rows, centres.shape[1]))) @ mixing
    return Problem(drawn, labels, weights, centres @ mixing, mixing)


def scikit_learn(rows: NDArray[Any], count: int, seed: int = 0, **settings: Any) -> GaussianMixture:
    """Its tied fit, with the defaults unless `settings` say otherwise."""
    model = GaussianMixture(count, covariance_type="tied", random_state=seed, **settings)
    with warnings.catch_warnings(action="ignore"):
        return model.fit(rows)


def parameters(fit: Mixture | GaussianMixture) -> Parameters:
    if isinstance(fit, Mixture):
        return fit.weights, fit.means, fit.covariance
    return fit.weights_, fit.means_, fit.covariances_


def log_joint(rows: NDArray[Any], model: Parameters) -> Array:
    """ln(w_j · N(x; μ_j, Σ)) for each row and component."""
    weights, means, covariance = (np.asarray(part, np.float64) for part in model)
    factor = np.linalg.cholesky(2 * np.pi * covariance)
    whitening = np.sqrt(2 * np.pi) * np.linalg.inv(factor).T
    white, centres = (rows - means[0]) @ whitening, (means - means[0]) @ whitening
    offsets = np.log(weights) - (centres**2).sum(1) / 2 - np.log(factor.diagonal()).sum()
    return white @ centres.T + offsets - (white**2).sum(1, keepdims=True) / 2


def log_likelihood(rows: NDArray[Any], model: Parameters) -> float:
    """The average over the rows."""
    return float(logsumexp(log_joint(rows, model), axis=1).mean())


def optimum(problem: Problem, max_passes: int = 300) -> float:
    """The log-likelihood, for each row, that plain EM reaches from the true labels."""
    rows = problem.rows - problem.rows.mean(0)
    scatter = rows.T @ rows / len(rows)
    posteriors, reached = np.eye(len(problem.weights))[problem.labels], -np.inf
    for _ in range(max_passes):
        weights = posteriors.mean(0)
        means = posteriors.T @ rows / posteriors.sum(0)[:, None]
        joint = log_joint(rows, (weights, means, scatter - means.T * weights @ means))
        posteriors = softmax(joint, axis=1)
        before, reached = reached, float((joint.max(1) - np.log(posteriors.max(1))).mean())
        if reached - before < OPTIMUM_TOLERANCE / 1000:
            break
    return reached


def reaches(fit: Mixture | GaussianMixture, problem: Problem, best: float) -> bool:
    return log_likelihood(problem.rows, parameters(fit)) >= best - OPTIMUM_TOLERANCE
