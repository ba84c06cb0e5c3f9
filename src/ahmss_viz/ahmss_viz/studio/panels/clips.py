"""This panel browses, previews and annotates the motion library."""

from functools import partial

from ahmss_core.errors import InputError
from ahmss_viz.studio.commanding import give_command
from ahmss_viz.studio.forms.field_text import read_numbers
from ahmss_viz.studio.forms.model import Field
from ahmss_viz.studio.sources.base import PlaybackSource
from ahmss_viz.studio.ui_context import UIContext

MOST_LISTED = 500


def build(ui: UIContext) -> None:
    _Browser(ui)


class _Browser:
    def __init__(self, ui: UIContext) -> None:
        self._ui, self._library = ui, ui.tools.library
        self._names: list[str] | None = None
        self._chosen, self._changes = "", 0
        with ui.gui.add_folder("Library"):
            ui.note(str(self._library))
            query = ui.gui.add_text(
                "Query", "", hint="A clip's name, or words such as: happy wave. Empty lists every clip"
            )
            ui.button("Search", lambda: self._search(query.value))
            ui.section(lambda: (self._names, self._chosen, self._changes), self._form)

    def _search(self, query: str) -> None:
        self._names = None
        try:
            found = self._library.search(query) if query.strip() else self._library.entries()
        except InputError as error:
            raise InputError(f"no clip matches: {error.problem}") from None
        self._names = [each.name for each in found][:MOST_LISTED]
        self._chosen = next(iter(self._names), "")
        if found:
            self._ui.say(f"Clips found: {len(found)}.")
        elif query.strip():
            self._ui.say(f"No clip matches '{query.strip()}'. An empty query lists every clip.")
        else:
            self._ui.say("The library has no clips yet. Record one under Make a clip by hand.")

    def _form(self) -> None:
        ui, gui, name = self._ui, self._ui.gui, self._chosen
        if not self._names:
            return
        ui.watch(gui.add_dropdown("Clip", self._names, initial_value=name), partial(setattr, self, "_chosen"))
        entry = self._library.entry(name)
        ui.note(
            "\n".join([f"{entry.seconds:.1f} s, {entry.origin}", *map(str, self._library.annotations(name))])
        )
        plays = {
            "Preview": self._preview,
            "Back": ui.show_layout,
            "Perform": lambda: give_command(ui, f"play clip={name}"),
        }
        ui.buttons("Watch", plays)
        term = ui.kept_input("annotation", Field("Annotation", "", "Such as happy, or walking:with a limp"))
        span = ui.kept_input(("span of", name), Field("From, until (s)", "", "Empty means the whole clip"))

        def annotate(remove: bool) -> None:
            if not term.value.strip():
                raise InputError("Type an annotation first, such as happy")
            times = read_numbers("From, until", span.value, 2, random=False)
            start, end = map(float, times) if times else (None, None)
            done = self._library.annotate(name, term.value.strip(), start=start, end=end, remove=remove)
            self._changes += 1
            ui.say(f"{'Removed' if remove else 'Added'}: {'; '.join(map(str, done))}")

        ui.buttons("Annotate", {"Add": partial(annotate, False), "Remove": partial(annotate, True)})

    def _preview(self) -> None:
        clip = self._ui.tools.clip(self._chosen)
        self._ui.player.show(PlaybackSource(clip.rate, clip.frames, clip.actions))
        self._ui.say(f"This is the clip {self._chosen}. Back returns to the room.")
