"""This module shows the form of whatever is chosen, with its buttons."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import groupby
from typing import Any, Generic

from ahmss_viz.studio.forms.model import Form, FormSet, Subject
from ahmss_viz.studio.ui_context import UIContext


class FormView(Generic[Subject]):
    """This view shows the form of the current subject, and hands what is typed to a FormSet."""

    def __init__(
        self,
        ui: UIContext,
        forms: FormSet[Subject],
        subject: Callable[[], Subject],
        buttons: Mapping[str, Callable[[Subject], object]],
    ) -> None:
        """The first of `buttons` applies the form, and Discard is put beside it."""
        self._ui, self._forms, self._choose, self._buttons = ui, forms, subject, buttons
        self._subject = subject()
        self._form: Form | None = None
        self._described: object = None
        self._inputs: dict[Any, Any] = {}
        self._shown: dict[Any, str] = {}
        """This holds each input's text when it was last set or read."""
        ui.forms.append(forms)
        ui.collectors.append(self._collect)
        ui.watchers.append(self._follow)
        ui.section(self._shape, self._build)

    def _collect(self) -> None:
        for key, handle in self._inputs.items():
            if self._form and (text := handle.value) != self._shown[key]:
                self._forms.type(self._subject, key, self._form.fields[key], text)
                self._shown[key] = text

    def _follow(self) -> None:
        """Bring the form and its inputs up to date with the subject and the scenario."""
        self._collect()
        before, self._subject = self._subject, self._choose()
        if (now := (self._ui.source.revision, self._subject)) != self._described:
            self._described, self._form = now, None
            try:
                self._form = self._forms.describe(self._subject)
            finally:
                kept = self._form.fields if self._form and self._subject == before else {}
                self._inputs = {key: each for key, each in self._inputs.items() if key in kept}
        texts = self._texts()
        for key, handle in self._inputs.items():
            if texts[key] != self._shown[key]:
                handle.value = self._shown[key] = texts[key]

    def _texts(self) -> dict[Any, str]:
        if not self._form:
            return {}
        stored = {key: field.text for key, field in self._form.fields.items()}
        return stored | self._forms.changes(self._subject, self._form)

    def _shape(self) -> object:
        """Return a value that changes whenever the inputs must be built again."""
        fields = self._form.fields if self._form else {}
        return (
            self._subject,
            bool(self._form),
            [(key, each._replace(text="")) for key, each in fields.items()],
        )

    def _build(self) -> None:
        if not self._form:
            return
        ui, subject, self._shown = self._ui, self._subject, self._texts()
        for group, fields in groupby(self._form.fields.items(), key=lambda each: each[1].group):
            with ui.about(subject), ui.gui.add_folder(group):
                for key, field in fields:
                    with ui.about(key):
                        self._inputs[key] = ui.input(field._replace(text=self._shown[key]))
        applying, *others = self._buttons.items()
        works = dict([applying, ("Discard", self._discard), *others])
        ui.buttons("", {label: partial(work, subject) for label, work in works.items()})

    def _discard(self, subject: Subject) -> None:
        self._forms.discard(subject)
        self._ui.say("Discarded what was typed.")
