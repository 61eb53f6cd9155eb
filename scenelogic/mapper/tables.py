"""The mapper's word tables: lines of `left : right`, with # comments."""

from importlib.resources import files


def read_table(package: str, name: str) -> list[tuple[str, str]]:
    lines = files(package).joinpath("data", name).read_text("utf-8").splitlines()
    rows = (line.partition(":") for line in lines if line.strip() and not line.startswith("#"))
    return [(left.strip(), right.strip()) for left, _, right in rows]
