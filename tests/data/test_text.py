import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.text import counted, printable, spreadsheet_safe


@given(st.text(st.characters(max_codepoint=0x2100) | st.just("\udcff")))
def test_printable_text_is_one_line_that_a_terminal_only_shows(text):
    shown = printable(text)
    assert not {unicodedata.category(glyph) for glyph in shown} & {"Cc", "Cs", "Zl", "Zp"}
    assert printable(shown) == shown


def test_ordinary_text_is_left_alone():
    assert printable("Größe [/b] 'é' 数") == "Größe [/b] 'é' 数"


def test_messages_are_printable():
    assert str(InputError("a\x1b[2J\nb")) == "a\\x1b[2J\\nb"


@pytest.mark.parametrize("formula", ["=1+1", " =A1", "@SUM(A1)", "-1+2", "+cmd"])
def test_formulas_are_disarmed(formula):
    assert spreadsheet_safe(formula) == "'" + formula


@pytest.mark.parametrize("text", ["-1", "+1", "-0.5", "setosa", "a=b"])
def test_numbers_and_words_are_not_formulas(text):
    assert spreadsheet_safe(text) == text


def test_counted():
    assert [counted(1, "row"), counted(1200, "row")] == ["1 row", "1,200 rows"]
    assert counted(0, "class", "classes") == "0 classes"
