"""This panel gives the selected object traits, and says what they found."""

from functools import partial
from typing import Any

from ahmss_core.errors import InputError
from ahmss_core.formats.objects import traits
from ahmss_core.formats.objects.findings import findings_in_words
from ahmss_core.scene.model import FLOOR
from ahmss_viz.studio.forms.entry_form import entry_form
from ahmss_viz.studio.forms.model import Form, FormSet
from ahmss_viz.studio.panels.form_view import FormView
from ahmss_viz.studio.sources.project import Project
from ahmss_viz.studio.sources.traits import set_trait, traits_of
from ahmss_viz.studio.ui_context import UIContext

COMMON = 5  # so many traits are in sight, and the rest are in a folder


def build(ui: UIContext, project: Project) -> None:
    _Traits(ui, project)


class _Traits:
    def __init__(self, ui: UIContext, project: Project) -> None:
        self._ui, self._project = ui, project
        self._boxes: dict[str, Any] = {}
        self._shown: object = None
        self._masses = FormSet[str](self._mass_form)
        with ui.gui.add_folder("Traits") as self._folder:
            for trait in traits.TRAITS[:COMMON]:
                self._add_box(trait)
            with ui.gui.add_folder("More traits", expand_by_default=False):
                for trait in traits.TRAITS[COMMON:]:
                    self._add_box(trait)
            FormView(ui, self._masses, lambda: ui.selected, {"Set the mass": self._set_mass})
        ui.watchers.append(self._follow)

    def _add_box(self, trait: str) -> None:
        about = traits.module_of(trait).__doc__ or ""
        self._boxes[trait] = self._ui.gui.add_checkbox(trait, False, hint=about.replace("`", ""))
        self._ui.watch(self._boxes[trait], partial(self._tick, trait))

    def _follow(self) -> None:
        id, project = self._ui.selected, self._project
        if (now := (id, project.draft)) != self._shown:
            self._shown, self._folder.visible = now, id != FLOOR and id in project.layout.things
            type_ = project.type_of(id)
            for trait, box in self._boxes.items():
                # A type's own trait stays, since the rest of its file may build on that.
                box.value, box.disabled = (
                    trait in traits_of(type_),
                    trait in traits_of(type_ and type_.shared),
                )

    def _mass_form(self, id: str) -> Form | None:
        form = entry_form(self._project, [], id) if id in self._project.layout.things else None
        if not form:
            return None
        field = form.fields["mass"]._replace(group=None, hint="Kilograms. Left empty, it is estimated")
        return Form(f"the mass of {id}, under Type", {"mass": field}, form.apply)

    def _set_mass(self, id: str) -> None:
        self._ui.say(f"Changed the mass of {id}." if self._masses.apply(id) else "Nothing was changed.")

    def _tick(self, trait: str, wanted: bool) -> None:
        ui, project, id = self._ui, self._project, self._ui.selected
        self._shown = None  # so that the tick goes again if this fails
        if (
            id == FLOOR
            or id not in project.layout.things
            or wanted == (trait in traits_of(project.type_of(id)))
        ):
            return
        ui.say(f"Looking at the shapes of {id}.")
        self._masses.apply(id)
        actions, findings = self._knowledge(id)
        try:
            set_trait(project, id, trait, wanted=wanted)
        except InputError as error:
            outcome = "cannot be given" if wanted else "cannot lose"
            raise InputError(f"{id} {outcome} the trait {trait}: {error.problem}") from None
        ui.show_layout()
        now_actions, now_findings = self._knowledge(id)
        words = [f"{id} {'now has' if wanted else 'no longer has'} the trait {trait}."]
        if found := [each for each in now_findings if each not in findings]:
            words.append(f"Found {'; '.join(found[:2])}{', and more' * (len(found) > 2)}.")
        if offered := [each for each in now_actions if each not in actions]:
            words.append(f"Under Act it offers {', '.join(offered)}.")
        ui.say(" ".join(words))

    def _knowledge(self, id: str) -> tuple[list[str], list[str]]:
        """Return an object's actions, and what its traits have found."""
        world, type_ = self._project.layout, self._project.type_of(id)
        found = type_.for_parameters_of(self._project.entry(id)).found if type_ else {}
        return list(world.scene.things[id].actions), list(findings_in_words(world, id, found))
