import json

from typer.testing import CliRunner

from ahmss.cli import app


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
    ]


def test_a_broken_limit_exits_1(tmp_path):
    path = tmp_path / "crowded.yaml"
    path.write_text("{format: 1, humans: {ann: {at: [0, 0]}, bob: {at: [0.1, 0]}}}")
    result = CliRunner().invoke(app, ["check", str(path)])
    assert result.exit_code == 1
    assert "FAIL  body_into_person" in result.output
