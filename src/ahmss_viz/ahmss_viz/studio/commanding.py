"""This module gives a command to whoever acts, and tells the user what comes of it."""

from time import monotonic

from ahmss_core.errors import AhmssError, InputError
from ahmss_viz.captions import title
from ahmss_viz.studio.sources.live import LiveSource
from ahmss_viz.studio.sources.project import Project
from ahmss_viz.studio.sources.run import DraftRun
from ahmss_viz.studio.sources.trials import spoilt
from ahmss_viz.studio.tasks import Task
from ahmss_viz.studio.ui_context import ORANGE, UIContext
from ahmss_viz.studio.wording import without_flags

PROGRESS_SECONDS = 1.0  # of wall time between two messages
CHECKED_IF_ENDLESS = 20.0  # scene seconds from a command's start. What fails later there is mostly chance


def give_command(ui: UIContext, command: str, *, mix: bool = False) -> None:
    """Have whoever acts do a command: at the playhead in a project, and now on a running engine."""
    if not ui.person:
        raise InputError("nobody is here yet. Add a person under Edit")
    ui.say(f"Working out: {command}")
    if isinstance(ui.source, Project):
        ui.tasks.add(_in_project(ui, ui.source, ui.person, command, mix=mix))
    elif isinstance(ui.source, LiveSource):
        start = ui.source.act(ui.person, command, mix=mix)
        ui.player.show(ui.source)
        ui.player.play_from(start)
        ui.say(f"{ui.person}: {'… while ' * mix}{command}")


def _in_project(ui: UIContext, project: Project, human: str, command: str, *, mix: bool) -> Task:
    if ui.player.source is not project:
        ui.show_layout()
    player, playhead, due = ui.player, ui.player.playhead, monotonic() + PROGRESS_SECONDS
    before, follows = project.run, project.is_playing_last_command(human, playhead)
    if not follows:
        player.pause_at(playhead.time)
    try:
        for reached in project.work_out(human, command, playhead, mix=mix):
            if monotonic() >= due:
                due = monotonic() + PROGRESS_SECONDS
                ui.say(f"Working out: {command}. The run has got to {reached:.0f} s. Undo stops this.")
            yield
    except AhmssError:
        player.playing |= playhead.playing and not follows
        raise
    run = project.run
    start = min(each.start for each in run.last_command(human))
    resumed = min(start, player.time if follows else playhead.time)
    player.show(project)
    player.play_from(resumed)
    is_mixed = mix and _is_mixed(run, human)
    told = f"{human}: {'… while ' * is_mixed}{command}"
    told += "\nIt could not be mixed in, so it is done by itself." * (mix and not is_mixed)
    told += _remarks(before, run, human, resumed, mix=is_mixed)
    ui.tasks.follow_up = _check_what_follows(ui, project, before, told, start)
    next(ui.tasks.follow_up, None)


def _is_mixed(run: DraftRun, human: str) -> bool:
    """Tell whether the action that a person was last given began before another of theirs had ended."""
    new = run.last_command(human)[-1]
    others = (each for each in run.records_of(human) if each is not new)
    return any(
        (each.command_id == new.command_id and each.status != "cancelled")
        or (each.start <= new.start and (each.status == "running" or new.start < each.end - 1e-6))
        for each in others
    )


def _remarks(before: DraftRun, run: DraftRun, human: str, time: float, *, mix: bool) -> str:
    """Return sentences on how a new command fits into the run, where that is not plain."""
    line = run.last_command(human)
    start, remarks = min(each.start for each in line), []
    others = [each for each in run.records_of(human) if each.command_id != line[0].command_id]
    # These had to end first. An action that the command has joined is still going at its start.
    ended = [each for each in others if each.status != "running" and time - 0.02 < each.end < start + 1e-6]
    if ended and ended[-1].status == "cancelled":
        remarks.append(f"It interrupts {title(ended[-1])}, which is taken up again afterwards.")
    elif ended and ended[-1].end > time + 0.02:
        remarks.append(f"It begins at {start:.1f} s, after {title(ended[-1])}.")
    elif not mix and (later := [each for each in before.records_of(human) if each.start >= time]):
        remarks.append(f"It comes before {title(later[0])}, since that is where the playhead was.")
    if run.scenario.duration != before.scenario.duration:
        part = "its start" if any(each.status == "running" for each in line) else "it"
        remarks.append(
            f"The scenario's duration is now {run.scenario.duration:g} s, to make time for {part}."
        )
    return "".join(f"\n{each}" for each in remarks)


def _check_what_follows(ui: UIContext, project: Project, before: DraftRun, told: str, start: float) -> Task:
    """Say that a command is kept, and watch the rest of the run being made for an action that it spoils."""
    run, checking = project.run, f"{told}\nChecking the rest of the run…"
    until = start + CHECKED_IF_ENDLESS if run.is_endless else float("inf")
    ui.say(checking if any(each.status == "running" for each in run.engine.records) else told)
    while project.run is run:
        is_checked = run.time >= until or not run.busy
        for each in spoilt(before, run)[:1]:
            reason = without_flags(each.reason).removesuffix(".")
            cause = f"{each.human} cannot {each.command} at {each.end:.1f} s: {reason}"
            ui.say(f"{told}\nBut now {cause}.\nUndo takes the command back.", ORANGE)
            return
        if is_checked:
            break
        if project.is_far_enough(ui.player.time) and ui.said == checking:
            ui.say(told)
        yield
    if ui.said == checking:
        ui.say(told)
