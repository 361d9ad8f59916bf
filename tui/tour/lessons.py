"""The guided tour. A lesson is data: what to set up, what to ask for, and what to wait for.

Names in square brackets are keys. Names in braces are figures of the live run, from `scene.py`,
as are the conditions that a task waits for (`until`) and that its words rest on (`given`).
"""

from collections.abc import Mapping
from typing import NamedTuple


class Task(NamedTuple):
    text: str
    until: str = ""  # the last task of a lesson waits for nothing: it says what was found
    pane: int = 2
    given: str = ""


class Lesson(NamedTuple):
    title: str
    experiment: str
    tasks: tuple[Task, ...]
    settings: Mapping[str, object] = {}


TOUR = (
    Lesson(
        "One update by hand",
        "and",
        (
            Task(
                "A perceptron answers 1 if w·x + b is above 0. For AND, only (1, 1) should. "
                "Press [sample] until it gets a sample wrong.",
                "an update",
            ),
            Task(
                "{step} Now w = {weights} and b = {bias}. Press [play] to let it go on.",
                "the end",
            ),
            Task(
                "That one rule, used {mistakes} times, found w = {weights} and b = {bias}.",
                given="the end",
            ),
        ),
    ),
    Lesson(
        "The line moves",
        "blobs",
        (
            Task(
                "With two inputs, w·x + b = 0 is a line. Press [mistake]: each mistake swings it "
                "toward the marked point. Go on until the mistakes run out.",
                "the end",
                3,
            ),
            Task(
                "It settled after {mistakes} mistakes, on a line with each class on its own side.",
                pane=3,
                given="the end",
            ),
        ),
    ),
    Lesson(
        "XOR fails",
        "xor",
        (
            Task(
                "XOR is 1 when just one input is. Press [finish], and see where the line ends up.",
                "the end",
                3,
            ),
            Task(
                "It gets only {train} right. Does it need longer? Press [separable] for a proof.",
                "a proof",
                3,
                given="the end",
            ),
            Task(
                "The segment between the 1s crosses the one between the 0s. No line can have the "
                "crossing on both its sides, so no patience will change that.",
                pane=3,
            ),
        ),
    ),
    Lesson(
        "XOR solved",
        "xor",
        (
            Task(
                "Two hidden units now move the samples to new places, h1 and h2. Press [play] to "
                "watch them move, and [finish] when you have seen enough.",
                "the end",
            ),
            Task(
                "In hidden space one line is enough: {train} right. Press [next-view] for the "
                "network's wires and numbers.",
                given="the end",
            ),
        ),
        {"learner": "mlp", "hidden": "2", "optimiser": "plain"},
    ),
    Lesson(
        "Sum converges",
        "sum",
        (
            Task(
                "Ten inputs now: is their sum at least 0? Press [epoch] for an epoch, one pass "
                "over the samples, until it stops.",
                "the end",
            ),
            Task(
                "After {epochs} epochs the weights run from {weight_range}: near to equal, as in a "
                "sum. It is right on {all_inputs} of all possible inputs.",
                given="the end",
            ),
        ),
    ),
    Lesson(
        "Parity fails",
        "parity",
        (
            Task(
                "The same bits, but is their product positive? Press [finish] to train to the end.",
                "the end",
            ),
            Task(
                "{epochs} epochs, and it is right on {all_inputs} of all inputs. Does it need "
                "longer? Press [separable] for a proof.",
                "a proof",
                given="the end",
            ),
            Task(
                "Four of the samples form an XOR, which no plane can split. No rate and no "
                "patience will change that."
            ),
        ),
    ),
    Lesson(
        "The 8-detector",
        "eight",
        (
            Task(
                "Each pixel is an input, and the question is: is this an 8? Press [play].",
                "the end",
            ),
            Task(
                "{last_mistakes} mistakes in the last epoch, yet {unseen} right "
                "on unseen digits: it "
                "learned where ink lay in {samples} pictures, not what an 8 is.",
                given="the end",
            ),
        ),
    ),
    Lesson(
        "Your own digit",
        "digits",
        (
            Task(
                "The same rule, but the ink is centred first and described by its stroke "
                "directions. Press [finish] to train on all ten digits.",
                "the end",
                3,
            ),
            Task(
                "It gets {unseen} of unseen digits right. Now draw a digit of your own in Draw, "
                "with the mouse. Of the picture there, it says: {verdict}.",
                pane=3,
                given="the end",
            ),
        ),
    ),
)
# These are offered after the tour.
MORE_LESSONS = (
    Lesson(
        "A margin",
        "blobs",
        (
            Task(
                "An SVM also updates on a right answer that is too close: inside the dotted band, "
                "where y·s ≤ 1. Press [play], and watch the band narrow.",
                "the end",
                3,
            ),
            Task(
                "After {updates} updates, {in_margin} of the points are inside the band. The "
                "nearest is {clearance} from the line, where the perceptron's line stopped "
                "{plain_clearance} away.",
                pane=3,
                given="the end",
            ),
        ),
        {"learner": "svm", "rate": 0.1},
    ),
    Lesson(
        "Adaline against the perceptron",
        "moons",
        (
            Task(
                "No line splits these, so the perceptron's never rests. Adaline learns from how "
                "far each score is from ±1, right or wrong. Press [finish].",
                "the end",
                3,
            ),
            Task(
                "Over the last 20 epochs Adaline had {late_range} right; the perceptron, with the "
                "same points, swings from {plain_late_range}. A smooth loss settles.",
                pane=3,
                given="the end",
            ),
        ),
        {"learner": "adaline", "rate": 0.01},
    ),
    Lesson(
        "A hidden layer learns parity",
        "parity",
        (
            Task(
                "Parity again, with {hidden} hidden units between the bits and the answer. "
                "Press [play] and watch the curve.",
                "the end",
            ),
            Task(
                "Now it is right on {all_inputs} of all inputs, and on {never_seen} of those "
                "that it never saw. [next-view] leads to what the hidden units respond to.",
                given="the end",
            ),
        ),
        {"learner": "mlp"},
    ),
)
LESSONS = (*TOUR, *MORE_LESSONS)
