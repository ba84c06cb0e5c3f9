"""This module draws action records as bars in HTML. All that a user wrote is escaped."""

from collections.abc import Sequence
from html import escape

from ahmss_core.runs.recording import ActionRecord
from ahmss_viz.captions import title

COLORS = {"done": "#2f6fbe", "running": "#2f6fbe", "failed": "#c92a2a", "cancelled": "#868e96"}
ROW = 19  # pixels
SHORTEST = 0.8  # per cent, so that an action that failed at once can be seen
MOST_FAILURES = 3
BAR = (
    "position:absolute;box-sizing:border-box;overflow:hidden;white-space:nowrap;padding:0 4px;"
    f"color:white;border:1px solid white;border-radius:4px;height:{ROW}px"
)
NAME = "position:absolute;left:-108px;width:100px;overflow:hidden;text-overflow:ellipsis"
PLAYHEAD = "position:absolute;top:0;bottom:0;width:2px;background:#f08c00"


def timeline(records: Sequence[ActionRecord], span: tuple[float, float], playhead: float) -> str:
    """Return the HTML of a lane for each person over a span of seconds, and of the last failures."""
    shown = [r for r in records if r.status in COLORS and r.start <= span[1] and _end(r, span) >= span[0]]
    html = "".join(
        f'<b style="{NAME}">{escape(human)}</b>{_lane([each for each in shown if each.human == human], span)}'
        for human in dict.fromkeys(each.human for each in shown)
    )
    html += (
        f'<div style="{PLAYHEAD};left:{_percent(playhead, span):.1f}%"></div>' if html else "No actions yet."
    )
    html = f'<div style="position:relative;margin:0 54px 4px 108px">{html}</div>'  # in line with the slider
    for each in [each for each in shown if each.status == "failed"][-MOST_FAILURES:]:
        cause = escape(f"{each.human} could not {title(each)}: {each.reason}")
        html += f'<div style="color:{COLORS["failed"]}">{cause}</div>'
    style = "font-size:11px;line-height:17px;margin:0 10px 4px"
    return f'<div role="figure" aria-label="Timeline" style="{style}">{html}</div>'


def _lane(records: Sequence[ActionRecord], span: tuple[float, float]) -> str:
    """Return the HTML of one person's bars, with those that overlap in rows of their own."""
    bars, free_from = "", list[float]()
    for record in records:
        left, right = min(_percent(record.start, span), 100 - SHORTEST), _percent(_end(record, span), span)
        row = next((n for n, free in enumerate(free_from) if free <= left + 1e-6), len(free_from))
        free_from[row : row + 1] = [right]
        hint = f"{record.command}\n{record.start:.1f} to {_end(record, span):.1f} s, {record.status}"
        place = f"left:{left:.2f}%;width:{max(right - left, SHORTEST):.2f}%;top:{row * ROW}px"
        style = f"{BAR};{place};background:{COLORS[record.status]}"
        bars += f'<div title="{escape(hint)}" style="{style}">{escape(title(record))}</div>'
    return f'<div style="position:relative;height:{len(free_from) * ROW}px">{bars}</div>'


def _percent(time: float, span: tuple[float, float]) -> float:
    return min(max(100 * (time - span[0]) / max(span[1] - span[0], 1e-9), 0.0), 100.0)


def _end(record: ActionRecord, span: tuple[float, float]) -> float:
    return span[1] if record.status == "running" else record.end
