"""GQA's metrics beyond accuracy, as its official scorer defines them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from scenelogic.datasets.gqa import Choices
from scenelogic.datasets.questions import UNTYPED, BenchmarkQuestion

# "What do the two have in common?" has these choices, whatever the choices file says.
_IN_COMMON = ("color", "material", "shape")


def gqa_scores(
    question: BenchmarkQuestion, prediction: str, score: float, choices: Choices | None
) -> Iterator[tuple[str, float]]:
    """The metrics that this question counts for, each with its score."""
    if question.type != UNTYPED:
        yield "open" if question.type == "query" else "binary", score
    if choices:
        for name, answers in (("validity", choices.valid), ("plausibility", choices.plausible)):
            yield name, float(prediction in (_IN_COMMON if "Common" in question.detailed_type else answers))


class Distribution:
    """How far the predicted answers' frequencies are from the true ones, within each group of questions."""

    def __init__(self) -> None:
        self._true: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._predicted: Counter[tuple[str, str]] = Counter()

    def add(self, group: str, answer: str, prediction: str) -> None:
        self._true[group][answer] += 1
        self._predicted[group, prediction] += 1

    def distance(self) -> float | None:
        """The groups' chi-square statistics, averaged by group size and divided by 100. 0 is a perfect match."""
        if not self._true:
            return None
        weighted = sum(
            counts.total() * (self._predicted[group, answer] - count) ** 2 / count
            for group, counts in self._true.items()
            for answer, count in counts.items()
        )
        return round(weighted / sum(counts.total() for counts in self._true.values()) / 100, 4)
