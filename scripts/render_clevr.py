"""Render CLEVR-like scenes in the official layout, to train the render network on.

Needs only `pip install bpy==4.5.18` (Python 3.11) and the assets of the official generator, which are in the folder
image_generation/data of https://github.com/facebookresearch/clevr-dataset-gen:

    python scripts/render_clevr.py ASSETS OUT --count 2000

This writes OUT/images/*.png and OUT/scenes.json. Each image depends only on the seed and its index, so a stopped run
goes on where it left off. Boxes are not stored: training derives them from the coordinates, as for official scenes.
"""

import argparse
import itertools
import json
import math
import random
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

Record = dict[str, Any]

WIDTH, HEIGHT = 480, 320
# The official generator's settings, in scene units.
JITTER = {"Camera": 0.5, "Lamp_Key": 1.0, "Lamp_Back": 1.0, "Lamp_Fill": 1.0}
REACH, GAP, MARGIN = 3.0, 0.25, 0.4
MIN_VISIBLE_PIXELS = 100


class Studio:
    """The base scene, loaded once: between images objects only move, so Cycles keeps its meshes and shaders."""

    def __init__(self, assets: Path, samples: int, most_objects: int) -> None:
        self.properties = json.loads((assets / "properties.json").read_text())
        bpy.ops.wm.open_mainfile(filepath=str(assets / "base_scene.blend"))
        self.scene = bpy.context.scene
        configure(self.scene, samples)
        self.camera = self.scene.camera
        self.homes = {name: bpy.data.objects[name].location.copy() for name in JITTER}
        self.directions = ground_directions(self.camera)
        self.meshes = {
            shape: load_mesh(assets / "shapes" / f"{name}.blend") for shape, name in self.properties["shapes"].items()
        }
        self.materials = {
            material: load_material(assets / "materials" / f"{name}.blend")
            for material, name in self.properties["materials"].items()
        }
        self.props = [bpy.data.objects.new("prop", self.meshes["cube"]) for _ in range(most_objects)]
        for prop in self.props:
            self.scene.collection.objects.link(prop)

    def arrange(self, objects: list[Record], rng: random.Random) -> None:
        """Place the objects, move the camera and the lamps a little, and note where each object appears."""
        for name, jitter in JITTER.items():
            shift = Vector([rng.uniform(-jitter, jitter) for _ in range(3)])
            bpy.data.objects[name].location = self.homes[name] + shift
        for prop, item in itertools.zip_longest(self.props, objects):
            prop.hide_render = prop.hide_viewport = item is None
            if item:
                prop.data = self.meshes[item["shape"]]
                prop.material_slots[0].link = "OBJECT"
                prop.material_slots[0].material = self.materials[item["material"]]
                prop.color = [channel / 255 for channel in self.properties["colors"][item["color"]]] + [1]
                prop.location = item["3d_coords"]
                prop.scale = [item["3d_coords"][2]] * 3
                # The official generator draws degrees and applies them as radians.
                prop.rotation_euler[2] = item["rotation"]
        bpy.context.view_layer.update()
        for item in objects:
            x, y, depth = world_to_camera_view(self.scene, self.camera, Vector(item["3d_coords"]))
            item["pixel_coords"] = [round(x * WIDTH), round((1 - y) * HEIGHT), depth]

    def visible_pixels(self, index: int) -> float:
        """Estimate an object's unhidden area from a grid of rays, which is far quicker than rendering a mask."""
        prop, view = self.props[index], self.camera.matrix_world
        graph = bpy.context.evaluated_depsgraph_get()
        step = prop.scale.x / 4
        hits = 0
        for across, up in itertools.product(range(-6, 7), repeat=2):
            target = prop.location + view.to_quaternion() @ Vector((across * step, up * step, 0))
            hits += self.scene.ray_cast(graph, view.translation, (target - view.translation).normalized())[4] == prop
        focal = WIDTH * self.camera.data.lens / self.camera.data.sensor_width
        return float(hits * (step * focal / (prop.location - view.translation).length) ** 2)

    def render(self, path: Path) -> None:
        self.scene.render.filepath = str(path.resolve())
        bpy.ops.render.render(write_still=True)


def configure(scene: Any, samples: int) -> None:
    """Few samples and a quick denoiser: close to the official 512 samples, at a fraction of the time."""
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y, scene.render.resolution_percentage = WIDTH, HEIGHT, 100
    scene.render.use_persistent_data = True
    scene.render.image_settings.color_mode = "RGB"
    scene.cycles.samples = samples
    scene.cycles.max_bounces = 4
    scene.cycles.diffuse_bounces = 2
    scene.cycles.blur_glossy = 2.0
    scene.cycles.use_adaptive_sampling = False
    scene.cycles.use_light_tree = False
    scene.cycles.use_denoising = True
    scene.cycles.denoising_prefilter = "NONE"
    scene.cycles.denoising_quality = "FAST"


def load_mesh(path: Path) -> Any:
    with bpy.data.libraries.load(str(path)) as (_, loaded):
        loaded.objects = [path.stem]
    mesh = loaded.objects[0].data
    mesh.materials.append(None)
    return mesh


def load_material(path: Path) -> Any:
    """A material that takes its colour from the object that wears it."""
    with bpy.data.libraries.load(str(path)) as (_, loaded):
        loaded.node_groups = [path.stem]
    material = bpy.data.materials.new(path.stem)
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    shader = nodes.new("ShaderNodeGroup")
    shader.node_tree = loaded.node_groups[0]
    links.new(nodes.new("ShaderNodeObjectInfo").outputs["Color"], shader.inputs["Color"])
    links.new(shader.outputs["Shader"], nodes["Material Output"].inputs["Surface"])
    return material


def ground_directions(camera: Any) -> dict[str, Vector]:
    """As in the official scenes, directions follow the camera before its jitter, so all images share them."""
    right = camera.matrix_world.to_quaternion() @ Vector((1, 0, 0))
    right = Vector((right.x, right.y, 0)).normalized()
    above = Vector((0, 0, 1))
    behind = above.cross(right)
    return {"right": right, "left": -right, "behind": behind, "front": -behind, "above": above, "below": -above}


def apart(first: Record, second: Record, directions: dict[str, Vector]) -> bool:
    """Whether two objects leave a gap, and are clearly left or right of, and behind or in front of, each other."""
    offset = Vector(first["3d_coords"]) - Vector(second["3d_coords"])
    return offset.xy.length >= first["3d_coords"][2] + second["3d_coords"][2] + GAP and all(
        abs(offset.dot(directions[name])) >= MARGIN for name in ("right", "behind")
    )


def draw_objects(studio: Studio, count: int, rng: random.Random) -> list[Record] | None:
    """A random layout, or None where the first objects left no room for the rest."""
    objects: list[Record] = []
    for _ in range(count):
        item: Record = {
            kind: rng.choice(sorted(studio.properties[f"{kind}s"])) for kind in ("shape", "color", "size", "material")
        }
        item["rotation"] = math.degrees(rng.uniform(0, math.tau))
        radius = studio.properties["sizes"][item["size"]]
        for _ in range(50):
            item["3d_coords"] = [rng.uniform(-REACH, REACH), rng.uniform(-REACH, REACH), radius]
            if all(apart(item, other, studio.directions) for other in objects):
                break
        else:
            return None
        objects.append(item)
    return objects


def stage(studio: Studio, count: int, rng: random.Random) -> Record:
    """Set up a random scene in which every object can be seen, and describe it."""
    while True:
        if objects := draw_objects(studio, count, rng):
            studio.arrange(objects, rng)
            if all(studio.visible_pixels(index) >= MIN_VISIBLE_PIXELS for index in range(count)):
                break
    places = [Vector(item["3d_coords"]) for item in objects]
    relationships = {
        name: [
            [index for index, other in enumerate(places) if (other - place).dot(studio.directions[name]) > 0]
            for place in places
        ]
        for name in ("left", "right", "front", "behind")
    }
    directions = {name: list(direction) for name, direction in studio.directions.items()}
    return {"objects": objects, "relationships": relationships, "directions": directions}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("assets", type=Path, help="the folder that holds base_scene.blend")
    parser.add_argument("out", type=Path)
    parser.add_argument("--count", type=int, default=2000, help="images in all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--samples", type=int, default=4, help="light paths per pixel")
    parser.add_argument("--min-objects", type=int, choices=range(1, 12), default=7)
    parser.add_argument("--max-objects", type=int, choices=range(1, 12), default=10)
    options = parser.parse_args()
    if not (options.assets / "base_scene.blend").is_file():
        parser.error(f"{options.assets} has no base_scene.blend. Give the generator's image_generation/data folder.")
    if options.min_objects > options.max_objects:
        parser.error("--min-objects is greater than --max-objects.")

    studio = Studio(options.assets.resolve(), options.samples, options.max_objects)
    records = options.out / "scenes"
    records.mkdir(parents=True, exist_ok=True)
    try:
        for index in range(options.count):
            name = f"CLEVR_seed{options.seed}_{index:06}"
            if (records / f"{name}.json").exists():
                continue
            rng = random.Random(name)
            scene = stage(studio, rng.randint(options.min_objects, options.max_objects), rng)
            studio.render(options.out / "images" / f"{name}.png")
            scene |= {"split": "train", "image_index": index, "image_filename": f"{name}.png"}
            # The record appears last and whole, so it marks a finished image.
            (records / f"{name}.part").write_text(json.dumps(scene))
            (records / f"{name}.part").replace(records / f"{name}.json")
    finally:
        scenes = [json.loads(path.read_text()) for path in sorted(records.glob("*.json"))]
        (options.out / "scenes.json").write_text(json.dumps({"info": {"split": "train"}, "scenes": scenes}))


if __name__ == "__main__":
    main()
