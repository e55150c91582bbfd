"""Cameras, against an independent ray cast."""

import dataclasses
import pickle

import baize
import numpy as np
import pytest
import ray_cast
from baize._native import call, ffi, lib

# m. Far from the origin, most of the error is in the ray cast's input: `positions` are floats.
TOLERANCE = 2e-5


def rotation(quaternion):
    x, y, z, w = quaternion
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def turn_about_x(degrees):
    return rotation([np.sin(np.radians(degrees / 2)), 0, 0, np.cos(np.radians(degrees / 2))])


def check_against_ray_cast(world, camera, surfaces):
    """Returns the ids that were seen."""
    images = world.render(camera)
    pixels = np.indices((camera.height, camera.width))[::-1].reshape(2, -1).T
    depth, ids = ray_cast.cast(surfaces, camera, pixels)
    errors = abs(images.depth.ravel() - depth)
    is_wrong = (errors > TOLERANCE) | (images.mask.ravel() != ids)
    # Only a pixel within a hundredth of its width of a silhouette is excused.
    is_excused = np.zeros(is_wrong.sum(), bool)
    for shift in [(0.01, 0), (-0.01, 0), (0, 0.01), (0, -0.01)]:
        other_depth, other_ids = ray_cast.cast(surfaces, camera, pixels[is_wrong] + shift)
        is_excused |= (other_ids != ids[is_wrong]) | (abs(other_depth - depth[is_wrong]) > 0.005)
    print(
        f"{is_wrong.sum()} of {len(pixels)} differ; the others by {errors[~is_wrong].max():.2g} m"
    )
    assert is_excused.all()
    assert is_wrong.sum() <= 2

    is_seen = (ids > 0) & ~is_wrong
    points = camera.position + depth[:, None] * ray_cast.rays_of(camera, pixels)
    assert abs(images.points.reshape(-1, 3) - points)[is_seen].max() < 2 * TOLERANCE
    assert np.array_equal(np.isnan(images.points).any(-1), images.mask == 0)
    projected = (points @ camera.extrinsics[:3, :3].T + camera.extrinsics[:3, 3])[is_seen]
    projected = projected @ camera.intrinsics.T
    assert abs(projected[:, :2] / projected[:, 2:] - pixels[is_seen]).max() < 1e-6
    return set(ids.tolist()) - {0}


def split_sheet():
    """A bowed sheet of quads, whose halves have their own copies of the vertices between them."""
    x, z = np.meshgrid([-1, -0.5, 0, 0, 0.5, 1], np.linspace(-1, 1, 5))
    vertices = 0.1 * np.stack([x, 0.4 * x * x, z], -1).reshape(-1, 3)
    first = np.array([6 * row + column for row in range(4) for column in (0, 1, 3, 4)])
    return baize.Mesh(vertices, first[:, None] + [0, 6, 7, 1])


def torn_surface(world, cloth):
    made = ffi.new("BaizeMesh **")
    call(lib.baize_world_read_torn_mesh, world._core.world(0), cloth, made)
    mesh = baize.Mesh._take(made[0])
    assert len(mesh.vertices) > len(world.scene.cloth_mesh(cloth).vertices), "nothing has torn"
    return ray_cast.triangles(mesh.vertices, mesh.triangles)


@pytest.mark.filterwarnings("ignore:cloth tore")
@pytest.mark.parametrize("distance", [0, 100])
@pytest.mark.parametrize("backend", ["cpu", "reference"])
def test_depth_of_every_kind_of_object_agrees_with_a_ray_cast(backend, distance):
    origin = np.array([0.6, 0, -0.8]) * distance

    def at(*offset):
        return origin + offset

    def cloth(*offset, **keys):
        return {"translate": at(*offset), "self_collision": False, **keys}

    def grid(particles):
        return {"size": [0.2, 0.2], "particles": [particles] * 2}

    corners = [{"vertices": [0, 8]}]
    pull = {"vertices": [0, 1, 2], "path": {"hermite": {"end": 0.1, "x1": [0, 0.05, -0.15]}}}
    moving = {"hermite": {"end": 0.2, "x1": [0.02, 0.03, 0]}, "turn": {"angle": 50, "end": 0.2}}
    scene = baize.Scene.from_dict(
        {
            "cloths": [
                cloth(-0.4, 0.2, 0, grid=grid(9), pins=corners),
                cloth(-0.15, 0.2, 0, grid=grid(9), pins=corners, lod=2),
                cloth(0.1, 0.2, 0, mesh=split_sheet(), pins=[{"vertices": [0]}]),
                cloth(
                    *(0.4, 0.2, 0),
                    grid=grid(6),
                    pins=[pull, {"vertices": list(range(30, 36))}],
                    material={"tear": 0.05},
                ),
            ],
            "colliders": [
                {"plane": {"point": at(0, -0.1, 0), "normal": [0.1, 1, 0]}},
                {"sphere": {"center": at(-0.4, 0, 0.25), "radius": 0.08}},
                {
                    "capsule": {"a": at(-0.25, 0, 0.3), "b": at(-0.15, 0.1, 0.3), "radius": 0.04},
                    "path": moving,
                },
                {
                    "box": {"center": at(0, 0, 0.3), "size": [0.1, 0.06, 0.14]},
                    "rotate": [20, 0, 0],
                    "path": moving,
                },
                {
                    "cylinder": {"center": at(0.2, 0, 0.3), "radius": 0.05, "height": 0.1},
                    "rotate": [40, 0, 0],
                    "path": moving,
                },
                {"mesh": split_sheet(), "translate": at(0.4, 0, 0.3), "path": moving},
            ],
            "balls": [{"position": at(0, 0.4, -0.2), "radius": 0.05, "velocity": [1, 0, 0]}],
        }
    )
    world = baize.World(scene, backend)
    world.step(6)

    surfaces = [
        ray_cast.triangles(world.positions[scene.cloth_slice(c)], scene.cloth_mesh(c).triangles)
        for c in range(3)
    ]
    centers = world.collider_poses.positions
    turns = [rotation(each) for each in world.collider_poses.orientations]
    half_axis = turns[2] @ [0.05, 0.05, 0]
    mesh = scene.collider_mesh(5)
    arms = mesh.vertices - (mesh.vertices.min(0) + mesh.vertices.max(0)) / 2
    surfaces += [
        torn_surface(world, 3),
        ray_cast.plane(at(0, -0.1, 0), [0.1, 1, 0]),
        ray_cast.round_about(centers[1], 0.08),
        ray_cast.capsule(centers[2] - half_axis, centers[2] + half_axis, 0.04),
        ray_cast.box(centers[3], turns[3] @ turn_about_x(20), [0.1, 0.06, 0.14]),
        ray_cast.cylinder(centers[4], (turns[4] @ turn_about_x(40))[:, 1], 0.05, 0.1),
        ray_cast.triangles(centers[5] + arms @ turns[5].T, mesh.triangles),
        ray_cast.round_about(world.ball_poses.positions[0], 0.05),
    ]
    camera = baize.Camera(position=at(0.1, 0.8, 0.9), target=at(0, 0.1, 0), width=150, height=100)
    assert check_against_ray_cast(world, camera, surfaces) == set(range(1, 12))
    # This one is tilted, and its near plane cuts the cloth and the shapes open.
    close = baize.Camera(
        position=at(-0.1, 0.2, 0.25),
        target=at(0, 0, 0.1),
        up=(1, 2, 0),
        width=70,
        height=90,
        fov=140,
        near=0.12,
        far=1.5,
    )
    assert len(check_against_ray_cast(world, close, surfaces)) > 6


def table_surface(scene, length, width):
    layout = lib.baize_scene_table_layout(scene._handle)
    edge = np.array([length / 2, 0, width / 2]) + layout.rail_width
    size = [2 * edge[0], layout.bed_thickness, 2 * edge[2]]
    slab = np.array([0, -layout.bed_thickness / 2, 0]), np.eye(3), size
    holes = np.array([[x, 0, z] for x, z in layout.pockets])
    radii = list(layout.pocket_radii)

    def is_solid(points):
        gaps = np.linalg.norm((points[..., None, :] - holes)[..., ::2], axis=-1)
        return (gaps > radii).all(-1)

    parts = [ray_cast.part(ray_cast.box(*slab), is_solid)]
    for hole, radius in zip(holes, radii, strict=True):
        wall = ray_cast.round_about(hole, radius, (0, 1, 0))
        parts.append(ray_cast.part(wall, lambda p: ray_cast.is_in_box(p, *slab)))
    for number, cushion in enumerate(layout.cushions):
        outline = np.array([[x, 0, z] for x, z in cushion])[[0, 1, 2, 3, 3, 0]]
        out = 0 if number % 3 == 2 else 2
        outline[4:, out] = np.sign(outline[0, out]) * edge[out]
        faces = [[6, 5 + k, 6 + k] for k in range(2, 6)]
        for a, b in zip(range(6), [1, 2, 3, 4, 5, 0], strict=True):
            faces += [[a, b, b + 6], [a, b + 6, a + 6]]
        rise = np.array([0, layout.rail_height, 0])
        parts.append(ray_cast.triangles([*outline, *(outline + rise)], np.array(faces)))
    return ray_cast.joined(*parts)


@pytest.mark.parametrize("position", [(0.9, 0.7, 0.8), (0.7, -0.5, 0.4)])
def test_depth_of_a_pool_table_agrees_with_a_ray_cast(position):
    scene = baize.Scene.from_dict({"table": {"length": 1, "width": 0.6}})
    camera = baize.Camera(position=position, width=120, height=80)
    surfaces = [table_surface(scene, 1, 0.6)]
    assert check_against_ray_cast(baize.World(scene, "cpu"), camera, surfaces) == {1}


def towel(**changes):
    cloth = {"name": "towel", "grid": {"size": [0.4, 0.4], "particles": [5, 5]}, **changes}
    return baize.Scene.from_dict(
        {
            "cloths": [{"translate": [0, 0.01, 0], **cloth}],
            "colliders": [{"name": "floor", "plane": {}}],
            "grippers": [{"name": "hand", "position": [0.1, 0.1, 0]}],
        }
    )


ABOVE = baize.Camera(position=(0, 0.7, 0), width=64, height=48)


def test_colour_is_the_cloth_s_own_with_a_checker_and_a_duller_back():
    def colours(**changes):
        images = baize.World(towel(color=[0.8, 0.2, 0.1], **changes), "cpu").render(ABOVE)
        return images.color[images.mask_of("towel")].astype(float)

    assert abs(colours(checker=0) - [204, 51, 26]).max() < 5
    assert np.ptp(colours(checker=4)[:, 1]) > 15
    assert np.ptp(colours(checker=1000)[:, 1]) < 3, "squares finer than a pixel alias"
    assert colours(checker=0, rotate=[180, 0, 0])[:, 1].min() > 80


@pytest.mark.filterwarnings("ignore:.*coincident vertices")
def test_normals_are_smooth_across_a_weld():
    def largest_step(**keys):
        cloth = {"mesh": split_sheet(), "checker": 0, "color": [0.9, 0.9, 0.9], **keys}
        camera = baize.Camera(position=(0, 0.2, 0), width=64, height=1, fov=0.7)
        images = baize.World(baize.Scene.from_dict({"cloths": [cloth]}), "cpu").render(camera)
        return abs(np.diff(images.color[0, :, 0].astype(int))).max()

    assert largest_step() == 1
    assert largest_step(weld=False) > 4


def test_a_picture_shows_changes_at_once():
    sheet = split_sheet()
    body = {"mesh": sheet, "translate": [0, -1, 0], "deformable": True}
    box = {"box": {"center": [0, -2, 0], "size": [0.1, 0.1, 0.1]}}
    keys = {"cloths": [{"grid": {"particles": [3, 3]}}], "colliders": [body, box]}
    world = baize.World(baize.Scene.from_dict(keys), "cpu")

    def depth():
        return world.render(dataclasses.replace(ABOVE, width=1, height=1)).depth.item()

    assert depth() == pytest.approx(0.7)
    world.positions += [0, 0.1, 0]
    assert depth() == pytest.approx(0.6)
    world.place_collider_vertices(0, sheet.vertices + np.array([0, 0.2, 0]))
    assert depth() == pytest.approx(0.5)
    world.place_colliders(1, [0, 0.35, 0])
    assert depth() == pytest.approx(0.3)
    world.reset()
    assert depth() == pytest.approx(0.7)


def test_objects_are_chosen_by_name_kind_or_id():
    images = baize.World(towel(), "cpu").render(ABOVE)
    assert images.objects[1] == ("cloth", 0, "towel")
    assert images.objects[4] == ("collider", 2, "hand.right")
    assert np.array_equal(images.mask_of("hand"), images.mask > 2)
    assert np.array_equal(images.mask_of(["collider", 1]), images.mask > 0)
    assert not images.mask_of("ball").any()
    cloud = images.point_cloud("towel")
    assert len(cloud) == (images.mask == 1).sum() > 900
    assert abs(cloud - [0, 0.01, 0]).max(0) == pytest.approx([0.195, 0, 0.195], abs=0.005)
    assert len(images.point_cloud()) == 64 * 48


def test_a_batch_renders_each_member_as_it_is_alone():
    scenes = [towel(), towel(rotate=[0, 30, 0]), baize.Scene.from_dict({"balls": [{}]})]
    cameras = [dataclasses.replace(ABOVE, position=(0.1 * i, 0.7, 0)) for i in range(3)]
    batch = baize.Batch(scenes, "cpu", threads=2)
    batch.render()
    batch.reset(0, scenes[1])
    for given, own in [(cameras, cameras), (ABOVE, [ABOVE] * 3), (None, [None] * 3)]:
        images = batch.render(given)
        for member, scene, camera, each in zip(batch, batch.scenes, own, images, strict=True):
            for other in member.render(camera), baize.World(scene, "cpu").render(camera):
                assert np.array_equal(each.color, other.color)
                assert np.array_equal(each.points, other.points, equal_nan=True)
        assert images.mask_of("cloth").any((1, 2)).tolist() == [True, True, False]
    assert pickle.loads(pickle.dumps(ABOVE)) == ABOVE


def test_members_that_share_an_opencl_world_give_the_bits_of_cpu(opencl):
    spheres = [{"sphere": {"center": [0.1 * i, 0, 0], "radius": 0.1}} for i in range(2)]
    colliders = [[{"mesh": split_sheet(), "translate": [0, 0.05, 0]}, each] for each in spheres]
    scenes = [baize.Scene.from_dict({"colliders": each}) for each in colliders]
    expected, batch = baize.Batch(scenes, "cpu").render(ABOVE), baize.Batch(scenes, "opencl")
    assert np.array_equal(batch.render(ABOVE).color, expected.color)
    assert np.array_equal(batch[1].render(ABOVE, "depth").depth, expected.depth[1])


def test_only_what_is_asked_for_is_computed():
    worlds = [baize.World(towel(), "cpu") for _ in range(2)]
    some, everything = worlds[0].render(ABOVE, "depth"), worlds[1].render(ABOVE)
    assert np.array_equal(some.depth, everything.depth)
    assert worlds[0].info.buffer_bytes < worlds[1].info.buffer_bytes - 7 * 64 * 48
    with pytest.raises(baize.ArgumentError, match="color was not rendered"):
        _ = some.color


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("width", 0),
        ("width", 20000),
        ("height", 1.5),
        ("position", (0, 1)),
        ("target", (0, 1, 0)),
        ("up", (0, 0, 0)),
        ("fov", 180),
        ("fov", "wide"),
        ("near", 0),
        ("far", 0.001),
        ("far", np.inf),
    ],
)
def test_a_bad_camera_names_the_argument(name, value):
    with pytest.raises((TypeError, baize.ArgumentError), match=rf"^{name}\b"):
        baize.Camera(**{"position": (0, 1, 0), name: value})


def test_a_bad_request_names_the_argument():
    batch = baize.Batch([towel()] * 2, "cpu")
    for arguments, words in [
        (["top"], "camera must be"),
        ([[ABOVE]], "camera is a list of 1, for 2"),
        ([[ABOVE, None]], r"camera\[1\] must be"),
        ([[ABOVE, dataclasses.replace(ABOVE, width=8)]], "camera 1 has 8 x 48"),
        ([ABOVE, "rgb"], "outputs is 'rgb'"),
        ([ABOVE, []], "outputs is"),
        ([ABOVE, 3], "outputs must be"),
    ]:
        with pytest.raises((TypeError, baize.ArgumentError), match=words):
            batch.render(*arguments)
    images = batch.render(ABOVE)
    for objects in "twoel", 5:
        with pytest.raises(baize.ArgumentError, match="objects"):
            images.mask_of(objects)
    with pytest.raises(baize.ArgumentError, match=r"images\[i\]"):
        images.point_cloud()
