"""No-break spaces survive in verbatim matches."""

import pytest


@pytest.mark.both_speeds
@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
@pytest.mark.parametrize(
    ("start", "rest"),
    [("Qui prend les notes cette sem", "aine_?"), ("Le mot du jour es", "t «_bonjour_» pour tous")],
)
def test_a_repeated_line_keeps_its_no_break_spaces(writer, start, rest, space):
    rest = rest.replace("_", space)
    assert writer.ghost(f"{start}{rest}\n\n" * 6 + start + "$0") == rest
