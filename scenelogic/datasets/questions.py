"""The BenchmarkQuestion type, which each benchmark's reader gives."""

from dataclasses import dataclass

from scenelogic.grammar.graph import QuestionGraph


@dataclass(frozen=True, slots=True)
class BenchmarkQuestion:
    """`graph` is the benchmark's own program, converted, where it has one."""

    id: str
    scene: str
    image: str
    text: str
    answer: str | None
    type: str
    graph: QuestionGraph | None
