"""The errors that users can cause. Each message gives the place, the cause and the way out."""

from collections.abc import Iterator
from contextlib import contextmanager


class ScenelogicError(Exception):
    """Bad input or usage. The command line prints the message and exits with status 2."""


class SourceError(ScenelogicError):
    """An image or annotation file cannot be used."""


class Unlabelled(SourceError):
    """An image among labelled ones has no labels, so nothing can be decided about it."""


class GraphError(ScenelogicError):
    """A token sequence is malformed."""


class RuleError(ScenelogicError):
    """A user's rule file cannot be run."""


class TimedOut(RuleError):
    """Solving was stopped at the time limit."""


class NotUnderstood(ScenelogicError):
    """A question has no graph, where one is needed. This is no answer, not bad input: the exit status is 1."""


class ModelError(ScenelogicError):
    """A neural model cannot be loaded."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import of an optional library into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModelError(
            f"{purpose} needs '{error.name}'. In the scenelogic folder, run: pip install \".[{extra}]\""
        ) from error
