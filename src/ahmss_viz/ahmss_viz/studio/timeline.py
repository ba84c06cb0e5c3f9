"""This module draws action records as bars in HTML. All that a user wrote is escaped.

A click on an element with `data-time` moves the playhead there, by way of `page/timeline.js`.
"""

from collections.abc import Sequence
from html import escape
from math import ceil, floor

from ahmss_core.runs.recording import ActionRecord
from ahmss_viz.captions import title
from ahmss_viz.studio.wording import without_flags

Span = tuple[float, float]

COLORS = {
    "done": "#2f6fbe",
    "running": "#2f6fbe",
    "failed": "#c92a2a",
    "cancelled": "#868e96",
    "skipped": "#b35c00",
}
HATCHED = "background-image:repeating-linear-gradient(135deg,#fff3 0 4px,#0000 4px 8px)"
ROW = 19  # pixels
SHORTEST = 1.6  # per cent, so that an action that failed or was skipped at once can be seen and clicked
LETTER = 1.2  # per cent
MOST_PROBLEMS, MOST_TICKS = 3, 8
TICK_SECONDS = 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600
WHOLE_UP_TO, USUAL_LENGTH, SHORTEST_LENGTH = 45.0, 30.0, 2.0  # seconds of a run that are shown at once
BAR = (
    "position:absolute;box-sizing:border-box;overflow:hidden;white-space:nowrap;text-indent:4px;"
    f"cursor:pointer;color:white;border:1px solid white;border-radius:4px;height:{ROW}px"
)
NAME = "position:absolute;left:-108px;width:100px;overflow:hidden;text-overflow:ellipsis"
TICK = "position:absolute;padding-left:3px;border-left:1px solid #ced4da;white-space:nowrap;color:#5c636a"
PLAYHEAD = "position:absolute;top:0;bottom:0;width:2px;background:#f08c00;pointer-events:none"


class Zoom:
    """This chooses the stretch of a run that the timeline shows, by pages that follow the playhead."""

    def __init__(self) -> None:
        self._length: float | None = None
        self._shown: Span = 0.0, 0.0

    def scale(self, factor: float, playhead: float) -> None:
        """Show a stretch that is `factor` times as long, round the playhead."""
        self._length = max((self._shown[1] - self._shown[0]) * factor, SHORTEST_LENGTH)
        self._shown = playhead - self._length / 2, playhead + self._length / 2

    def shown(self, span: Span, playhead: float) -> Span:
        whole, start = span[1] - span[0], self._shown[0]
        length = min(self._length or (whole if whole <= WHOLE_UP_TO else USUAL_LENGTH), whole)
        if not start <= playhead <= start + length:
            start = playhead - length / 10
        start = max(min(start, span[1] - length), span[0])
        self._shown = start, start + length
        return self._shown


def timeline(records: Sequence[ActionRecord], span: Span) -> str:
    """Return the HTML of what went wrong, and of a lane for each person over a span of seconds."""
    shown = [each for each in records if each.start <= span[1] + 1e-6 and _end(each, span) >= span[0]]
    lanes = "".join(
        f'<b style="{NAME}">{escape(human)}</b>{_lane([each for each in shown if each.human == human], span)}'
        for human in dict.fromkeys(each.human for each in records)
    )
    lanes += f'{_axis(span)}<div class="playhead" style="{PLAYHEAD}"></div>' if lanes else "No actions yet."
    lanes = f'<div style="position:relative;margin:0 54px 0 108px">{lanes}</div>'  # in line with the slider
    html = (
        f'{_problems(records, shown)}<div style="max-height:{10 * ROW}px;overflow:hidden auto">{lanes}</div>'
    )
    style = "font-size:11px;line-height:17px;margin:0 10px 4px"
    return f'<div role="figure" aria-label="Timeline" style="{style}">{html}</div>'


def playhead_style(time: float, span: Span) -> str:
    """Return HTML that places the playhead. It is kept apart, so that a bar's hint outlasts its moves."""
    return f"<style>.playhead {{left: {_percent(time, span):.1f}%}}</style>"


def _problems(records: Sequence[ActionRecord], shown: Sequence[ActionRecord]) -> str:
    """Return a line for the last failures of the whole run, and for skipped commands that are in sight."""
    problems = [each for each in shown if each.status == "skipped" and each.code]
    problems += [each for each in records if each.status == "failed"]
    html = ""
    for each in list({(each.human, each.command_id): each for each in problems}.values())[-MOST_PROBLEMS:]:
        style = f"cursor:pointer;color:{COLORS[each.status]}"
        if each.status == "failed":
            later = (r for r in records if (r.human, r.end, r.status) == (each.human, each.end, "skipped"))
            skipped = ", ".join(map(title, later))
            text = f"{each.human} could not {each.command}: {without_flags(each.reason)}"
            text = f"{text.removesuffix('.')}. Skipped after that: {skipped}" if skipped else text
        else:
            text = f"{each.human} skipped {each.command}: {without_flags(each.reason)}"
            style += ";white-space:nowrap;overflow:hidden;text-overflow:ellipsis"
        html += f'<div data-time="{each.start:.6f}" style="{style}">{escape(text)}</div>'
    return html


def _lane(records: Sequence[ActionRecord], span: Span) -> str:
    """Return the HTML of one person's bars, with those that overlap in rows of their own."""
    bars, free_from, skipped_to = "", list[float](), 0.0
    for record in sorted(records, key=lambda each: each.start):
        end = _end(record, span)
        left, right = _percent(record.start, span), _percent(end, span)
        if record.status == "skipped" and not record.code:  # these took no time, so they follow the failure
            left = min(max(left, skipped_to), 100 - SHORTEST)
            right = skipped_to = min(left + LETTER * len(title(record)) + SHORTEST, 100)
        elif record.status in ("failed", "skipped"):
            left = min(left, 100 - SHORTEST)
            right = skipped_to = max(right, left + SHORTEST)
        # Beyond three rows, as when a failure skips a long script, bars lie on top of each other.
        row = next((n for n, free in enumerate(free_from) if free <= left + 1e-6), min(len(free_from), 2))
        free_from[row : row + 1] = [right]
        reason = without_flags(record.reason)
        hint = f"{record.command}\n{record.start:.1f} to {end:.1f} s, {record.status}\n{reason}".strip()
        place = f"left:{left:.2f}%;width:{right - left:.2f}%;min-width:4px;top:{row * ROW}px"
        style = f"{BAR};{place};background:{COLORS[record.status]};" + HATCHED * (record.status == "skipped")
        data = f'data-time="{record.start:.6f}" title="{escape(hint)}"'
        bars += f'<div {data} style="{style}">{escape(title(record))}</div>'
    return f'<div style="position:relative;height:{max(len(free_from), 1) * ROW}px">{bars}</div>'


def _axis(span: Span) -> str:
    step = next((each for each in TICK_SECONDS if span[1] - span[0] <= each * MOST_TICKS), TICK_SECONDS[-1])
    times = (step * number for number in range(ceil(span[0] / step), floor(span[1] / step) + 1))
    ticks = "".join(
        f'<div style="{TICK};left:{_percent(each, span):.2f}%">{each:g} s</div>' for each in times
    )
    return f'<div style="position:relative;height:{ROW}px">{ticks}</div>'


def _percent(time: float, span: Span) -> float:
    return min(max(100 * (time - span[0]) / max(span[1] - span[0], 1e-9), 0.0), 100.0)


def _end(record: ActionRecord, span: Span) -> float:
    return span[1] if record.status == "running" else record.end
