"""This module plots error against horizon."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ahmss_core.errors import InputError, unknown_name
from ahmss_core.extras import require
from ahmss_export import file_kinds
from ahmss_export.atomic import replacing
from ahmss_export.overwriting import Output

KINDS = {".png": file_kinds.PNG, ".svg": file_kinds.SVG_PLOT, ".pdf": file_kinds.PDF_PLOT}
LINES = {
    "model": ("Model", "#0072B2", "-"),
    "network": ("Network", "#0072B2", "-"),
    "svr": ("nu-SVR, set H", "#009E73", "-"),
    "taylor1": ("Taylor, first order", "#D55E00", "--"),
    "taylor2": ("Taylor, second order", "#CC79A7", "-."),
    "still": ("No movement", "#777777", ":"),
}


def plot_output(path: Path) -> Output:
    """Return the output for a plot.

    Raise InputError if none can be made in the format that the path names.
    """
    if path.suffix.lower() not in KINDS:
        raise InputError(unknown_name("extension", path.suffix, KINDS), str(path))
    require("plot", "a plot", str(path))
    return Output(path, KINDS[path.suffix.lower()])


def plot_curves(curves: Mapping[str, Sequence[float]], path: Path) -> None:
    output = plot_output(path)
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 4.0), dpi=110, layout="constrained")
    axes = figure.subplots()
    for name, (label, colour, style) in LINES.items():
        if name in curves:
            axes.plot([0, *curves["horizon"]], [0, *curves[name]], style, color=colour, label=label)
    # The second order soon runs away, and would flatten the rest.
    top = max(max(curves[name]) for name in LINES if name in curves and name != "taylor2")
    axes.set(xlabel="Horizon (s)", ylabel="Mean error of the body's centre of mass (m)")
    axes.set(xlim=(0, curves["horizon"][-1]), ylim=(0, 1.15 * top + 1e-3))
    axes.grid(alpha=0.3)
    axes.legend()
    with replacing(*output) as draft:
        figure.savefig(draft)
