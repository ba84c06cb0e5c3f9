"""Adding objects and people, by clicking where they go."""

from ahmss_core.errors import InputError
from ahmss_core.files.object_database import ObjectType
from ahmss_core.scene import FLOOR
from ahmss_viz.studio.desk import Desk
from ahmss_viz.studio.forms import Field
from ahmss_viz.studio.picking import Hit
from ahmss_viz.studio.placing import new_entry, point_keys

PERSON = "a person"


def build(desk: Desk) -> None:
    desk.section(lambda: desk.source.types.names, lambda: _form(desk))


def _form(desk: Desk) -> None:
    types = {name: desk.source.types.named(name) for name in sorted(desk.source.types.names) if name != FLOOR}
    with desk.gui.add_folder("Add"):
        kinds = PERSON, *(name for name in types if not types[name].file_keys)
        kind = desk.kept_input("kind to add", Field("What", PERSON, choices=kinds))
        name = desk.kept_input("name to add", Field("Name", "", "Left empty, it is named after what it is"))
        desk.button("Place it", lambda: begin(types.get(kind.value)))

    def begin(type_: ObjectType | None) -> None:
        layout = desk.source.layout
        id = name.value.strip() or layout.scene.free_id(type_.name if type_ else "person")
        if id in (*layout.things, *layout.people):
            raise InputError(f"'{id}' is there already. Choose another name")
        desk.show_layout()
        ask(id, type_, [])

    def ask(id: str, type_: ObjectType | None, hits: list[Hit]) -> None:
        keys = point_keys(type_) if type_ else []
        if len(hits) < max(len(keys), 1):
            desk.say(f"Click where {id} goes{f' {keys[len(hits)]}' if keys else ''}.", "#b35c00")
            desk.awaiting_click = lambda hit: ask(id, type_, [*hits, hit])
            return
        desk.source.add(id, new_entry(desk.source.layout, type_, hits))
        desk.selected = id
        if name.value.strip() == id:
            name.value = ""
        desk.say(f"Added {id}.")
