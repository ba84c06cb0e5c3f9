"""The benchmark's means of measuring. What it measures is not judged here."""

from graph_ticks import measure


def test_it_counts_the_ticks_of_a_script(bed, tmp_path):
    scenario = tmp_path / "wait.yaml"
    scenario.write_text("format: 1\nhumans: {ann: {at: [0, 0], script: [wait seconds=2]}}")
    figures = measure(bed, str(scenario), rate=5)
    assert figures["ticks"] >= 10
    assert figures["missed_ticks"] >= 0 < figures["mean_tick_ms"] <= figures["longest_tick_ms"]
