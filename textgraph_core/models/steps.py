"""How a model names its steps, so that the formula which a lesson shows is the one that ran.

    step(AGGREGATION, "a = Âh")
    a = keep(self.aggregate(A, h))

`step` gives the name and formula of what the next `keep` passes through. Outside `recording`,
neither does anything.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from textgraph_core.errors import TextGraphError

# The steps that lessons look for. Any other name will do for the rest, and a step that gives one
# number for each node is shown by its name when a word is clicked.
INPUT = "input"  # the nodes' states before any message
AGGREGATION = "aggregation"  # one round of messages, combined
UPDATE = "update"  # the states after that round, unless they are the aggregation itself
POOLING = "pooling"  # from the nodes to one vector for the document
LOGITS = "logits"


@dataclass(eq=False)
class Step:
    name: str
    formula: str
    value: Any = None
    detail: Any = None  # what the operation inside it adds, such as the messages one by one


@dataclass
class _Recording:
    done: list[Step] = field(default_factory=list)
    begun: list[Step] = field(default_factory=list)  # an operation may have steps of its own
    instead: Mapping[int, Any] = field(default_factory=dict)


# Each thread has its own, as the app's tabs share one model.
_current: ContextVar[_Recording | None] = ContextVar("recording", default=None)


def step(name: str, formula: str) -> None:
    if current := _current.get():
        current.begun.append(Step(name, formula))


def keep[T](value: T) -> T:
    if current := _current.get():
        value = current.instead.get(len(current.done), value)
        current.done.append(current.begun.pop())
        current.done[-1].value = value
    return value


def step_in_progress() -> Step | None:
    """For an operation to add its `detail` to, while recording."""
    current = _current.get()
    return current.begun[-1] if current and current.begun else None


@contextmanager
def recording(instead: Mapping[int, Any] | None = None) -> Iterator[list[Step]]:
    """Yields a list that fills with the steps, in the order in which they end.

    `instead` has values, by place in that list, for the model to go on with in place of its own.
    """
    current = _Recording(instead=instead or {})
    token = _current.set(current)
    try:
        yield current.done
    finally:
        _current.reset(token)


def first_named(steps: list[Step], name: str) -> Step:
    for one in steps:
        if one.name == name:
            return one
    raise TextGraphError(
        "This view needs the model to name its {name} step, and it does not.", name=name
    )


def state_steps(steps: list[Step]) -> list[Step]:
    """Those that give the nodes' states: before the first round, and after each."""
    states = [first_named(steps, INPUT)]
    for one in steps:
        if one.name == AGGREGATION:
            states.append(one)
        elif one.name == UPDATE:
            states[-1] = one
    return states
