"""The keys that work in every pane. The footer, the help and the palette are made from these."""

from textual.binding import Binding


def _key(keys: str, action: str, name: str, tooltip: str, show: bool = False) -> Binding:
    return Binding(keys, action, name, show=show, tooltip=tooltip, id=name)


RUN_KEYS = [
    _key("n,space", "step('epoch')", "epoch", "Train for one epoch.", show=True),
    _key("p", "play(True)", "play", "Train at a pace to watch, or pause.", show=True),
    _key("s", "step('sample')", "sample", "Train on one sample.", show=True),
    _key("b", "step('back')", "back", "Go back one epoch.", show=True),
    _key(
        "m",
        "step('mistake')",
        "mistake",
        "Train up to the next update: a perceptron's next mistake.",
        show=True,
    ),
    _key("f", "play(False)", "finish", "Train to the end at full speed.", show=True),
    _key("r", "reset", "reset", "Start the run again.", show=True),
    _key("comma", "step('back one sample')", "back a sample", "Go back one sample."),
    _key("M", "step('back one update')", "back an update", "Go back to the update before."),
    _key("P", "dialog('practice')", "practice", "Work out each step yourself before it is shown."),
    _key("B", "previous_run", "previous run", "Swap with the run that this one replaced."),
    _key("i", "dialog('edit')", "edit weights", "Change the weights or the rate in mid-run."),
    _key(
        "L", "dialog('rule')", "your rule", "Train by a Python file of your own; again reloads it."
    ),
    _key("y", "dialog('proof')", "separable?", "Prove whether a plane splits the classes."),
    _key("k", "pin", "pin curve", "Keep this curve to compare with; again unpins."),
    _key(
        "K", "dialog('keeping')", "pocket", "The last, best, averaged and voted weights together."
    ),
    _key(
        "C", "dialog('compare')", "compare", "Repeat the run over seeds, folds, sizes or settings."
    ),
]
SCREEN_KEYS = [
    _key("x", "dialog('experiment')", "experiment", "Choose a built-in experiment.", show=True),
    _key("t", "dialog('settings')", "settings", "The learner, rate, features and more.", show=True),
    _key(
        "o",
        "dialog('open')",
        "open",
        "Open a dataset, a picture, or a saved or kept run.",
        show=True,
    ),
    _key(
        "S,ctrl+s", "dialog('save')", "save", "Save the run, the drawing or an export.", show=True
    ),
    _key("N", "dialog('table')", "type a table", "Type a small table, or change this one."),
    _key("I", "dialog('reading')", "inspect", "See, and change, how the data was read."),
    _key("1", "pane(1)", "Data pane", "Browse the samples."),
    _key("2", "pane(2)", "Train pane", "Watch the run."),
    _key("3", "pane(3)", "Draw pane", "Try the model."),
    _key("tab", "next_pane(1)", "next pane", ""),
    _key("shift+tab", "next_pane(-1)", "previous pane", ""),
    _key("z", "zoom", "zoom", "Give one pane the whole screen, or go back."),
    _key("g", "tour(1)", "tour", "Start the guided tour, or its next lesson."),
    _key("G", "tour(0)", "end tour", "Leave the guided tour."),
    _key("escape", "cancel", "cancel", "Stop whatever is being worked on."),
    _key("T", "app.switch_theme", "theme", "Switch between dark and light."),
    _key("colon", "app.command_palette", "palette", ""),
    _key("question_mark", "dialog('help')", "help", "List the keys.", show=True),
    _key("q", "app.leave", "quit", "Leave. Your drawing, points and edits are kept.", show=True),
]
