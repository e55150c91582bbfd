"""Cameras, and the images that they take. The conventions are OpenCV's."""

import dataclasses
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from baize import _arguments as check
from baize._arguments import ArrayInput, Key
from baize._core import Core
from baize._native import CData, call, ffi, lib, new, pointer, text
from baize.errors import ArgumentError
from baize.scene import Scene

Output = Literal["depth", "mask", "color", "points"]
Objects = Key | Iterable[Key]
Vector = tuple[float, float, float]

_KINDS = ("cloth", "collider", "ball", "table")
# The type of each image, and the shape of its pixels.
_OUTPUTS: dict[str, tuple[type[np.generic], tuple[int, ...]]] = {
    "depth": (np.float32, ()),
    "mask": (np.int32, ()),
    "color": (np.uint8, (3,)),
    "points": (np.float32, (3,)),
}


@dataclasses.dataclass(frozen=True, init=False)
class Camera:
    """A pinhole camera. In its space x is right, y is down and z is forward.

    It never changes: `dataclasses.replace(camera, position=...)` makes another.

    Args:
        position: (3,) in m.
        target: (3,) in m: a point in the middle of the image.
        width: In pixels, which are square.
        height: In pixels.
        fov: The vertical field of view, in degrees.
        up: The direction that is up in the image. If the camera looks along it, -z is used, or
            failing that +y. So a camera that looks straight down has +x to the right.
        near: Only depths from this to `far`, in m, are seen.
    """

    position: Vector
    target: Vector
    width: int
    height: int
    fov: float
    up: Vector
    near: float
    far: float

    def __init__(
        self,
        *,
        position: ArrayInput,
        target: ArrayInput = (0, 0, 0),
        width: SupportsIndex = 128,
        height: SupportsIndex = 128,
        fov: float = 45,
        up: ArrayInput = (0, 1, 0),
        near: float = 0.01,
        far: float = 100,
    ) -> None:
        vars(self).update(
            position=tuple(check.floats("position", position, (3,)).tolist()),
            target=tuple(check.floats("target", target, (3,)).tolist()),
            width=check.integer("width", width, 1),
            height=check.integer("height", height, 1),
            fov=check.number("fov", fov),
            up=tuple(check.floats("up", up, (3,)).tolist()),
            near=check.number("near", near),
            far=check.number("far", far),
        )
        try:
            self._matrices()
        except ArgumentError as error:
            raise ArgumentError(str(error).replace("_plane", "")) from None

    @classmethod
    def from_scene(
        cls, scene: Scene, width: SupportsIndex = 128, height: SupportsIndex = 128
    ) -> "Camera":
        """The scene's `camera`. What that leaves open is chosen to fit the scene as it starts."""
        handle = check.instance("scene", scene, Scene)._handle
        pinhole = cls(position=(0, 1, 0), width=width, height=height)._pinhole()
        call(lib.baize_scene_aim_pinhole, handle, pinhole)
        return cls(
            position=list(pinhole.position),
            target=list(pinhole.target),
            width=width,
            height=height,
            fov=pinhole.fov,
            far=pinhole.far_plane,
        )

    def _pinhole(self) -> CData:
        fields = dict(vars(self))
        fields["near_plane"], fields["far_plane"] = fields.pop("near"), fields.pop("far")
        return new("BaizePinholeDef", **fields)

    def _matrices(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        matrices = np.empty((3, 3)), np.empty((4, 4))
        call(lib.baize_pinhole_matrices, self._pinhole(), *map(pointer, matrices))
        return matrices

    @property
    def intrinsics(self) -> NDArray[np.float64]:
        """(3, 3): the matrix K. The centre of the top left pixel is (0, 0)."""
        return self._matrices()[0]

    @property
    def extrinsics(self) -> NDArray[np.float64]:
        """(4, 4): the matrix from world space to camera space."""
        return self._matrices()[1]


class SceneObject(NamedTuple):
    """What an id in a mask stands for."""

    kind: str
    """"cloth", "collider", "ball" or "table"."""
    number: int
    """Among the scene's objects of that kind."""
    name: str
    """"" if it has none."""


def _objects(scene: Scene) -> dict[int, SceneObject]:
    objects, found = {}, new("BaizeObject")
    for each in range(1, lib.baize_scene_object_count(scene._handle) + 1):
        call(lib.baize_scene_object, scene._handle, each, found)
        objects[each] = SceneObject(_KINDS[found.kind], found.index, text(found.name))
    return objects


def _ids(objects: dict[int, SceneObject], key: Key) -> list[int]:
    if not isinstance(key, str):
        return [check.integer("an id in objects", key, 0, len(objects))]
    # A gripper's fingers are NAME.left and NAME.right.
    named = [i for i, each in objects.items() if key in (each.name, each.name.rpartition(".")[0])]
    if key and named:
        return named
    if key in _KINDS:
        return [i for i, each in objects.items() if each.kind == key]
    known = ", ".join([repr(each.name) for each in objects.values() if each.name][:20]) or "none"
    raise ArgumentError(f"objects: {key!r} is not one of {_KINDS}, nor a name; those are: {known}")


class Images:
    """What `render` gives: new arrays, with row 0 at the top.

    From a batch, each has a first axis for the members, and `images[i]` is one member's.
    """

    def __init__(self, arrays: dict[str, NDArray[Any]], scenes: Scene | tuple[Scene, ...]) -> None:
        self._arrays, self._scenes = arrays, scenes

    def _get(self, output: Output) -> NDArray[Any]:
        if output not in self._arrays:
            raise ArgumentError(f"{output} was not rendered; add it to the outputs of render")
        return self._arrays[output]

    @property
    def depth(self) -> NDArray[np.float32]:
        """(height, width) in m along the optical axis, and 0 where there is nothing."""
        return self._get("depth")

    @property
    def mask(self) -> NDArray[np.int32]:
        """(height, width): ids, which are the keys of `objects`, and 0 where there is nothing."""
        return self._get("mask")

    @property
    def color(self) -> NDArray[np.uint8]:
        """(height, width, 3): red, green and blue."""
        return self._get("color")

    @property
    def points(self) -> NDArray[np.float32]:
        """(height, width, 3) in m in world space, and NaN where there is nothing."""
        return self._get("points")

    def __getitem__(self, member: SupportsIndex) -> "Images":
        if isinstance(self._scenes, Scene):
            raise TypeError("these images are of one scene, so they have no members")
        index = check.item("member", member, len(self._scenes))
        arrays = {output: array[index] for output, array in self._arrays.items()}
        return Images(arrays, self._scenes[index])

    def _scene(self, use: str) -> Scene:
        if not isinstance(self._scenes, Scene):
            raise ArgumentError(f"a batch's members differ in this, so use images[i].{use}")
        return self._scenes

    @property
    def objects(self) -> dict[int, SceneObject]:
        """One scene's objects by id: from 1, its cloths, colliders, balls and table."""
        return _objects(self._scene("objects"))

    def mask_of(self, objects: Objects) -> NDArray[np.bool_]:
        """(height, width): where these are seen. Each is a name, a kind like "cloth", or an id."""
        keys, _ = check.keys(objects)
        scenes = (self._scenes,) if isinstance(self._scenes, Scene) else self._scenes
        tables = {}
        for scene in set(scenes):
            known = _objects(scene)
            tables[scene] = np.zeros(len(known) + 1, np.bool_)
            tables[scene][[each for key in keys for each in _ids(known, key)]] = True
        masks = self.mask.reshape(len(scenes), *self.mask.shape[-2:])
        chosen = [tables[scene][mask] for scene, mask in zip(scenes, masks, strict=True)]
        return np.array(chosen).reshape(self.mask.shape)

    def point_cloud(self, objects: Objects | None = None) -> NDArray[np.float32]:
        """(points, 3) of one scene, in m: those on `objects`, as for `mask_of`, or on anything."""
        self._scene("point_cloud()")
        is_seen = ~np.isnan(self.points[..., 0])
        if objects is not None:
            is_seen &= self.mask_of(objects)
        return np.asarray(self.points[is_seen])

    def __repr__(self) -> str:
        shapes = ", ".join(f"{output} {array.shape}" for output, array in self._arrays.items())
        return f"<baize.Images: {shapes}>"


def _list_cameras(camera: object, members: int) -> list[Camera]:
    if isinstance(camera, Camera):
        return [camera]
    if not isinstance(camera, Sequence) or isinstance(camera, str):
        raise check.wrong_type(
            "camera", "a baize.Camera, or a list with one for each member", camera
        )
    if len(camera) != members:
        raise ArgumentError(f"camera is a list of {len(camera)}, for {members} members")
    return [check.instance(f"camera[{i}]", each, Camera) for i, each in enumerate(camera)]


def _list_outputs(outputs: object) -> list[str]:
    if not (isinstance(outputs, str) or check.is_several(outputs)):
        raise check.wrong_type("outputs", "a string or a list of them", outputs)
    listed = [outputs] if isinstance(outputs, str) else list(outputs)
    if not listed or not all(isinstance(each, str) and each in _OUTPUTS for each in listed):
        raise ArgumentError(f"outputs is {outputs!r}, and must be some of {tuple(_OUTPUTS)}")
    return listed


def render(core: Core, members: range, is_batch: bool, camera: object, outputs: object) -> Images:
    """Renders a whole batch, or one member."""
    wanted = _list_outputs(outputs)
    with core.lock:
        scenes = tuple(core.scenes[members.start : members.stop])
        if camera is None:
            defaults = {scene: Camera.from_scene(scene) for scene in set(scenes)}
            camera = [defaults[scene] for scene in scenes]
        cameras = _list_cameras(camera, len(members))
        # A member that shares a world is rendered with the others.
        drawn = members if is_batch else core.mates(members.start)
        shape = len(drawn), cameras[0].height, cameras[0].width
        arrays = {name: np.empty(shape + _OUTPUTS[name][1], _OUTPUTS[name][0]) for name in wanted}
        pointers = {name: pointer(array) for name, array in arrays.items()}
        images = new("BaizeImagesDef", pixel_count=shape[0] * shape[1] * shape[2], **pointers)
        pinholes = [each._pinhole() for each in cameras]
        packed = ffi.new("BaizePinholeDef[]", [each[0] for each in pinholes])
        if is_batch:
            call(lib.baize_batch_render, core.handle, packed, len(packed), images)
            return Images(arrays, scenes)
        call(lib.baize_world_render, core.world(members.start), packed, 1, images)
    row = members.start - drawn.start
    # A view would keep the other members' images alive.
    own = {name: each[row].copy() if len(drawn) > 1 else each[row] for name, each in arrays.items()}
    return Images(own, scenes[0])
