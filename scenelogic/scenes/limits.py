"""What a scene must keep to, whichever file it comes from."""

from scenelogic.scenes.scene import Scene

MAX_OBJECTS = 10_000
# Keeps squared distances within clingo's 32-bit integers.
MAX_COORDINATE = 30_000
MAX_POSITION = 15_000
MIN_COORDINATE = -2_000


def check_count(objects: int) -> None:
    if objects > MAX_OBJECTS:
        raise ValueError(f"it has {objects:,} objects, and the limit is {MAX_OBJECTS:,}")


def check_scene(scene: Scene) -> None:
    check_count(len(scene.objects))
    if scene.size and not (0 < scene.size[0] <= MAX_COORDINATE and 0 < scene.size[1] <= MAX_COORDINATE):
        raise ValueError(f"its width and height must lie between 1 and {MAX_COORDINATE:,}")
    for item in scene.objects:
        if not item.name.strip():
            raise ValueError(f"object {item.id} has an empty name")
        for box in (item.box, item.extent):
            if box and not (
                MIN_COORDINATE <= box[0] <= MAX_COORDINATE - box[2]
                and MIN_COORDINATE <= box[1] <= MAX_COORDINATE - box[3]
            ):
                raise ValueError(f"the box of object {item.id} lies outside {MIN_COORDINATE:,} to {MAX_COORDINATE:,}")
        if item.position and max(map(abs, item.position)) > MAX_POSITION:
            raise ValueError(f"the position of object {item.id} lies more than {MAX_POSITION:,} from the origin")
    for relation in scene.relations:
        if not (0 <= relation.subject < len(scene.objects) and 0 <= relation.object < len(scene.objects)):
            raise ValueError(f"the relation '{relation.name}' names an object that is not listed")
