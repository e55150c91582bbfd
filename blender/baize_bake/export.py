"""Writes a cloth, its pins and its body as a scene that the baize command can run."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from bpy.types import Mesh, Object, Scene

from .space import Array, BakeError, each_frame, points_in_baize, transform, world_to_baize
from .stack import evaluated, only_before_bake, shown_mesh


def write_obj(path: Path, mesh: Mesh, points: Array) -> None:
    lines = [f"v {x:.9g} {y:.9g} {z:.9g}" for x, y, z in points]
    uvs = mesh.uv_layers.active
    if uvs:
        lines += [f"vt {corner.uv.x:.9g} {corner.uv.y:.9g}" for corner in uvs.data]
    for face in mesh.polygons:
        corners = zip(face.vertices, face.loop_indices, strict=True)
        lines.append("f " + " ".join(f"{v + 1}/{t + 1}" if uvs else f"{v + 1}" for v, t in corners))
    lines += [f"l {e.vertices[0] + 1} {e.vertices[1] + 1}" for e in mesh.edges if e.is_loose]
    path.write_text("\n".join(lines) + "\n", encoding="ascii")


def painted_vertices(cloth: Object, mesh: Mesh) -> list[int]:
    """As numbers, since a group in an OBJ file would take in whole faces."""
    name = cloth.baize.pin_group
    if name not in cloth.vertex_groups:
        raise BakeError(f"{cloth.name} has no vertex group {name}")
    group = cloth.vertex_groups[name].index
    painted = [
        vertex.index
        for vertex in mesh.vertices
        if any(member.group == group and member.weight > 0 for member in vertex.groups)
    ]
    if not painted:
        raise BakeError(f"No vertex has a weight in the group {name}")
    return painted


def export_cloth(scene: Scene, cloth: Object, folder: Path) -> dict[str, Any]:
    settings = cloth.baize
    entry: dict[str, Any] = {
        "mesh": "cloth.obj",
        "material": {"preset": settings.fabric, "thickness": round(settings.thickness, 6)},
        "self_collision": settings.self_collision,
    }
    with only_before_bake(cloth), each_frame(scene) as frames:
        next(frames)
        mesh = shown_mesh(cloth)
        write_obj(folder / "cloth.obj", mesh, points_in_baize(scene, cloth, mesh))
        if settings.pin_group:
            follow = {"follow": "body"} if settings.body and settings.follow else {}
            entry["pins"] = [{"vertices": painted_vertices(cloth, mesh), **follow}]
    return entry | ({"seams": "mesh"} if settings.sew else {})


def export_body(scene: Scene, body: Object, folder: Path) -> dict[str, Any]:
    poses: list[Array] = []
    with evaluated(scene, body), each_frame(scene) as frames:
        for frame in frames:
            mesh = shown_mesh(body)
            points = points_in_baize(scene, body, mesh)
            if not poses:
                write_obj(folder / "body.obj", mesh, points)
            elif len(points) != len(poses[0]):
                raise BakeError(f"{body.name} has another count of vertices in frame {frame}")
            poses.append(points)
    entry = {"name": "body", "mesh": "body.obj"}
    if all(np.array_equal(pose, poses[0]) for pose in poses):
        return entry
    np.save(folder / "body.npy", np.array(poses, dtype=np.float32))
    return entry | {"cache": "body.npy"}


def export_scene(scene: Scene, cloth: Object, folder: Path) -> Path:
    """Returns the scene file. Its frame 0 is Blender's first frame."""
    settings = cloth.baize
    if any(modifier.type == "CLOTH" and modifier.show_viewport for modifier in cloth.modifiers):
        raise BakeError(f"Turn off the Cloth modifier of {cloth.name}, which would move it too")
    folder.mkdir(parents=True, exist_ok=True)
    gravity = transform(world_to_baize(scene), np.array(scene.gravity) * scene.use_gravity)
    description = {
        "fps": scene.render.fps / scene.render.fps_base,
        "frames": scene.frame_end - scene.frame_start,
        "preroll": round(settings.preroll, 6),
        "gravity": gravity.round(6).tolist(),
        "air": {},
        "cloths": [export_cloth(scene, cloth, folder)],
        "colliders": [export_body(scene, settings.body, folder)] if settings.body else [],
    }
    path = folder / "scene.yaml"
    path.write_text(json.dumps(description, indent=2) + "\n", encoding="ascii")
    return path
