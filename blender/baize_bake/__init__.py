"""Bakes the active mesh as cloth with the baize command, and plays the result in Blender."""

from .panel import register, unregister

__all__ = ["register", "unregister"]

bl_info = {
    "name": "baize",
    "description": "Bake cloth with the baize simulator",
    "location": "Properties > Physics > baize",
    "category": "Physics",
    "blender": (3, 4, 0),
}
