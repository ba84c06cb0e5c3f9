"""Browsing, previewing and annotating the motion library."""

from functools import partial

from ahmss_core.errors import InputError
from ahmss_viz.studio.desk import Desk
from ahmss_viz.studio.field_text import read_numbers
from ahmss_viz.studio.films import Film
from ahmss_viz.studio.forms import Field

MOST_LISTED = 500


def build(desk: Desk) -> None:
    _Browser(desk)


class _Browser:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._library = desk, desk.tools.library
        self._names: list[str] | None = None
        self._chosen, self._changes = "", 0
        with desk.gui.add_folder("Library"):
            desk.note(str(self._library))
            query = desk.gui.add_text("Query", "", hint="Such as: happy wave. Empty lists every clip")
            desk.button("Search", lambda: self._search(query.value))
            desk.section(lambda: (self._names, self._chosen, self._changes), self._form)

    def _search(self, query: str) -> None:
        found = self._library.search(query) if query.strip() else self._library.entries()
        self._names = [each.name for each in found][:MOST_LISTED]
        self._chosen = next(iter(self._names), "")
        self._desk.say(f"Clips found: {len(found)}.")

    def _form(self) -> None:
        desk, gui, name = self._desk, self._desk.gui, self._chosen
        if not self._names:
            if self._names is not None:
                desk.note("No clips. Record one below, or bring one with `ahmss motions import FILE`.")
            return
        desk.watch(
            gui.add_dropdown("Clip", self._names, initial_value=name), partial(setattr, self, "_chosen")
        )
        entry = self._library.entry(name)
        desk.note(
            "\n".join([f"{entry.seconds:.1f} s, {entry.origin}", *map(str, self._library.annotations(name))])
        )
        plays = {
            "Preview": self._preview,
            "Back": desk.show_layout,
            "Perform": lambda: desk.act(f"play clip={name}"),
        }
        desk.buttons("Watch", plays)
        term = desk.kept_input("annotation", Field("Annotation", "", "Such as happy, or walking:with a limp"))
        span = desk.kept_input(("span of", name), Field("From, until (s)", "", "Empty means the whole clip"))

        def annotate(remove: bool) -> None:
            if not term.value.strip():
                raise InputError("type an annotation first, such as happy")
            times = read_numbers("From, until", span.value, 2, random=False)
            start, end = map(float, times) if times else (None, None)
            done = self._library.annotate(name, term.value.strip(), start=start, end=end, remove=remove)
            self._changes += 1
            desk.say(f"{'Removed' if remove else 'Added'}: {'; '.join(map(str, done))}")

        desk.buttons("Annotate", {"Add": partial(annotate, False), "Remove": partial(annotate, True)})

    def _preview(self) -> None:
        clip = self._desk.tools.clip(self._chosen)
        self._desk.player.show(Film(clip.rate, clip.frames, clip.actions))
        self._desk.say(f"This is the clip {self._chosen}. Back returns to the room.")
