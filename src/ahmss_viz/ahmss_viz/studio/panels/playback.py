"""This panel shows the timeline, with controls to play, pause, scrub, zoom and set the speed."""

from math import inf
from time import monotonic
from typing import Any

import viser

from ahmss_viz.studio.timeline import Zoom, playhead_style, timeline
from ahmss_viz.studio.ui_context import UIContext, paragraph

SPEEDS = {f"{each:g}\N{MULTIPLICATION SIGN}": each for each in (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)}
REDRAW_SECONDS = 0.1
SETTLED_SECONDS = 0.3  # after its last move, the slider counts as let go


def build(ui: UIContext) -> None:
    gui, player, zoom = ui.gui, ui.player, Zoom()
    panel = gui.add_panel()
    with panel.add_tab("Timeline"):
        playhead, bars = gui.add_html(""), gui.add_html("")
        ui.page.on("seek", player.pause_at)
        slider = _TimeSlider(ui)
        ui.buttons(
            "Playback",
            {
                "Start": lambda: player.play_from(player.source.span[0]),
                "Play / pause": player.toggle,
                "Now" if ui.source.live else "End": lambda: player.play_from(
                    player.source.end_from(player.time)
                ),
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
            waiting = paragraph(f"Working out the run, which has got to {end:.0f} s.") * (
                player.time > end + 1
            )
            playhead.content = waiting + playhead_style(player.time, shown)
            slider.show(min(player.time, end), start, end)

    ui.watchers.append(redraw)


class _TimeSlider:
    """This slider follows the playhead, and moves it.

    During play, times that are on their way to the page land after the user's own, and would undo it there.
    So the time is sent again once they have let go.
    """

    def __init__(self, ui: UIContext) -> None:
        self._ui, self._send_again_at = ui, inf
        self._handle: Any = ui.gui.add_slider("Time (s)", 0.0, 1.0, 0.01, 0.0, marks=())
        ui.page.on_input(self._handle, self._moved)
        ui.page.on("typing a time", lambda _: ui.player.pause_at(ui.player.time))

    def show(self, time: float, start: float, end: float) -> None:
        self._handle.min, self._handle.max = round(start, 2), round(max(end, start + 0.01), 2)
        self._handle.value = round(time, 2)
        if monotonic() >= self._send_again_at:
            self._send_again_at = inf
            self._ui.page.send_again(self._handle)

    def _moved(self, time: float) -> None:
        if self._ui.player.playing or self._send_again_at < inf:
            self._send_again_at = monotonic() + SETTLED_SECONDS
        self._ui.player.pause_at(time)
