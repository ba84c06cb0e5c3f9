"""Tables 2 and 3 and figure 3 of Macchietto and Brown, on the CMU clips and the split in their index.tsv.

Errors are distances in metres between predicted and true centres of mass, over every frame of the test
clips. The paper's squat, hopscotch and dodge are stood in for by the nearest clips of the test split.

The target is an error 0.5 s ahead of at most 0.48 of first-order Taylor's; the paper has 0.55 on its own
capture. Settings were chosen on training clips alone. Most test frames are of boxing and exercise on the
spot, so predicting no movement beats Taylor.
"""

import argparse
import csv
import json
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ahmss import prediction
from ahmss.default_model import default_model
from ahmss.prediction import GROUPS, Model, Recipe, Track
from ahmss_core.math.arrays import Array
from ahmss_prediction.plot import plot_curves
from ahmss_prediction.state import usable_frames

HORIZON, TARGET = 0.5, 0.48
CATEGORIES = {
    "stationary": {"stationary", "exercise", "boxing", "pick_up", "drink", "reach", "gesture", "sit"},
    "locomotion": {"walk", "walk_slow", "walk_brisk", "walk_turn", "run", "jump"},
    "evasion": {"evasive", "start_stop", "side_back_step"},
}
MOTIONS = {"exercise": ["13_31"], "hop": ["49_03"], "dodge": ["127_17", "127_31"]}
TABLE_3_GROUPS = ("body", "head", "right_arm", "right_leg")
NOISE = 0.01  # metres, on each coordinate of each joint


class Study:
    def __init__(self, folder: Path) -> None:
        with (folder / "index.tsv").open(newline="") as file:
            self.rows = {Path(row["file"]).stem: row for row in csv.DictReader(file, delimiter="\t")}
        self.training, self.test = (
            tuple(name for name, row in self.rows.items() if row["split"] == split)
            for split in ("train", "test")
        )
        self.tracks = {n: prediction.track_of_file(folder / f"{n}.bvh") for n in self.training + self.test}
        self.model = cache(self._train)

    def _train(self, names: tuple[str, ...], recipe: Recipe) -> Model:
        print(f"Training on {len(names)} clips: {recipe}", file=sys.stderr)
        return prediction.train([self.tracks[name] for name in names], recipe)

    def errors(self, model: Model, names: Iterable[str]) -> dict[str, Array]:
        return prediction.errors(model, [self.tracks[name] for name in names], HORIZON)

    def headline(self) -> dict[str, Any]:
        models = {method: self.model(self.training, Recipe(method)) for method in ("network", "svr")}
        rows = {method: summary([self.errors(model, self.test)]) for method, model in models.items()}
        return rows | {f"network, {n}": summary([self.errors(models["network"], [n])]) for n in self.test}

    def held_out(self) -> dict[str, Any]:
        """Each test clip is predicted by a model that saw nothing of its actor."""

        def without(left_out: str, method: str) -> dict[str, Array]:
            model = self.model(tuple(n for n in self.training if actor(n) != left_out), Recipe(method))
            return self.errors(model, [name for name in self.test if actor(name) == left_out])

        actors = list(dict.fromkeys(map(actor, self.test)))
        return {method: summary([without(each, method) for each in actors]) for method in ("network", "svr")}

    def trackers(self) -> dict[str, Any]:
        """The network at other rates, and with noise. The truth stays the clip's own."""
        model, chance, rows = self.model(self.training, Recipe()), np.random.default_rng(0), {}
        for rate, noise in ((60, 0.0), (30, 0.0), (10, 0.0), (30, NOISE)):
            found = []
            for true in (self.tracks[name] for name in self.test):
                times = np.arange(0.0, true.seconds, 1 / rate)
                seen = Track(times, true.at(times) + chance.normal(0, noise, true.at(times).shape))
                frames = usable_frames(seen, HORIZON)
                truth = model.masses.centres(true.at(times[frames] + HORIZON))
                guesses = prediction.guesses(model, seen, frames, HORIZON)
                found.append({name: np.linalg.norm(each - truth, axis=-1) for name, each in guesses.items()})
            rows[f"{rate} Hz" + f", {noise:g} m noise" * bool(noise)] = summary(found)
        return rows

    def default(self) -> dict[str, Any]:
        """The model that has seen only synthesized motion."""
        model = default_model()
        walks = [name for name in self.tracks if self.rows[name]["kind"].startswith("walk")]
        clips = {"test split": self.test, "all captured walks": walks}
        return {label: summary([self.errors(model, names)]) for label, names in clips.items()}

    def table2(self) -> dict[str, Any]:
        """nu-SVR with set H, by what it was trained on and tested on."""
        sets = {
            category: tuple(name for name in self.training if self.rows[name]["kind"] in kinds)
            for category, kinds in CATEGORIES.items()
        }
        models = {n: self.model(names, Recipe("svr")) for n, names in (sets | {"all": self.training}).items()}
        models["all, network"] = self.model(self.training, Recipe())
        return {
            label: {
                motion: spread(self.errors(model, names)["model"][:, 0]) for motion, names in MOTIONS.items()
            }
            for label, model in models.items()
        }

    def table3(self) -> dict[str, Any]:
        """nu-SVR, by feature set and predicted centre."""
        recipes = {name: Recipe("svr", name) for name in "ABCDEFG"} | {
            "H": Recipe("svr"),
            "network": Recipe(),
        }
        errors = {n: self.errors(self.model(self.training, each), self.test) for n, each in recipes.items()}
        rows = {name: each["model"] for name, each in errors.items()} | {"taylor1": errors["H"]["taylor1"]}
        return {n: {g: spread(each[:, GROUPS.index(g)]) for g in TABLE_3_GROUPS} for n, each in rows.items()}

    def figure3(self) -> dict[str, Any]:
        tracks = [self.tracks[name] for name in self.test]
        network, svr = (
            prediction.curves(self.model(self.training, recipe), tracks)
            for recipe in (Recipe(), Recipe("svr", longest=2.0))
        )
        lines = {"network": network.pop("model"), "svr": svr["model"]} | network
        horizons = lines.pop("horizon")
        return {f"{h:g}": {name: line[n] for name, line in lines.items()} for n, h in enumerate(horizons)}


PARTS: dict[str, Callable[[Study], dict[str, Any]]] = {
    part.__name__: part
    for part in (
        Study.headline,
        Study.held_out,
        Study.trackers,
        Study.default,
        Study.table2,
        Study.table3,
        Study.figure3,
    )
}


def actor(clip: str) -> str:
    return clip.partition("_")[0]


def summary(errors: list[dict[str, Array]]) -> dict[str, float]:
    means = {name: float(np.concatenate([each[name][:, 0] for each in errors]).mean()) for name in errors[0]}
    return means | {"ratio": means["model"] / means["taylor1"]}


def spread(errors: Array) -> dict[str, float]:
    return {"mean": float(errors.mean()), "std": float(errors.std())}


def table(title: str, rows: dict[str, Any]) -> str:
    def cell(value: Any) -> str:
        return "{mean:.3f} ± {std:.3f}".format(**value) if isinstance(value, dict) else f"{value:.3f}"

    lines = [
        [title, *next(iter(rows.values()))],
        *([name, *map(cell, row.values())] for name, row in rows.items()),
    ]
    return "".join(f"{first:22}{''.join(f'{each:>15}' for each in rest)}\n" for first, *rest in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with the CMU clips and index.tsv")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--plot", type=Path, help="draw figure 3 in this file")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if not (options.folder / "index.tsv").is_file():
        parser.error(f"{options.folder} has no index.tsv")
    if options.plot and "figure3" not in options.only:
        parser.error("--plot needs the part figure3")
    study, results = Study(options.folder), {}
    for name in options.only:
        results[name] = PARTS[name](study)
        print(table(name, results[name]), file=sys.stderr if options.json else sys.stdout, flush=True)
    if options.plot:
        rows = results["figure3"]
        lines = {name: [row[name] for row in rows.values()] for name in next(iter(rows.values()))}
        plot_curves({"horizon": [float(horizon) for horizon in rows], **lines}, options.plot)
    if options.json:
        print(json.dumps(results, indent=2))
    if "headline" in results and results["headline"]["network"]["ratio"] > TARGET:
        sys.exit(f"The network's error is above {TARGET} of first-order Taylor's")


if __name__ == "__main__":
    main()
