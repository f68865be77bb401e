"""The real server, with ghost text that depends only on the column of the cursor."""

from nextword_lsp.complete.ghost import Occasion
from nextword_lsp.engine import Engine
from nextword_lsp.lsp.server import run_server

SURE, LIKELY, WITH_NETWORK, UNLIKELY, SLOW_NETWORK = range(5)
slow_answers = ["", "", "", "late"]
answers_after_pause = {LIKELY: ["likely"] * 99, WITH_NETWORK: ["", "from the network"]}
kept = {}


def ghost_text(engine, name, place, occasion):
    Engine.is_network_pending = place.column in (WITH_NETWORK, SLOW_NETWORK)
    if place.column == SLOW_NETWORK and occasion is Occasion.TYPING:
        return slow_answers.pop(0)
    if occasion is Occasion.PAUSED:
        return answers_after_pause.get(place.column, [""]).pop(0)
    return "sure" if place.column == SURE else kept.get(place, "")


if __name__ == "__main__":
    Engine.ghost_text = ghost_text
    Engine.keep_ghost = lambda engine, name, place, text: kept.update({place: f"kept {text}"})
    run_server()
