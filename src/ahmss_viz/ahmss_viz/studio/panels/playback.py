"""This panel shows the timeline, with controls to play, pause, scrub, zoom and set the speed."""

from time import monotonic
from typing import Any

import viser

from ahmss_viz.studio.timeline import Zoom, playhead_style, timeline
from ahmss_viz.studio.ui_context import UIContext, paragraph

SPEEDS = {f"{each:g}\N{MULTIPLICATION SIGN}": each for each in (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)}
REDRAW_SECONDS = 0.1


def build(ui: UIContext) -> None:
    gui, player, zoom = ui.gui, ui.player, Zoom()
    panel = gui.add_panel()
    with panel.add_tab("Timeline"):
        playhead, bars = gui.add_html(""), gui.add_html("")
        ui.page.on("seek", player.pause_at)
        slider: Any = gui.add_slider("Time (s)", 0.0, 1.0, 0.01, 0.0, marks=())
        ui.watch(slider, player.pause_at)
        ui.page.on("typing a time", lambda _: player.pause_at(player.time))
        ui.buttons(
            "Playback",
            {
                "Start": lambda: player.play_from(player.source.span[0]),
                "Play / pause": player.toggle,
                "Now" if ui.source.live else "End": lambda: player.play_from(player.source.span[1]),
                "Zoom in": lambda: zoom.scale(0.5, player.time),
                "Zoom out": lambda: zoom.scale(2.0, player.time),
            },
        )
        ui.watch(
            gui.add_dropdown("Speed", list(SPEEDS), initial_value="1\N{MULTIPLICATION SIGN}"),
            lambda label: setattr(player, "speed", SPEEDS[label]),
        )
    panel.float(x=12, y=-12, width=640)
    toggle = gui.add_command("Play or pause", hotkey="space", icon=viser.Icon.PLAYER_PLAY)
    toggle.on_trigger(ui.queued(lambda _: player.toggle()))
    due = 0.0

    def redraw() -> None:
        nonlocal due
        if monotonic() >= due:
            due, (start, end) = monotonic() + REDRAW_SECONDS, player.source.span
            shown = zoom.shown((start, end), min(player.time, end))
            bars.content = timeline(player.source.records, shown)
            waiting = paragraph(f"Working out the run: {end:.0f} of {player.time:.0f} s") * (
                player.time > end + 1
            )
            playhead.content = waiting + playhead_style(player.time, shown)
            slider.min, slider.max = round(start, 2), round(max(end, start + 0.01), 2)
            if slider.value != (time := round(min(player.time, end), 2)):
                slider.value = time

    ui.watchers.append(redraw)
