"""Which actions the token grammar allows next, so that every decoded sequence parses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from lark import Token, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from scenelogic.grammar.parser import token_grammar

REFUSE = "<refuse>"
MAX_DEPTH = 12
_MAX_STATES = 50_000


@dataclass(eq=False)
class State:
    """A point in a sequence. `allowed` has an entry for each fixed token, then for copying a word and a number."""

    allowed: np.ndarray[Any, np.dtype[np.bool_]]
    terminals: Sequence[str | None] = ()
    parser: InteractiveParser | None = None
    depth: int = 0
    following: dict[int, "State | None"] = field(default_factory=dict)

    @cached_property
    def penalties(self) -> np.ndarray[Any, np.dtype[np.float32]]:
        """What `allowed` adds to each score, and last to that of padding."""
        return np.where([*self.allowed, False], 0, -np.inf).astype(np.float32)


class Automaton:
    """The grammar's LALR parser over the decoder's actions, with each step remembered."""

    def __init__(self, tokens: Sequence[str]) -> None:
        grammar = token_grammar()
        # A keyword wins over a word where the grammar expects both.
        patterns = sorted(grammar.terminals, key=lambda terminal: terminal.pattern.type != "str")
        matchers = [(terminal.name, re.compile(terminal.pattern.to_regexp()).fullmatch) for terminal in patterns]
        self._terminals = [[name for name, matches in matchers if matches(token)] for token in tokens]
        self._terminals += [["WORD"], ["INT"]]
        self._choices: dict[frozenset[str], tuple[Any, list[str | None]]] = {}
        self._states: dict[tuple[Any, ...], State] = {}
        self.word, self.number = len(tokens), len(tokens) + 1
        self.finished = State(np.zeros(len(tokens) + 2, bool))
        # A refusal is the one sequence outside the grammar: <refuse> and the word that is in the way.
        refusing = State(self.finished.allowed.copy(), following=dict.fromkeys((self.word, self.number), self.finished))
        refusing.allowed[[self.word, self.number]] = True
        self.graph_start = self._state(grammar.parse_interactive(), 0)
        self.start = State(self.graph_start.allowed.copy(), self.graph_start.terminals, self.graph_start.parser)
        self.start.allowed[tokens.index(REFUSE)] = True
        self.start.following[tokens.index(REFUSE)] = refusing

    def step(self, state: State, action: int) -> State | None:
        """The state after a fixed token's index, `self.word` or `self.number`. None if it leads nowhere."""
        if action not in state.following:
            terminal = state.terminals[action]
            assert state.parser and terminal
            parser = state.parser.copy(deepcopy_values=False)
            depth = state.depth + (terminal == "OPEN") - (terminal == "CLOSE")
            try:
                parser.feed_token(Token(terminal, ""))
            except UnexpectedToken:
                return None
            if depth > MAX_DEPTH:
                return None
            following = self._state(parser, depth) if depth else self.finished
            if len(self._states) >= _MAX_STATES:
                return following
            state.following[action] = following
        return state.following[action]

    def _state(self, parser: InteractiveParser, depth: int) -> State:
        key = tuple(parser.parser_state.state_stack)
        if key in self._states:
            return self._states[key]
        # Only the parser's states matter here, not the tree that it would build.
        parser.parser_state.parse_conf.callbacks = {}
        choices = frozenset(parser.choices())
        if "OPEN" in choices:
            choices -= {"INT"}  # the model writes nodes in brackets, never by number
        if choices not in self._choices:
            terminals = [next((name for name in names if name in choices), None) for names in self._terminals]
            self._choices[choices] = np.array([terminal is not None for terminal in terminals]), terminals
        state = State(*self._choices[choices], parser, depth)
        if len(self._states) < _MAX_STATES:
            self._states[key] = state
        return state
