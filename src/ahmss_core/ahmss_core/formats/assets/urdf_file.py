"""Reads a URDF as the `state`, `parts`, `shapes` and `frames` of an object file, each with its line.

A link that moves is a part, and its joint names the state. A fixed link joins the part above it.
"""

import re
import warnings
from math import degrees, isfinite, pi
from pathlib import Path
from typing import Any

from lxml import etree
from scipy.spatial.transform import Rotation

from ahmss_core.complaints import Keys
from ahmss_core.errors import InputError, listed, unknown_name
from ahmss_core.file_model import FORMAT
from ahmss_core.formats.sources import note_source
from ahmss_core.formats.yaml_text.document import MAX_BYTES, MAX_DEPTH, Document, is_file
from ahmss_core.spatial import Pose, from_roll_pitch_yaw

MOST_ELEMENTS = 20_000
JOINTS = {"revolute": "hinge", "continuous": "hinge", "prismatic": "slider", "fixed": ""}
FORMS = ("box", "cylinder", "sphere", "mesh")
LARGEST = 50.0  # metres


def read_urdf(path: Path) -> Document:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"the file is larger than {MAX_BYTES:,} bytes", str(path))
        robot = etree.fromstring(note_source(path).read_bytes(), etree.XMLParser(resolve_entities=False))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(path)) from None
    except etree.XMLSyntaxError as error:
        raise InputError(f"not valid XML: {error.msg}", f"{path}:{error.lineno}") from None
    return _Reader(path, robot).document()


def _word(name: str) -> str:
    return re.sub(r"\W", "_", name)


class _Reader:
    def __init__(self, path: Path, robot: Any) -> None:
        self.path, self.robot = path, robot
        self.data: dict[str, Any] = {"format": FORMAT, "state": {}, "parts": {}, "shapes": {}, "frames": {}}
        self.places: dict[Keys, str] = {(): self.where(robot)}
        if robot.tag != "robot" or sum(1 for _ in robot.iter()) > MOST_ELEMENTS:
            raise self.error(f"a URDF is one <robot>, of at most {MOST_ELEMENTS:,} elements", robot)
        for element in robot.iter(etree.Element):
            if "xacro" in element.tag:
                raise self.error("this is a xacro file. Run xacro on it first", element)
        self.links, self.joints = self._by_name("link"), self._by_name("joint")
        self.leaders = {
            name: each
            for name, each in self.joints.items()
            if JOINTS.get(each.get("type")) and each.find("mimic") is None
        }
        self.colors = {each.getparent().get("name"): each for each in robot.iterfind(".//material/color")}
        self.below: dict[str, list[Any]] = {name: [] for name in self.links}

    def where(self, element: Any) -> str:
        return f"{self.path}:{element.sourceline}"

    def error(self, problem: str, element: Any) -> InputError:
        return InputError(problem, self.where(element))

    def document(self) -> Document:
        roots = dict(self.links)
        for joint in self.joints.values():
            self.below[self._link_of(joint, "parent")].append(joint)
            if roots.pop(self._link_of(joint, "child"), None) is None:
                raise self.error("its child is the child of another joint too", joint)
        if len(roots) != 1:
            raise self.error(f"one link must be the root, but here: {listed(list(roots))}", self.robot)
        self._add_link(next(iter(roots)), "", Pose(), 0)
        for name in sorted(self.links.keys() - self.data["frames"].keys()):
            raise self.error(f"'{name}' is not joined to the root", self.links[name])
        return Document(self.path, self.data, self.places)

    def _by_name(self, tag: str) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for element in self.robot.iterfind(tag):
            if (name := _word(element.get("name", ""))) in found or not name:
                raise self.error(f"each <{tag}> needs a name of its own", element)
            found[name] = element
        return found

    def _link_of(self, joint: Any, role: str) -> str:
        element = self._child(joint, role)
        if (name := _word(element.get("link", ""))) not in self.links:
            raise self.error(unknown_name("link", name, self.links), element)
        return name

    def _child(self, element: Any, tag: str) -> Any:
        if (child := element.find(tag)) is None:
            raise self.error(f"this <{element.tag}> needs a <{tag}>", element)
        return child

    def _numbers(self, element: Any, key: str, count: int, default: str = "") -> list[float]:
        text = default if element is None else element.get(key, default)
        try:
            numbers = [float(each) for each in text.split()]
        except ValueError:
            numbers = []
        if len(numbers) != count or not all(map(isfinite, numbers)):
            form = f"{count} numbers with spaces between" if count > 1 else "a number"
            raise self.error(f"'{key}' should be {form}, not '{text[:60]}'", element)
        return numbers

    def _put(self, section: str, name: str, value: Any, element: Any) -> None:
        self.data[section][name] = value
        self.places[(section,)] = self.places[section, name] = self.where(element)

    def _origin(self, element: Any) -> Pose:
        at, rpy = (self._numbers(element.find("origin"), key, 3, "0 0 0") for key in ("xyz", "rpy"))
        return Pose((at[0], at[1], at[2]), from_roll_pitch_yaw(*rpy))

    def _add_link(self, name: str, part: str, pose: Pose, depth: int) -> None:
        link = self.links[name]
        if depth > 2 * MAX_DEPTH:
            raise self.error(f"more than {2 * MAX_DEPTH} links in a row", link)
        self._put("frames", name, _posed(part, pose), link)
        visuals, collisions = link.findall("visual"), link.findall("collision")
        roles = [("", visuals, "solid"), ("_collision", collisions, "visible")]
        for suffix, elements, leaves in roles:
            for number, element in enumerate(elements, 1):
                shape = (
                    _posed(part, pose @ self._origin(element)) | self._form(element) | self._color(element)
                )
                key = f"{name}{suffix}" + f"_{number}" * (len(elements) > 1)
                while key in self.data["shapes"]:
                    key += "_"
                self._put("shapes", key, shape | {leaves: not (visuals and collisions)}, element)
        for joint in self.below[name]:
            child, origin = self._link_of(joint, "child"), pose @ self._origin(joint)
            if joint.get("type") not in JOINTS:
                raise self.error(unknown_name("joint type", joint.get("type"), JOINTS), joint)
            if motion := self._motion(joint):
                self._put("parts", child, _posed(part, origin) | motion, joint)
            self._add_link(child, child if motion else part, Pose() if motion else origin, depth + 1)

    def _motion(self, joint: Any) -> dict[str, Any]:
        if not (kind := JOINTS[joint.get("type")]):
            return {}
        leader, factor, offset = joint, 1.0, 0.0
        if (mimic := joint.find("mimic")) is not None:
            if (leader := self.leaders.get(_word(mimic.get("joint", "")))) is None:
                raise self.error(unknown_name("joint to mimic,", mimic.get("joint"), self.leaders), mimic)
            (factor,), (offset,) = (
                self._numbers(mimic, k, 1, d) for k, d in (("multiplier", "1"), ("offset", "0"))
            )
        (start, end), state = self._limits(leader), _word(leader.get("name"))
        self._put("state", state, min(max(start / (start - end), 0.0), 1.0) + 0.0, leader)
        span = [each * factor + offset for each in (start, end)]
        axis = self._numbers(joint.find("axis"), "xyz", 3, "1 0 0")
        return {
            "joint": kind,
            "axis": axis,
            "state": state,
            "span": [degrees(each) for each in span] if kind == "hinge" else span,
        }

    def _limits(self, joint: Any) -> list[float]:
        """Return a joint's limits, the one nearer zero first, so that a state of 0 is always shut."""
        if joint.get("type") == "continuous":
            return [0.0, 2 * pi]
        limit = self._child(joint, "limit")
        (lower,), (upper,) = (self._numbers(limit, key, 1, "0") for key in ("lower", "upper"))
        if lower >= upper:
            raise self.error("'lower' must be less than 'upper'. A joint that stays still is fixed", limit)
        return sorted((lower, upper), key=abs)

    def _form(self, element: Any) -> dict[str, Any]:
        form = self._child(self._child(element, "geometry"), "*")
        if form.tag == "mesh":
            path = self._file(form)
            up = {} if path.lower().endswith(".glb") else {"up": "z"}
            return (
                {"mesh": path}
                | up
                | ({"scale": self._numbers(form, "scale", 3)} if form.get("scale") else {})
            )
        if form.tag not in FORMS:
            raise self.error(unknown_name("geometry", form.tag, FORMS), form)
        size = (
            self._numbers(form, "size", 3) if form.tag == "box" else [2 * self._numbers(form, "radius", 1)[0]]
        )
        size += self._numbers(form, "length", 1) if form.tag == "cylinder" else []
        if max(size) > LARGEST:
            raise self.error(f"this {form.tag} would be {max(size):g} m across. A URDF is in metres", form)
        return {form.tag: size[0] if form.tag == "sphere" else size}

    def _file(self, mesh: Any) -> str:
        """Return a mesh's path. `package://NAME/PATH` is sought from the URDF's folder up, NAME or not."""
        name: str = mesh.get("filename", "")
        folder = self.path.parent.resolve()
        if not name.startswith("package://"):
            return str(folder / name.removeprefix("file://"))
        package, _, rest = name.removeprefix("package://").partition("/")
        tried = [each / package / rest for each in (folder, *folder.parents)]
        for path in (*tried[:1], folder / rest, *tried[1:], folder.parent / rest):
            if is_file(path):
                return str(path)
        raise self.error(f"{name} is not found. Keep the URDF inside or beside the folder {package}", mesh)

    def _color(self, element: Any) -> dict[str, str]:
        if (material := element.find("material")) is None:
            return {}
        if (color := next(material.iterfind("color"), self.colors.get(material.get("name")))) is None:
            return {}
        rgba = self._numbers(color, "rgba", 4)
        if not all(0 <= each <= 1 for each in rgba):
            raise self.error("'rgba' is four numbers from 0 to 1", color)
        return {"color": "#" + bytes(round(255 * each) for each in rgba).hex()}


def _posed(part: str, pose: Pose) -> dict[str, Any]:
    w, x, y, z = pose.rotation
    with warnings.catch_warnings(action="ignore"):  # of gimbal lock, where the angles are still right
        rpy = Rotation.from_quat((x, y, z, w)).as_euler("xyz", degrees=True).tolist()
    return {"part": part, "at": list(pose.position), "rpy": rpy}
