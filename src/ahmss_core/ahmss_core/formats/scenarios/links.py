"""Makes the states of a scenario's objects follow other objects' states."""

from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from ahmss_core.errors import unknown_name
from ahmss_core.formats.models.scenario_file import ObjectEntry
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.scene.member_ref import MemberRef
from ahmss_core.scene.model import StateLink
from ahmss_core.scene.references import Reference
from ahmss_core.scene.world import World


def with_links(document: Document, entries: dict[str, ObjectEntry], world: World) -> World:
    """Return the world with the entries' links, sorted topologically and applied. Refuse a cycle."""
    things, links = world.scene.things, {each.state: each for each in world.scene.links}
    for id, entry in entries.items():
        for name, given in entry.links.items():
            owner, state = MemberRef.parse(given.source)
            problem = Reference((), owner, state or "?", "state").objection(things)
            if name not in things[id].states:
                problem = unknown_name("state", name, things[id].states)
            elif name in entry.state:
                problem = f"'{name}' follows {given.source}, so its `state` would have no effect"
            if problem:
                raise document.error(problem, "objects", id, "links", name)
            links[f"{id}.{name}"] = StateLink(f"{id}.{name}", given.source, given.to)
    if len(links) == len(world.scene.links):
        return world
    try:
        order = list(
            TopologicalSorter({state: [each.source] for state, each in links.items()}).static_order()
        )
    except CycleError as error:
        ring = error.args[1]
        problem = f"these follow each other: {', '.join(ring[1:])}"
        raise document.error(problem, "objects", MemberRef.parse(ring[0]).object, "links") from None
    scene = replace(world.scene, links=tuple(links[state] for state in order if state in links))
    return replace(world, scene=scene).linked()
