"""This gathers the functions that check or write a format, and is loaded only to save."""

from ....engine.plots.figures import save_figure
from ....engine.storage.exports import (
    check_is_table,
    check_traceable,
    export_history,
    export_predictions,
    export_table,
    export_trace,
    export_weights,
)
from ....engine.storage.run_file import export_run
from ....engine.storage.standalone import check_standalone, export_python
from ....engine.storage.weights_file import check_one_unit
from ...text.report import export_report
from ...text.worksheet import check_worksheet, export_worksheet

__all__ = [
    "check_is_table",
    "check_one_unit",
    "check_standalone",
    "check_traceable",
    "check_worksheet",
    "export_history",
    "export_predictions",
    "export_python",
    "export_report",
    "export_run",
    "export_table",
    "export_trace",
    "export_weights",
    "export_worksheet",
    "save_figure",
]
