"""This module gives one object of a scenario a trait, or takes one off."""

from ahmss_core.formats.models.object_file import traits_by_name
from ahmss_core.formats.objects.object_type import ObjectType
from ahmss_viz.studio.sources.project import Project


def traits_of(type_: ObjectType | None) -> list[str]:
    return list(type_.written.data.get("traits") or ()) if type_ else []


def set_trait(project: Project, id: str, trait: str, *, wanted: bool) -> None:
    """Write a trait into an object's entry, or take it out. The others keep their options."""
    own = traits_by_name(project.written(id, "traits") or [])
    own = {name: options for name, options in own.items() if name != trait} | ({trait: {}} if wanted else {})
    is_plain = all(options == {} for options in own.values())
    draft = project.draft.with_value(("objects", id, "traits"), (list(own) if is_plain else own) or None)
    if not draft.get("objects", id):  # a model of the world needs no entry
        draft = draft.with_value(("objects", id), None)
    project.edit(draft)
