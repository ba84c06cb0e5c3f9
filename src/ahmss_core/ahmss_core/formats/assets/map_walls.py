"""Gives an object the walls and the unknown areas of the occupancy map that it names."""

from math import degrees, floor

from ahmss_core.formats.assets.map_file import Grid, read_map
from ahmss_core.formats.models.geometry_entries import OccupancyEntry, ShapeEntry
from ahmss_core.formats.models.object_file import ObjectFile
from ahmss_core.formats.models.place_entries import PlacementEntry
from ahmss_core.formats.models.scenario_file import ScenarioFile
from ahmss_core.formats.yaml_text.document import Document, is_file, path_from
from ahmss_core.geometry.cell_boxes import Cells, boxes_over, without_specks
from ahmss_core.geometry.unknown_cells import blocked_cells, boxes_over_unknown, has_open_border
from ahmss_core.math.arrays import Array

UNKNOWN_HEIGHT = 0.025  # metres: too high for a route to cross, and below the beams of a lidar on the floor
UNKNOWN_COLOR = "#8b9096"
UNKNOWN_ADVICE = "To walk on unknown cells, give the map `unknown: floor`"


def with_walls(
    file: ObjectFile, walls: OccupancyEntry, document: Document, id: str, name: object
) -> ObjectFile:
    keys = "objects", id, "file"
    if not (isinstance(name, str) and name.lower().endswith((".yaml", ".yml"))):
        raise document.error("'file' should name the map's YAML file, which names its image", *keys)
    path = path_from(document.path.parent, name)
    if not is_file(path):
        raise document.error(f"there is no file {path}", *keys)
    grid, unknown = read_map(path)
    occupied, cell, origin = grid
    if not occupied.any() or occupied.all():
        problem = f"{'every' if occupied.any() else 'no'} cell of {name} is occupied"
        raise document.error(f"{problem}. Check its negate, mode and occupied_thresh", *keys)
    occupied = without_specks(occupied, walls.specks / cell)
    try:
        shapes = _shapes("wall", boxes_over(occupied, cell), walls.height, walls.color)
    except ValueError as error:
        raise document.error(f"{name} {error}", *keys) from None
    if not walls.unknown_is_floor:
        unknown = blocked_cells(unknown, occupied, cell, walls.specks)
        free = ~(occupied | unknown)
        _refuse_people_off_the_map(document, name, grid, free, unknown)
        try:
            shapes |= _shapes(
                "unknown", boxes_over_unknown(free, unknown, cell), UNKNOWN_HEIGHT, UNKNOWN_COLOR
            )
        except ValueError as error:
            raise document.error(f"the unknown area of {name} {error}. {UNKNOWN_ADVICE}", *keys) from None
    placement = PlacementEntry.model_construct(at=(origin.x, origin.y), heading=degrees(origin.heading))
    return file.model_copy(update={"shapes": file.shapes | shapes, "placement": placement})


def _shapes(stem: str, boxes: Array, height: float, color: str) -> dict[str, ShapeEntry]:
    return {
        f"{stem}_{number}": ShapeEntry.model_construct(
            box=(depth, width, height),
            at=(x, y, height / 2),
            rpy=(0.0, 0.0, degrees(yaw)),
            color=color,
            walkable=False,
        )
        for number, (x, y, depth, width, yaw) in enumerate(boxes.tolist(), 1)
    }


def _refuse_people_off_the_map(
    document: Document, name: str, grid: Grid, free: Cells, unknown: Cells
) -> None:
    T_map_world = grid.origin.pose().inverse()
    for id, human in document.parse(ScenarioFile).humans.items():
        if human.at is None:
            continue
        column, row, _ = (
            floor(each / grid.resolution) for each in T_map_world.apply((human.at[0], human.at[1], 0.0))
        )
        inside = 0 <= row < free.shape[0] and 0 <= column < free.shape[1]
        if unknown[row, column] if inside else not has_open_border(free, grid.resolution):
            place = "on an unknown cell of" if inside else "outside"
            raise document.error(f"{id} stands {place} the map {name}. {UNKNOWN_ADVICE}", "humans", id, "at")
