"""The second stage: the facts that a question is answered from, out of labels, pixels and commonsense."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from scenelogic.facts.linking import link
from scenelogic.facts.rule_set import RuleFile, RuleSet
from scenelogic.facts.scene import SceneFacts, scene_facts
from scenelogic.facts.uses import is_use, with_uses
from scenelogic.grammar.referring import as_description
from scenelogic.job import Job
from scenelogic.knowledge.lexicon import lexicon
from scenelogic.options import Options
from scenelogic.perception.plugins import load_estimators, with_concepts
from scenelogic.perception.sources import closer_look, first_look, without_instances
from scenelogic.scenes.entry import Entry
from scenelogic.scenes.memory import open_entry
from scenelogic.scenes.scene import Scene
from scenelogic.scenes.sources import entry_image
from scenelogic.stages.trace import Aim, Trace

_NO_STORE = "Uses come from a commonsense store. Make one with: scenelogic knowledge import DUMP"


class Evidence:
    """Holds the user's rules and estimators, and the facts of the latest scenes."""

    def __init__(self, options: Options, rule_files: Sequence[RuleFile]) -> None:
        self.options, self.rule_files = options, rule_files
        self.estimators = load_estimators(options.estimators)
        self.rule_set = lru_cache(maxsize=None)(self._rule_set)
        self.facts_of = lru_cache(maxsize=64)(self._facts_of)
        # Making these has faulty rules fail now, not once for each job.
        self.no_facts = self.facts_of(Scene("", ()))

    def open(self, job: Job) -> Entry:
        return open_entry(job.source, job.scene, self.options.labelling, self.options.images)

    def load(self, source: Scene | Entry) -> SceneFacts:
        """The facts that every question starts from: annotations, or the instances in an image."""
        return self.facts_of(source if isinstance(source, Scene) else first_look(source, self.options))

    def everything(self, job: Job) -> SceneFacts:
        """The facts of the job's scene, with the commonest attributes of each object in an image."""
        facts = self.load(entry := self.open(job))
        chances = closer_look(entry, facts, None, self.options, self.estimators)
        return self.facts_of(chances.with_probable_values()) if chances else facts

    def perceive(self, trace: Trace, aim: Aim) -> Trace:
        """Put the graph into the scene's own words, and gather the facts that it needs."""
        entry = self.open(trace.job)
        if image := entry_image(entry, self.options.images):
            trace = trace.having(image=image)
        if not (trace.graph or aim.guess):
            return trace
        facts = trace.facts
        if facts is self.no_facts:
            # A rule may read any object, and so may a looser form of the question.
            graph = None if aim.guess or self.rule_files else trace.graph
            facts = self.load((graph and without_instances(entry, graph, self.options)) or entry)
        trace = trace.having(facts=facts, facts_from="labels" if entry.reader else "pixels")
        if not trace.graph:
            return trace
        graph = link(trace.graph, facts)
        if aim.purpose == "locate":
            graph = link(as_description(graph), facts)
        return self.gather(trace.having(graph=graph))

    def gather(self, trace: Trace) -> Trace:
        """Add to the first look what the trace's graph, which is in canonical words, needs of image and commonsense."""
        graph, facts = trace.graph, trace.facts
        assert graph
        if chances := closer_look(self.open(trace.job), facts, graph, self.options, self.estimators):
            trace = trace.having(chances=chances).with_pixels()
            facts = self.facts_of(chances.world(chances.likeliest()))
        labels = [c.label for node in graph.nodes for c in node.conditions if c.kind == "property"]
        labels += [label for kind, label in facts.rules.depends if kind == "property"]
        if uses := [label for label in dict.fromkeys(labels) if is_use(label) and not facts.knows("property", label)]:
            from scenelogic.knowledge.store import store_path

            if not (store_path(self.options.knowledge).exists() or self.options.knowledge):
                return trace.having(facts=facts, notes=(*trace.notes, _NO_STORE))
            trace = trace.having(uses=tuple(uses))
            facts = self.facts_in(facts.scene, trace)
        return trace if facts is trace.facts else trace.having(facts=facts)

    def facts_in(self, scene: Scene, trace: Trace) -> SceneFacts:
        """The facts of one form of the trace's scene, with the commonsense that the trace needs."""
        if trace.uses:
            from scenelogic.knowledge.store import store_path

            scene = with_uses(scene, trace.uses, trace.facts.rules.words, store_path(self.options.knowledge))
        return scene_facts(scene, trace.facts.rules)

    def _facts_of(self, scene: Scene) -> SceneFacts:
        return scene_facts(scene, self.rule_set(scene.domain))

    def _rule_set(self, domain: str) -> RuleSet:
        if self.rule_files:
            from scenelogic.reasoner.user_rules import load_rules

            rules = load_rules(self.rule_files, domain)
        else:
            rules = RuleSet((), lexicon(domain))
        return with_concepts(replace(rules, single=self.options.single), self.estimators)
