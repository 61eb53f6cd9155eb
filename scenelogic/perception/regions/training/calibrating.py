"""Write calibration.npz: fit the weights on photographs with true graphs, and measure them on held-out ones."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from scenelogic.knowledge.lexicon import lexicon
from scenelogic.options import Options
from scenelogic.perception.arrays import Floats, floats
from scenelogic.perception.regions.boxes import cells_in, overlap, with_margin
from scenelogic.perception.regions.calibration import SCALE, Calibration
from scenelogic.perception.regions.encoder import WIDTH
from scenelogic.perception.regions.finding import candidates, suggested
from scenelogic.perception.regions.naming import kind_features
from scenelogic.perception.regions.properties import choice_features, lone_features, weights_name
from scenelogic.perception.regions.proposals import OF_ANYTHING
from scenelogic.perception.regions.region import Region
from scenelogic.perception.regions.relations import action_evidence, needs_close_up, pair_logits
from scenelogic.perception.regions.training.graphs import Annotated, Graph
from scenelogic.perception.regions.view import View
from scenelogic.perception.regions.vocabulary import values_of, vocabulary
from scenelogic.perception.regions.words import DATA, PERSON, lineage, tables

FOLDS, _RANK = 3, 96
# A found region is in the right place if it overlaps a true box this much.
_HIT = 0.2


@dataclass(frozen=True, slots=True)
class Example:
    """A row of features for each alternative, and which are right. A yes-or-no example has a row of zeros for "no"."""

    fold: int
    rows: Floats
    right: list[bool]


def _yes_or_no(fold: int, features: Floats, holds: bool) -> Example:
    return Example(fold, np.stack([features, np.zeros_like(features)]), [holds, not holds])


def _minimise(parameters: list[torch.Tensor], loss: Callable[[], torch.Tensor], steps: int) -> None:
    optimiser = torch.optim.LBFGS(parameters, max_iter=steps, line_search_fn="strong_wolfe")

    def evaluate() -> torch.Tensor:
        optimiser.zero_grad()
        (value := loss()).backward()
        return value

    optimiser.step(evaluate)


def _fit(name: str, examples: list[Example], report: list[str]) -> Floats:
    """A conditional logit. The report gets its accuracy on held-out photographs, on all and on the sure examples."""
    pad = torch.nn.utils.rnn.pad_sequence
    rows = pad([torch.tensor(example.rows, dtype=torch.float64) for example in examples], batch_first=True)
    right = pad([torch.tensor(example.right) for example in examples], batch_first=True)
    present = pad([torch.ones(len(example.right), dtype=torch.bool) for example in examples], batch_first=True)
    folds = torch.tensor([example.fold for example in examples])

    def shares(weights: torch.Tensor) -> torch.Tensor:
        return (rows @ weights).masked_fill(~present, -1e4).softmax(dim=1)

    def fitted(used: torch.Tensor) -> torch.Tensor:
        weights = torch.zeros(rows.shape[2], dtype=torch.float64, requires_grad=True)
        _minimise(
            [weights], lambda: weights @ weights / 4 - ((shares(weights) * right).sum(1) + 1e-9)[used].log().sum(), 200
        )
        return weights.detach()

    held_out = sum(shares(fitted(folds != fold)) * (folds == fold)[:, None] for fold in range(FOLDS))
    confidence, choice = torch.as_tensor(held_out).max(dim=1)
    hits = right[range(len(right)), choice].double()
    sure = confidence >= Options.min_confidence
    report.append(
        f"| {name} | {len(hits)} | {hits.mean():.0%} | {sure.double().mean():.0%} | {hits[sure].mean():.0%} |"
    )
    return floats(fitted(folds >= 0).numpy())


def _fit_naming(regions: list[Region], weights: Calibration) -> Calibration:
    words = vocabulary()
    embeddings = torch.tensor(np.stack([region.embedding for region in regions]))
    targets = torch.tensor([words.index[region.label] for region in regions])
    vectors, frequency = torch.tensor(words.vectors), torch.tensor(words.counts).log()
    naming, correction = torch.tensor([0.8, 1.0], requires_grad=True), torch.zeros(WIDTH, WIDTH, requires_grad=True)

    def loss() -> torch.Tensor:
        logits = SCALE * (naming[0] * embeddings + embeddings @ correction) @ vectors.T + naming[1] * frequency
        return torch.nn.functional.cross_entropy(logits, targets) + 0.05 * correction.square().sum()

    _minimise([naming, correction], loss, 25)
    left, strengths, right = np.linalg.svd(correction.detach().numpy())
    return replace(weights, down=(left * strengths)[:, :_RANK], up=right[:_RANK], naming=naming.detach().numpy())


def _region_examples(
    fold: int, graph: Graph, view: View, graphs: list[Graph], random: np.random.Generator
) -> Iterator[tuple[str, Example]]:
    """Every annotated class, and as many others: half drawn from all photographs, and half from similar ones."""
    words = vocabulary()
    people = tuple(item.edges for item in graph.objects if PERSON in lineage(item.name))
    present = sorted(
        {item.name for item in graph.objects if item.name in words.index and PERSON not in lineage(item.name)}
    )
    related = {name for item in graph.objects for name in lineage(item.name)}
    absent = [name not in related and PERSON not in lineage(name) for name in words.classes]
    common, expected = words.counts**0.7 * absent, np.zeros(len(absent))
    for names in ({item.name for item in other.objects} & words.index.keys() for other in graphs):
        expected[[words.index[name] for name in names]] += (len(names & related) / len(names | related) + 0.01) ** 3
    odds = common / common.sum() + expected * absent / (expected @ absent)

    def is_hit(region: Region) -> bool:
        true = (item.edges for item in graph.objects if region.label in lineage(item.name))
        return any(overlap(region.edges, edges) >= _HIT for edges in true)

    for name in suggested(view, [name for name in words.basic_classes("object") if name != PERSON], OF_ANYTHING):
        for region, features in candidates(view, name, people):
            yield "unprompted", _yes_or_no(fold, features, is_hit(region))
    for name in [*present, *random.choice(words.classes, len(present), p=odds / odds.sum()).tolist()]:
        found = list(candidates(view, name, people))
        yield "presence", _yes_or_no(fold, found[0][1], name in present)
        for region, features in found if name in present else ():
            yield "placement", _yes_or_no(fold, features, is_hit(region))


def _value_examples(
    fold: int, graph: Graph, regions: list[Region], random: np.random.Generator
) -> Iterator[tuple[str, Example]]:
    kinds, independent = tables()["people"]["kinds"], tables()["types"]["independent"]
    for item, region in zip(graph.objects, regions, strict=True):
        if any(right := [kind in lineage(item.name) for kind in kinds]):
            yield "people", Example(fold, kind_features(region), right)
        for type_ in sorted({type_ for value in item.values for type_ in lexicon().types(value)}):
            values = values_of(type_)
            if not any(right := [value in item.values for value in values]):
                continue
            if type_ != "other":
                rows = choice_features(region, type_)
                yield weights_name(type_), Example(fold, rows, right)
            if type_ in independent:
                # People ask about what is plausible, so the false value is one that the class often has.
                odds = vocabulary().value_shares(item.name, type_, values)[0] ** 0.7 * np.logical_not(right)
                for value in (values[right.index(True)], random.choice(values, p=odds / odds.sum())):
                    features = lone_features(region, type_, value)
                    yield "lone", _yes_or_no(fold, features, value in item.values)


def _action_examples(
    fold: int, graph: Graph, regions: list[Region], actions: Counter[str], random: np.random.Generator
) -> Iterator[tuple[str, Example]]:
    """Each recorded action, and another verb for the same pair. Both also pose as verbs that the network lacks."""
    for subject, relation, object_ in graph.relations:
        if relation in actions:
            pair = regions[subject], regions[object_]
            others = [other for other in actions if other.split()[0] != relation.split()[0]]
            odds = np.sqrt([actions[other] for other in others])
            for verb in (relation, str(random.choice(others, p=odds / odds.sum()))):
                features = action_evidence(pair, verb, pair_logits([pair], verb)[0])
                if features[2]:
                    yield "action", _yes_or_no(fold, features, verb == relation)
                yield "action", _yes_or_no(fold, floats([0, features[1], 0, 1]), verb == relation)


def _is_described(item: Annotated) -> bool:
    return bool(item.values) or PERSON in lineage(item.name)


def write_calibration(graphs: list[Graph], images: Path) -> str:
    """Returns a table of the held-out accuracy of each part."""
    random, words = np.random.default_rng(0), vocabulary()
    graphs = [graph for graph in graphs if (images / f"{graph.id}.jpg").exists()]
    weights = Calibration(*[np.zeros(WIDTH, dtype=np.float32)] * len(Calibration.__slots__))
    regions = []
    for graph in tqdm(graphs, disable=None):
        view = View(images / f"{graph.id}.jpg", weights)
        regions.append([Region(view, item.name, item.edges, cells=cells_in(item.edges)) for item in graph.objects])
        for region in regions[-1]:
            _ = region.embedding
    everything = [region for some in regions for region in some]
    weights = replace(weights, mean=np.mean([region.embedding for region in everything], axis=0))
    for region in everything:
        region.embedding -= weights.mean
    pairs = zip(everything, (item for graph in graphs for item in graph.objects), strict=True)
    close_ups = [region.view.close_up(with_margin(item.edges)) for region, item in pairs if _is_described(item)]
    weights = replace(weights, close_mean=np.mean(close_ups, axis=0))

    def naming_without(fold: int) -> Calibration:
        used = (region for number, some in enumerate(regions) if number % FOLDS != fold for region in some)
        return _fit_naming([region for region in used if region.label in words.index], weights)

    # Regions are found with naming weights that have not seen the photograph, as they will be in use.
    namings = [naming_without(fold) for fold in range(FOLDS)]
    verbs = (relation for graph in graphs for _, relation, _ in graph.relations)
    actions = Counter(filter(needs_close_up, verbs))
    examples: dict[str, list[Example]] = {}
    for number, graph in enumerate(tqdm(graphs, disable=None)):
        fold = number % FOLDS
        view = View(images / f"{graph.id}.jpg", namings[fold])
        # The detector calls every man a person, so the fitting must not know better.
        labels = [PERSON if PERSON in lineage(item.name) else item.name for item in graph.objects]
        boxes = [
            Region(view, label, item.edges, prominent=True) for label, item in zip(labels, graph.objects, strict=True)
        ]
        for name, example in (
            *_region_examples(fold, graph, view, graphs, random),
            *_value_examples(fold, graph, boxes, random),
            *_action_examples(fold, graph, boxes, actions, random),
        ):
            examples.setdefault(name, []).append(example)

    report = ["| Part | Examples | Right | Sure | Of the sure, right |", "|---|---|---|---|---|"]
    final = replace(naming_without(-1), **{name: _fit(name, some, report) for name, some in sorted(examples.items())})
    np.savez_compressed(
        DATA / "calibration.npz", **{name: array.astype(np.float16) for name, array in asdict(final).items()}
    )
    return "\n".join(report)
