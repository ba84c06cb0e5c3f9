"""Minimizes many small sums of squares at once, by the Levenberg-Marquardt method."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ahmss_core.math.arrays import Array

FIRST_DAMPING, DAMPING_DOWN, DAMPING_UP = 3.0, 0.35, 5.0
SETTLED = 0.02  # the share of its cost that a round must still take off the best problem


class Chains(NamedTuple):
    """Describes problems that each have a chain of links, with the same few variables in every link."""

    residuals: Callable[[Array, Array], Array]
    """It maps problems' indices and variables (problem, link, n, variable) to terms (problem, link, n, term).

    It is asked for a link's variables and then for each of them nudged in turn, in that order.
    """
    ties: Array
    """The square of each variable's change from one link to the next costs this much (problem, variable)."""
    lower: Array
    upper: Array
    """These bounds have the shape of the variables. Where they are equal, a variable is fixed."""
    units: Array
    """A step of this much in each variable is taken to be of the same size."""


def minimize(chains: Chains, guesses: Array, kept: tuple[int, ...]) -> tuple[Array, Array]:
    """Return the indices of the best problems and their variables (problem, link, variable).

    There is a round for each entry of `kept`, which says how many problems go into it.
    """
    active, values = np.arange(len(guesses)), guesses.clip(chains.lower, chains.upper)
    costs, gradients, hessians = _model(chains, active, values)
    damping, size = np.full(len(values), FIRST_DAMPING), values[0].size
    for count in kept:
        best = np.argsort(costs, kind="stable")[:count]
        active, values, costs, gradients, hessians, damping = (
            each[best] for each in (active, values, costs, gradients, hessians, damping)
        )
        lower, upper = chains.lower[active], chains.upper[active]
        downhill = -gradients.reshape(values.shape)
        held = ((values <= lower) & (downhill <= 0)) | ((values >= upper) & (downhill >= 0))
        stiffness = damping[:, None] + 1e12 * held.reshape(-1, size)
        steps = np.linalg.solve(hessians + stiffness[:, None] * np.eye(size), -gradients[..., None])
        trial = (values + steps.reshape(values.shape) * chains.units).clip(lower, upper)
        model = _model(chains, active, trial)
        better = model[0] < costs
        gain, leader = np.abs(costs - model[0]) / costs, costs.argmin()
        settled = gain[leader] < SETTLED and not (better & (gain > 5 * SETTLED)).any()
        for known, new in zip((values, costs, gradients, hessians), (trial, *model), strict=True):
            known[better] = new[better]
        damping *= np.where(better, DAMPING_DOWN, DAMPING_UP)
        if settled:
            break
    return active, values


def _model(chains: Chains, active: Array, values: Array) -> tuple[Array, Array, Array]:
    """Return each problem's cost, with half its gradient and Gauss-Newton Hessian, by finite differences."""
    (problems, links, size), nudge = values.shape, 1e-3
    terms = chains.residuals(active, values[:, :, None] + nudge * np.eye(size + 1, size, -1) * chains.units)
    residuals, slopes = terms[:, :, 0], (terms[:, :, 1:] - terms[:, :, :1]) / nudge
    hops = np.diff(np.eye(links), axis=0)
    ties = chains.ties[active] * chains.units**2
    pulls = (hops.T @ hops) @ (values / chains.units) * ties[:, None]
    hessians = np.einsum("ab,pi,ij->paibj", hops.T @ hops, ties, np.eye(size))
    each = np.arange(links)
    hessians[:, each, :, each] += (slopes @ slopes.swapaxes(2, 3)).swapaxes(0, 1)
    return (
        (residuals**2).sum(axis=(1, 2))
        + (np.diff(values, axis=1) ** 2 * chains.ties[active, None]).sum((1, 2)),
        ((slopes @ residuals[..., None])[..., 0] + pulls).reshape(problems, -1),
        hessians.reshape(problems, links * size, links * size),
    )
