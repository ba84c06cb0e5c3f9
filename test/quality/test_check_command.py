import json
import re

from typer.testing import CliRunner

from ahmss.cli.app import app
from ahmss_algorithms.plugins.gesture import Gesture
from ahmss_core.body.motion_limits import USUAL_LIMITS


def check(folder, script, *options):
    path = folder / "short.yaml"
    objects = "{cup: {type: cup, at: [3, 0]}}"
    path.write_text(f"{{format: 1, humans: {{ann: {{at: [0, 0], script: [{script}]}}}}, objects: {objects}}}")
    return CliRunner().invoke(app, ["check", str(path), *options])


def test_a_person_who_waits_passes(tmp_path):
    result = check(tmp_path, "wait seconds=0.5")
    assert result.exit_code == 0, result.output
    assert "sole_slide" in result.output and "FAIL" not in result.output


def test_a_failed_action_exits_1_with_its_reason(tmp_path):
    result = check(tmp_path, "drink cup", "--json")
    report = json.loads(result.output)
    assert (result.exit_code, report["passed"]) == (1, False)
    assert "is empty" in report["failures"][0]["reason"]
    assert list(report["figures"][0]) == [
        "name",
        "value",
        "limit",
        "unit",
        "passed",
        "human",
        "frame",
        "time",
        "detail",
        "measured",
    ]


def test_a_metric_that_exceeds_its_threshold_exits_1(tmp_path, monkeypatch):
    monkeypatch.setitem(USUAL_LIMITS.accelerations, "foot", 10.0)
    result = check(tmp_path, '"walk to=-6,0 speed=2"')
    assert result.exit_code == 1
    assert re.search(r"^FAIL  foot_acceleration +[\d.]+ >  10 ", result.output, re.MULTILINE)
    assert re.search(
        r"The check failed: 1 of \d+ metrics exceeds its threshold, and no action", result.output
    )


def test_a_metric_with_nothing_to_measure_is_not_counted(tmp_path):
    _, *lines, tally = check(tmp_path, "wait seconds=0.5").output.splitlines()
    unmeasured = [line.split()[1] for line in lines if line.endswith("n/a")]
    assert {"grip_distance", "seat_angle", "body_into_person"} < set(unmeasured)
    assert "body_into_object" not in unmeasured
    measured = len(lines) - len(unmeasured)
    assert tally.startswith(f"The check passed: {measured} of {measured} metrics are within their thresholds")


def test_a_skipped_action_is_listed_with_its_cause(tmp_path):
    script = "{do: drink cup, on_fail: skip}, wait seconds=0.1, {do: drink cup, on_fail: skip}"
    result = check(tmp_path, script)
    assert result.exit_code == 0
    assert "ann skipped drink cup: cup is empty. Fill it first (2 times)" in result.output
    assert result.output.endswith("and no action failed. 2 were skipped.\n")
    report = json.loads(check(tmp_path, script, "--json").output)
    assert (report["failures"], [each["code"] for each in report["skipped"]]) == ([], ["condition"] * 2)


def test_an_action_that_was_skipped_because_its_algorithm_broke_exits_1(tmp_path, monkeypatch):
    def broken(*arguments):
        raise ZeroDivisionError("a bug")

    monkeypatch.setattr(Gesture, "require", broken)
    result = check(tmp_path, "{do: look_at cup, on_fail: skip}")
    assert result.exit_code == 1
    assert "FAIL  ann skipped look_at cup, as an algorithm broke" in result.output
    assert "The check failed" in result.output and result.output.endswith("and 1 action failed.\n")
