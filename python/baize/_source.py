"""What a scene is made from: text for the library's reader, and the data that the text names."""

import dataclasses
import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baize import _arguments as check
from baize._native import CData, call, ffi, lib, new, pointer
from baize.errors import SceneError
from baize.mesh import Mesh

Assets = dict[str, Mesh | NDArray[np.float32]]
_MAX_DEPTH = 32  # The reader's limit. It also ends a dict that contains itself.


@dataclasses.dataclass(frozen=True)
class Change:
    key: str
    text: bytes
    assets: Assets


@dataclasses.dataclass(frozen=True)
class Source:
    text: bytes
    folder: bytes
    assets: Assets
    changes: tuple[Change, ...] = ()

    @classmethod
    def of_dict(cls, keys: Mapping[str, Any]) -> "Source":
        assets: Assets = {}
        return cls(_encode(keys, "", assets, "0"), os.getcwdb(), assets)

    @classmethod
    def of_file(cls, path: bytes) -> "Source":
        text = ffi.new("char **")
        call(lib.baize_scene_resolve, path, ffi.NULL, 0, text, bad_input=SceneError)
        owned = ffi.gc(text[0], lib.baize_python_free)
        return cls(ffi.string(owned), os.path.dirname(os.path.abspath(path)), {})

    def changed(self, values: Mapping[str, Any]) -> "Source":
        changes = list(self.changes)
        # So that `scene = scene.replace(...)` in a loop does not grow without end.
        while changes and changes[-1].key in values:
            changes.pop()
        for key, value in values.items():
            encoded = check.string("a key of changes", key)
            if "=" in key:
                raise _fail(key, "is not a key; give its value apart")
            assets: Assets = {}
            text = _encode(value, key, assets, str(len(changes) + 1))
            changes.append(Change(key, encoded + b"=" + text, assets))
        return dataclasses.replace(self, changes=tuple(changes))

    def parse(self) -> CData:
        """A new BaizeScene."""
        alive = []

        def keep(data: CData) -> CData:
            alive.append(data)
            return data

        def string(text: bytes) -> CData:
            return keep(ffi.new("char[]", text))

        assets = []
        for named in (self.assets, *(change.assets for change in self.changes)):
            for name, data in named.items():
                asset = keep(new("BaizeAssetDef", name=string(name.encode())))
                if isinstance(data, Mesh):
                    asset.mesh = data._handle
                else:
                    asset.positions = keep(pointer(data))
                    asset.frame_count, asset.vertex_count = data.shape[:2]
                assets.append(asset[0])
        definition = new(
            "BaizeSceneTextDef",
            text=string(self.text),
            folder=string(self.folder),
            overrides=keep(ffi.new("char *[]", [string(each.text) for each in self.changes])),
            override_count=len(self.changes),
            assets=keep(ffi.new("BaizeAssetDef[]", assets)),
            asset_count=len(assets),
        )
        scene = ffi.new("BaizeScene **")
        call(lib.baize_scene_parse, definition, scene, bad_input=SceneError)
        return ffi.gc(scene[0], lib.baize_scene_destroy)


def _fail(key: str, problem: str) -> SceneError:
    error = SceneError(f"{key} {problem}")
    error.key = key
    return error


def _encode(root: object, root_key: str, assets: Assets, tag: str) -> bytes:
    """JSON, in which meshes and caches are names that have `tag`. They are added to `assets`."""

    def name(kind: str, data: Mesh | NDArray[np.float32]) -> str:
        assets[made := f"<{kind} {tag}.{len(assets)}>"] = data
        return made

    def plain(value: Any, key: str, depth: int) -> object:
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, os.PathLike):
            return os.fsdecode(value)
        if depth > _MAX_DEPTH:
            raise _fail(key, f"is nested more than {_MAX_DEPTH} deep")
        last = key.rpartition(".")[2]
        if isinstance(value, Mesh):
            if last != "mesh":
                raise _fail(key, "cannot be a baize.Mesh; only the key 'mesh' takes one")
            return name("mesh", value)
        if isinstance(value, Mapping):
            prefix = f"{key}." if key else ""
            return {str(k): plain(v, f"{prefix}{k}", depth + 1) for k, v in value.items()}
        if last in ("cache", "file"):
            return name("cache", check.floats(key, value, ("frames", "vertices", 3), np.float32))
        if isinstance(value, Sequence) and not isinstance(value, bytes):
            return [plain(item, f"{key}.{i}", depth + 1) for i, item in enumerate(value)]
        array = check.as_array(key, value)
        if array.dtype.kind not in "biuf":
            expected = "a number, a string, a list, a dict, an array or a baize.Mesh"
            raise check.wrong_type(key, expected, value)
        return (array.astype(float) if array.dtype.kind == "f" else array).tolist()

    return json.dumps(plain(root, root_key, 0), ensure_ascii=False).encode(errors="surrogatepass")
