"""Count which attribute values each class usually has, for --guess.

python scripts/build_priors.py train_sceneGraphs.json.gz
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.knowledge.priors import PATH
from scenelogic.scenes.reader import read_scene_file

LEAST_OBJECTS, MOST_VALUES = 8, 5


def main(graphs: Path) -> None:
    words, file = lexicon(), read_scene_file(graphs)
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for scene in map(file.scene, file.records):
        for item in scene.objects:
            for value in (words.value(attribute.value) for attribute in item.attributes):
                for type_ in set(words.types(value)) - {"other"}:
                    counts[words.noun(item.name), type_][value] += 1
                    counts["object", type_][value] += 1
        for attribute in scene.attributes:
            counts["object", attribute.type or ""][words.value(attribute.value)] += 1
    lines = ["# Class, type, and its commonest values in percent. Counted on GQA scene graphs (CC BY 4.0)."]
    for (name, type_), values in sorted(counts.items()):
        if values.total() >= LEAST_OBJECTS:
            shares = (f"{value}={100 * n // values.total()}" for value, n in values.most_common(MOST_VALUES))
            lines.append("\t".join((name, type_, *shares)))
    PATH.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
