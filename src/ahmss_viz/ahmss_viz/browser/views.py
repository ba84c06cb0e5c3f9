"""This module mirrors a world in a viser scene, and sends only what has changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from math import inf
from typing import Any

import numpy as np
import shapely
import viser

from ahmss_core.math.arrays import Array
from ahmss_core.scene.model import FLOOR_COLOR, Human, Scene, Thing
from ahmss_core.scene.world import World
from ahmss_core.spatial import Quat
from ahmss_export.mannequin import mannequin_of, rig
from ahmss_export.mesh import renumbered
from ahmss_export.scenery import ground_depth, is_scenery
from ahmss_viz.browser.pieces import GLASS, GLASS_COLOR, Piece, is_above, pieces_in
from ahmss_viz.rendering.camera import Camera
from ahmss_viz.rendering.scene_mesh import placement
from ahmss_viz.rendering.storeys import ONE_STOREY, Storeys

FIELD_OF_VIEW = 40.0
BARE_FLOOR = (-2.0, -2.0), (2.0, 2.0)
GRAIN = 2.0**-13  # of positions and quaternions. A power of two leaves zero bits, which compress well
OUTLINE_COLOR, OUTLINE_THICKNESS = (120, 128, 140), 0.02  # of a floor that is cut away
SOLID_WALL = 226, 222, 214
LABEL_BONE, LABEL_RISE = rig.BONES.index("head"), 0.28  # a label is so many metres above this bone


def rgb(color: Sequence[float]) -> tuple[int, int, int]:
    red, green, blue = (round(255 * each) for each in color[:3])
    return red, green, blue


def overview(worlds: Iterable[World]) -> Camera:
    """Return a camera that sees the first world's objects, and the people of all the worlds."""
    rest = iter(worlds)
    first = next(rest)
    places = (person.posture[:2] for world in chain([first], rest) for person in world.people.values())
    walked = np.fromiter(places, (float, 2))
    spots = [walked.min(axis=0), walked.max(axis=0)] if len(walked) else []
    for thing in first.scene.things.values():
        for piece in pieces_in(first, thing):
            matrix, origin = placement(first, thing, piece.part)
            corners = (piece.vertices @ matrix.T + origin)[:, :2]
            spots += [corners.min(axis=0), corners.max(axis=0)]
    points = np.array(spots or BARE_FLOOR)
    low, high = points.min(axis=0), points.max(axis=0)
    (x, y), size = ((low + high) / 2).tolist(), float(np.linalg.norm(high - low))
    top = Storeys.of(first).heights[-1]
    return Camera((x, y, 0.1 + top / 2), -65.0, 32.0, max(1.5 + 1.25 * size + top, 6.5), FIELD_OF_VIEW)


def part_placement(world: World, thing: Thing, part: str) -> tuple[Array, Quat, Array]:
    """Return a part's position, rotation and scale in the world.

    It is hidden while any of its scale is zero.
    """
    matrix, origin = placement(world, thing, part)
    return origin, world.pose(thing.id, part).rotation, np.linalg.norm(matrix, axis=0).round(3)


class WorldView:
    """This view shows a world's floor, objects and people in a viser scene."""

    def __init__(self, server: viser.ViserServer, camera: Camera) -> None:
        self._scene = scene = server.scene
        # Ids are not used as names, since viser reads a / in them.
        self._numbers = count()
        self._shown: Scene | None = None
        self._things: dict[object, ThingView] = {}
        self._ever_shown: dict[object, PersonView] = {}
        self.people: list[PersonView] = []
        self.storeys = ONE_STOREY
        self._outlines: dict[float, Any] = {}
        start = server.initial_camera
        start.position, start.look_at, start.fov = camera.eye, camera.target, np.radians(camera.field_of_view)
        scene.configure_environment_map("city", environment_intensity=0.6)
        self._ground = scene.add_grid(
            "/floor",
            infinite_grid=True,
            plane_color=rgb(FLOOR_COLOR),
            plane_opacity=0.55,
            cell_color=(196, 190, 180),
            section_color=(178, 172, 162),
            shadow_opacity=0.25,
            fade_distance=50.0,
        )

    @property
    def things(self) -> list["ThingView"]:
        return list(self._things.values())

    def show(self, world: World, captions: dict[str, str], up_to: float = inf) -> None:
        """Show a world, `up_to` the storey at some height."""
        storeys = Storeys.of(world)
        if world.scene is not self._shown or storeys is not self.storeys:
            self._arrange(world, storeys)
            self._ground.plane_color = rgb(world.scene.floor_color)
        self.cut_away(world, up_to)
        for thing in self._things.values():
            thing.show(world)
        for person in self.people:
            person.show(world)
        self.caption(captions)

    def cut_away(self, world: World, storey: float) -> None:
        """Hide all that is above the storey at some height, but for outlines of floors, and labels."""
        for height, outline in self._outlines.items():
            outline.visible = height > storey
        for thing in self._things.values():
            thing.cut_away(self.storeys.of_thing(world, thing.thing.id) if storey < inf else 0.0, storey)
        for person in self.people:
            is_shown = storey == inf or self.storeys.of_person(world, person.human.id) <= storey
            for mesh in person.meshes:
                mesh.visible = is_shown

    def show_walls(self, *, solid: bool) -> None:
        """Draw the upper parts of walls as glass, or `solid`, as a camera sees them."""
        for thing in self._things.values():
            thing.show_walls(solid=solid)

    def caption(self, captions: dict[str, str]) -> None:
        """Put each person's caption over their head, or else their id."""
        for person in self.people:
            person.label.text = captions.get(person.human.id, person.human.id)

    def _arrange(self, world: World, storeys: Storeys) -> None:
        """Add and remove views to match a scene.

        Each edit makes a new scene, so views are kept by what they look like.
        """
        scene, old = world.scene, self._things
        self._shown, self._ground.position = scene, (0.0, 0.0, -ground_depth(world))
        if storeys is not self.storeys:
            self._outline(storeys)
        self._things, self.storeys = {}, storeys
        for thing in scene.things.values():
            pieces = pieces_in(world, thing, storeys)
            by_storey = any(each.storey is not None for each in pieces) and (storeys, world.pose(thing.id))
            looks = thing.id, thing.shapes, by_storey, *thing.parts.items()
            self._things[looks] = (
                old.pop(looks) if looks in old else ThingView(self._scene, self._numbers, thing, pieces)
            )
        for handle in (handle for view in old.values() for handle in view.handles):
            handle.remove()
        self.people = []
        for human in scene.humans.values():
            build = (
                human.id,
                human.skin and human.skin.patches,
                human.body.sex,
                human.body.capsules,
                *human.body.offsets.values(),
            )
            if build not in self._ever_shown:
                self._ever_shown[build] = PersonView(self._scene, self._numbers, human)
            self.people.append(self._ever_shown[build])
        # Those who have left are only hidden: viser's page crashes when a skinned mesh is removed.
        for person in self._ever_shown.values():
            for handle in person.handles:
                handle.visible = person in self.people

    def _outline(self, storeys: Storeys) -> None:
        """Draw the edges of the upper floors, to be shown while those are cut away."""
        while self._outlines:
            self._outlines.popitem()[1].remove()
        for storey in storeys.heights[1:]:
            floors = (each for each in storeys.floors if storeys.holding(each.height) == storey)
            rings = [
                np.insert(shapely.get_coordinates(ring), 2, floor.height, axis=1)
                for floor in floors
                for ring in shapely.get_rings(floor.area)
            ]
            ends = np.concatenate([np.stack([each[:-1], each[1:]], axis=1) for each in rings])
            self._outlines[storey] = self._scene.add_line_segments(
                f"/world/outline{next(self._numbers)}",
                ends,
                OUTLINE_COLOR,
                thickness=OUTLINE_THICKNESS,
                visible=False,
            )


def _add_piece(scene: viser.SceneApi, name: str, piece: Piece) -> Any:
    opacity = piece.color[3] if piece.color[3] < 1.0 else None
    if piece.textured is None:
        return scene.add_mesh_simple(
            name,
            piece.vertices,
            piece.triangles,
            color=rgb(piece.color),
            opacity=opacity,
            cast_shadow=not piece.clear,
            receive_shadow=not piece.clear,
        )
    import trimesh

    (image, tint), mesh, uv = piece.textured
    material = trimesh.visual.material.PBRMaterial(  # type: ignore[no-untyped-call]
        baseColorTexture=image,
        baseColorFactor=tint,
        metallicFactor=0.0,
        doubleSided=True,
        alphaMode="OPAQUE" if opacity is None else "BLEND",
    )
    visual = trimesh.visual.TextureVisuals(uv * (1, -1) + (0, 1), material)  # type: ignore[no-untyped-call]
    return scene.add_mesh_trimesh(
        name, trimesh.Trimesh(mesh.vertices, mesh.triangles, None, mesh.normals, visual=visual, process=False)
    )


class ThingView:
    """This view shows one object, as a viser mesh for each of its pieces."""

    def __init__(
        self, scene: viser.SceneApi, numbers: Iterator[int], thing: Thing, pieces: list[Piece]
    ) -> None:
        self.thing, self.pieces = thing, pieces
        self._shown: object = None
        self._are_cut, self._have_size = [False] * len(pieces), [True] * len(pieces)
        self._are_walls_solid = False
        # `fading.js` fades together the pieces whose names start alike. Scenery may be a whole house.
        parts = defaultdict[str, int](lambda: next(numbers))
        groups = [next(numbers) if is_scenery(thing) else parts[piece.part] for piece in pieces]
        self.handles = [
            _add_piece(scene, f"/world/part{group}-{index}", piece)
            for index, (group, piece) in enumerate(zip(groups, pieces, strict=True))
        ]

    def show(self, world: World) -> None:
        thing = self.thing
        if (now := (world.pose(thing.id), world.things[thing.id].values)) == self._shown:
            return
        self._shown = now
        for number, (piece, handle) in enumerate(zip(self.pieces, self.handles, strict=True)):
            handle.position, handle.wxyz, scale = part_placement(world, thing, piece.part)
            self._have_size[number] = bool(scale.all())
            if scale.all():
                handle.scale = tuple(scale.tolist())
        self._hide()

    def cut_away(self, own_storey: float, storey: float) -> None:
        if (are_cut := [is_above(each, own_storey, storey) for each in self.pieces]) != self._are_cut:
            self._are_cut = are_cut
            self._hide()

    def show_walls(self, *, solid: bool) -> None:
        if solid != self._are_walls_solid:
            self._are_walls_solid = solid
            for piece, handle in zip(self.pieces, self.handles, strict=True):
                if piece.color == GLASS_COLOR:
                    handle.color, handle.opacity = (SOLID_WALL, None) if solid else (rgb(GLASS_COLOR), GLASS)

    def _hide(self) -> None:
        for handle, is_cut, has_size in zip(self.handles, self._are_cut, self._have_size, strict=True):
            handle.visible = has_size and not is_cut


class PersonView:
    """This view shows one person as skinned meshes, under a label.

    viser gives a skinned mesh one colour, so each material is a mesh with only the bones that move it.
    """

    def __init__(self, scene: viser.SceneApi, numbers: Iterator[int], human: Human) -> None:
        self.human, figure = human, mannequin_of(human)
        positions, turns = figure.bind_poses
        weights = np.zeros((len(figure.weights), len(rig.BONES)))
        np.add.at(weights, (np.arange(len(weights))[:, None], figure.bones), figure.weights)
        name = f"/world/person{next(numbers)}"
        self.label = scene.add_label(f"{name}-label", human.id, anchor="bottom-center")
        self.meshes: list[Any] = []
        self._bones: list[list[viser.MeshSkinnedBoneHandle]] = [[] for _ in rig.BONES]
        self.bone_users: list[list[tuple[str, int]]] = [[] for _ in rig.BONES]
        """For each bone, this lists the name of each mesh that it moves, and its index in that mesh."""
        for material in np.unique(figure.materials):
            if not (opacity := figure.palette[material][3]):
                continue
            used, triangles = renumbered(figure.mesh.triangles[figure.materials == material])
            bones = np.flatnonzero(weights[used].any(axis=0))
            mesh = scene.add_mesh_skinned(
                f"{name}-{material}",
                figure.mesh.vertices[used],
                triangles,
                bone_wxyzs=turns[bones],
                bone_positions=positions[bones],
                skin_weights=weights[np.ix_(used, bones)],
                color=rgb(figure.palette[material]),
                opacity=opacity if opacity < 1.0 else None,
                side="double" if human.skin else "front",
                receive_shadow=False,
            )
            self.meshes.append(mesh)
            for index, (bone, handle) in enumerate(zip(bones, mesh.bones, strict=True)):
                self._bones[bone].append(handle)
                self.bone_users[bone].append((mesh.name, index))
        self._shown: tuple[Array, Array] = np.full_like(positions, np.nan), np.full_like(turns, np.nan)
        self.handles = [self.label, *self.meshes]

    def show(self, world: World) -> None:
        id, body = self.human.id, self.human.body
        poses = rig.bone_poses(body, world.people[id].posture)
        positions, turns = (np.round(each / GRAIN) * GRAIN for each in poses)
        for name, now, before in (("position", positions, self._shown[0]), ("wxyz", turns, self._shown[1])):
            for bone in np.flatnonzero((now != before).any(axis=1)):
                for handle in self._bones[bone]:
                    setattr(handle, name, now[bone])
        self._shown = positions, turns
        self.label.position = positions[LABEL_BONE] + (0.0, 0.0, LABEL_RISE)
