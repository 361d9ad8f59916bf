"""The keys that work in every pane. The footer, the help and the palette are made from these."""

from textual.binding import Binding

from .text.hints import KEYS


def bind(name: str, action: str, words: str, tooltip: str = "", show: bool = False) -> Binding:
    """`name` is the key's in `KEYS`, by which the user can change it."""
    return Binding(KEYS[name], action, words, show=show, tooltip=tooltip, id=name)


RUN_KEYS = [
    bind("epoch", "step('epoch')", "epoch", "Train for one epoch.", show=True),
    bind("sample", "step('sample')", "sample", "Train on one sample.", show=True),
    bind("back", "step('back')", "back", "Go back one epoch.", show=True),
    bind("play", "play(True)", "play", "Train at a pace to watch, or pause.", show=True),
    bind(
        "mistake",
        "step('mistake')",
        "mistake",
        "Train up to the next update: a perceptron's next mistake.",
    ),
    bind("finish", "play(False)", "finish", "Train to the end at full speed."),
    bind("reset", "reset", "reset", "Start the run again.", show=True),
    bind("back-a-sample", "step('back one sample')", "back a sample", "Go back one sample."),
    bind(
        "back-an-update",
        "step('back one update')",
        "back an update",
        "Go back to the update before.",
    ),
    bind(
        "practice",
        "dialog('practice')",
        "practice",
        "Work out each step yourself before it is shown.",
    ),
    bind("slower", "pace(-1)", "slower", "Play at half the pace."),
    bind("faster", "pace(1)", "faster", "Play at twice the pace."),
    bind(
        "previous-run", "previous_run", "previous run", "Swap with the run that this one replaced."
    ),
    bind(
        "edit-weights",
        "dialog('edit')",
        "edit weights",
        "Change the weights or the rate in mid-run.",
    ),
    bind(
        "your-rule",
        "dialog('rule')",
        "your rule",
        "Train by a Python file of your own; again reloads it.",
    ),
    bind("separable", "prove", "separable?", "Prove whether a plane splits the classes."),
    bind("pin-curve", "pin", "pin curve", "Keep this curve to compare with; again unpins."),
    bind(
        "pocket",
        "dialog('keeping')",
        "pocket",
        "The last, best, averaged and voted weights together.",
    ),
    bind(
        "compare",
        "dialog('compare')",
        "compare",
        "Repeat the run over seeds, folds, sizes or settings.",
    ),
]
SCREEN_KEYS = [
    bind(
        "settings",
        "dialog('settings')",
        "settings",
        "The learner, rate, features and more.",
        show=True,
    ),
    bind("open", "dialog('open')", "open", "Open an experiment, a file or your work.", show=True),
    bind("experiment", "dialog('experiment')", "experiment", "The same list, at the experiments."),
    bind("save", "dialog('save')", "save", "Save the run, a figure, a report or the data."),
    bind(
        "type-a-table", "dialog('table')", "type a table", "Type a small table, or change this one."
    ),
    bind("inspect", "dialog('reading')", "inspect", "See, and change, how the data was read."),
    bind("data-pane", "pane(1)", "Data pane", "Browse the samples."),
    bind("train-pane", "pane(2)", "Train pane", "Watch the run."),
    bind("draw-pane", "pane(3)", "Draw pane", "Try the model."),
    bind("next-pane", "next_pane(1)", "next pane", ""),
    bind("previous-pane", "next_pane(-1)", "previous pane", ""),
    bind("blocks", "blocks", "blocks", "Show pictures as blocks, or as their characters."),
    bind("zoom", "zoom", "zoom", "Give one pane the whole screen, or go back."),
    bind("tour", "tour(1)", "tour", "Start the guided tour, or its next lesson.", show=True),
    bind("end-tour", "tour(0)", "end tour", "Leave the guided tour."),
    bind("cancel", "cancel", "cancel", "Stop whatever is being worked on."),
    bind("theme", "app.switch_theme", "theme", "Switch between dark and light."),
    bind("palette", "app.command_palette", "palette", ""),
    bind("help", "dialog('help')", "help", "List the keys.", show=True),
    bind("quit", "app.leave", "quit", "Leave. Your drawing, points and edits are kept.", show=True),
]
