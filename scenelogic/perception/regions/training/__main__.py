"""python -m scenelogic.perception.regions.training GRAPHS PICTURED_GRAPHS IMAGES"""

from pathlib import Path

import click

from scenelogic.errors import ScenelogicError, needs_extra
from scenelogic.perception.regions.training.counting import write_vocabulary
from scenelogic.perception.regions.training.graphs import read_graphs

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("graphs", type=FILE)
@click.argument("pictured_graphs", type=FILE)
@click.argument("images", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(graphs: Path, pictured_graphs: Path, images: Path) -> None:
    """Count words and learn relations in GRAPHS, then calibrate on the PICTURED_GRAPHS that have a file in IMAGES."""
    try:
        with needs_extra("train", "Fitting the photograph estimators"):
            from scenelogic.perception.regions.training.calibrating import write_calibration
            from scenelogic.perception.regions.training.relating import write_pair_network
        many = read_graphs(graphs)
        write_vocabulary(many)
        write_pair_network(many)
        click.echo(write_calibration(read_graphs(pictured_graphs), images))
    except ScenelogicError as error:
        raise click.UsageError(str(error)) from error


if __name__ == "__main__":
    main()
