"""This panel saves the scenario, and undoes and redoes changes."""

from collections.abc import Callable
from typing import Any

from ahmss_core.errors import InputError
from ahmss_viz.studio.sources.project import Project
from ahmss_viz.studio.sources.saving import ProjectSaver
from ahmss_viz.studio.ui_context import UIContext


def build(ui: UIContext, project: Project, saver: ProjectSaver) -> None:
    name: Any = ui.gui.add_text("File", saver.name or "scenario.yaml", hint=f"In {saver.folder}")

    def save() -> None:
        asked = name.value
        try:
            for forms in ui.forms:
                forms.apply_all()
            path = saver.save(project.draft, asked)
        except InputError as error:
            raise InputError(f"nothing was written: {error.problem}") from None
        if name.value == asked:
            name.value = saver.name
        ui.say(f"Saved {path}")

    def stepping(step: Callable[[], None], word: str) -> Callable[[], None]:
        def work() -> None:
            if ui.tasks.busy:
                ui.tasks.abandon()
                ui.say("Stopped. What was being worked out has changed nothing.")
                return
            time = ui.player.time if ui.player.source is project else 0.0
            step()
            ui.player.show(project)
            ui.player.pause_at(time)
            ui.say(word)

        return work

    undo, redo = stepping(project.step_back, "Undone."), stepping(project.step_forward, "Redone.")
    ui.buttons("Scenario", {"Save": lambda: ui.tasks.when_done(save), "Undo": undo, "Redo": redo})
    ui.page.on("undo", lambda _: undo())
    ui.page.on("redo", lambda _: redo())

    shown = ""

    def show_whether_saved() -> None:
        nonlocal shown
        saver.has_unapplied_text = ui.has_unapplied_text()
        if (title := "AHMSS studio" + ("" if saver.is_saved(project.draft) else " (not saved)")) != shown:
            shown = title
            ui.gui.set_panel_label(title)

    ui.watchers.append(show_whether_saved)
