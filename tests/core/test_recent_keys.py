"""Which batches of changes are taken for several cursors."""

import pytest
from support import Writer

from nextword_lsp.text.buffer import Place


@pytest.mark.both_speeds
@pytest.mark.parametrize(("removed", "ghost"), [("  ", "nment"), ("x", "")])
def test_trimming_white_space_is_not_a_key_at_several_cursors(removed, ghost):
    writer = Writer()
    name, place = writer.open(
        f"One{removed}\nTwo{removed}\n\nThe enviro$0\n\nThe environment matters. The environment suffers."
    )
    writer.engine.edit(name, [((Place(line, 3), Place(line, 3 + len(removed))), "") for line in (1, 0)])
    assert writer.engine.ghost_text(name, place) == ghost
