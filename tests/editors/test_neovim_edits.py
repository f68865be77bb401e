"""The server's edits of typed text in Neovim: autocorrect, short forms and the spaces of list mode."""

import re

import pytest
from editors.neovim_session import LIST, SLOW, configuration, needs_neovim, write

pytestmark = needs_neovim

REPLACING = "autoCorrect = true, shortForms = { lmk = 'let me know', adr = 'Café Row\\nLeith' }"
MODES = [pytest.param(REPLACING, id="ghost"), pytest.param(f"{REPLACING}, {LIST}", id="list")]

# Holds each edit for `delay()` milliseconds, and while `is_holding`. `replies` collects the answers.
SLOW_LINK = """
    local apply = vim.lsp.config.nextword.handlers['workspace/applyEdit']
    replies, held, is_holding, delay = {}, 0, false, function() return 0 end
    local function sleep(milliseconds)
      local thread = coroutine.running()
      vim.defer_fn(function() coroutine.resume(thread) end, milliseconds)
      coroutine.yield()
    end
    local function apply_late(...)
      held = held + 1
      repeat sleep(delay()) until not is_holding
      held = held - 1
      table.insert(replies, apply(...))
      return replies[#replies]
    end
    vim.lsp.config('nextword', { handlers = { ['workspace/applyEdit'] = apply_late } })
"""


@pytest.mark.parametrize("options", MODES)
def test_a_replaced_word_is_marked_for_a_moment_and_the_cursor_stays_behind_it(tmp_path, options):
    steps = """
        keys('🙂 We saw teh ') marked('the') text('🙂 We saw the $0') marked('')
        burst('it.<Left><Left><Left>') slowly('lmk, ') text('🙂 We saw the let me know, $0it.')
        keys('<Esc>o') slowly('adr<CR>') line('^$') slowly('ok')
    """
    assert write(tmp_path, configuration(options), steps)[1:] == ["Café Row", "Leith", "ok"]


@pytest.mark.parametrize("options", MODES)
def test_backspace_restores_what_was_typed(tmp_path, options):
    steps = """
        slowly('We saw teh ') text('We saw the $0') keys('<BS>') text('We saw teh$0')
        slowly(' and teh lmk<CR>') text('We saw teh and teh let me know\\n$0')
        keys('<BS>') text('We saw teh and teh lmk$0')
    """
    write(tmp_path, configuration(options), steps)


@pytest.mark.parametrize("options", MODES)
def test_a_replacement_starts_an_undo_step(tmp_path, options):
    steps = """
        slowly('We saw teh <Esc>') line('^We saw the $') slowly('u') line('^We saw teh $')
        slowly('oPlease lmk soon<Esc>') line('^Please let me know soon$')
        slowly('u')
    """
    assert write(tmp_path, configuration(options), steps) == ["We saw teh ", "Please lmk "]


def test_a_stale_edit_is_refused_in_silence_and_sent_again(tmp_path):
    """The held edits are released in any order, and only the newest may be applied."""
    steps = """
        lua('is_holding = true') keys('We saw teh ') holds('held == 1') keys('house') settle()
        lua('is_holding = false') text('We saw the house$0')
        holds('#replies > 1 and held == 0')
        holds('#vim.tbl_filter(function(reply) return reply.applied end, replies) == 1')
        holds([[not vim.fn.execute('messages'):find('newer')]])
    """
    write(tmp_path, configuration(REPLACING) + SLOW_LINK, steps)


def test_an_edit_is_refused_for_a_change_that_neovim_has_not_sent_yet(tmp_path):
    debounce = "vim.lsp.config('nextword', { flags = { debounce_text_changes = 60000 } })"
    steps = """
        lua('is_holding = true') slowly('We saw teh ') holds('held == 1')
        keys('<Home>So ') lua('is_holding = false') holds('replies[1] and replies[1].applied == false')
        line('^So We saw teh $')
    """
    write(tmp_path, configuration(REPLACING) + SLOW_LINK + debounce, steps)


@pytest.mark.parametrize("options", MODES)
@pytest.mark.parametrize("longest_delay", [0, 120])
def test_no_typed_character_is_lost_at_40_milliseconds_a_key(tmp_path, options, longest_delay):
    steps = f"""
        lua('math.randomseed(1) delay = function() return math.random(0, {longest_delay}) end')
        keys('We saw teh house, becuase it was near.<CR>Please lmk if teh rest is somethign new.', 40)
        repeat settle() until lua('return held') == 0
    """
    text = "\n".join(write(tmp_path, configuration(options) + SLOW_LINK, steps))
    # An edit that is overtaken for too long may be dropped, but only its own word can differ.
    assert re.fullmatch(
        r"We saw (teh|the) house, (becuase|because) it was near\.\n"
        r"Please (lmk|let me know) if (teh|the) rest is (somethign|something) new\.",
        text,
    )
    assert "let me know" in text


@pytest.mark.parametrize("press", ["slowly", "keys", "burst"])
def test_a_pick_gets_its_space_only_before_a_word(tmp_path, press):
    endings = {
        ", Anne": "much, Anne",
        "indeed": "much indeed",
        " indeed": "much indeed",
        "(truly)": "much (truly)",
        "x<BS>.": "much.",
        "<CR>": "much\\n",
        "": "much",
    }
    steps = "".join(
        f"""
        keys('<Esc>ggcGThank you very m') list('much') keys('<Tab>') {press}('{keys}')
        text('Thank you very {expected}$0')
        """
        for keys, expected in endings.items()
    )
    write(tmp_path, configuration(LIST), steps)


def test_picks_follow_one_another_inside_brackets(tmp_path):
    steps = """
        keys('So () we said.<Esc>F)iThank you very m') list('much') slowly('<Tab>') list('.+')
        local word = item(1) slowly('<Tab>') text('So (Thank you very much ' .. word .. '$0) we said.')
    """
    write(tmp_path, configuration(LIST), steps)


def test_a_pick_is_right_while_the_space_before_it_is_late(tmp_path):
    steps = """
        keys('Thank you v') list('very') slowly('<Tab>') lua('is_holding = true')
        keys('m') list('much') keys('<Tab>') lua('is_holding = false') holds('held == 0')
        text('Thank you very much$0')
    """
    write(tmp_path, configuration(LIST) + SLOW_LINK, steps)


def test_a_supplied_space_is_no_undo_step(tmp_path):
    steps = """
        keys('Thank you very <Esc>am') list('much') slowly('<Tab>x') text('Thank you very much x$0')
        slowly('<Esc>u')
    """
    assert write(tmp_path, configuration(LIST), steps) == ["Thank you very "]


def test_a_short_form_leads_the_list(tmp_path):
    steps = "keys('Please lmk') list('let me know') slowly('<Tab>soon') text('Please let me know soon$0')"
    write(tmp_path, configuration(f"{REPLACING}, {LIST}"), steps)


def test_a_space_typed_after_ghost_text_in_front_of_a_word_is_not_doubled(tmp_path):
    steps = """
        burst('Thank you very today<Esc>Fti') slowly('m<C-l>') ghost('^uch')
        slowly('<Tab> ') line('^Thank you very much.* today$')
    """
    [line] = write(tmp_path, configuration(SLOW), steps)
    assert line == " ".join(line.split())


def test_deleting_the_space_in_normal_mode_keeps_the_replacement(tmp_path):
    steps = """
        slowly('Please lmk <Esc>x') line('^Please let me know$')
        slowly('oWe saw teh ') line('^We saw the $') slowly('<Esc>:s/ $//<CR>')
    """
    assert write(tmp_path, configuration(REPLACING), steps) == ["Please let me know", "We saw the"]


def test_an_edit_that_comes_after_escape_is_still_made(tmp_path):
    steps = """
        lua('is_holding = true') slowly('We saw teh <Esc>') lua('is_holding = false') line('^We saw the $')
    """
    write(tmp_path, configuration(REPLACING) + SLOW_LINK, steps)


def test_a_word_is_replaced_in_front_of_one_with_the_same_first_letter(tmp_path):
    steps = "burst('We saw big houses<Esc>Fbi') slowly('becuase ') text('We saw because $0big houses')"
    write(tmp_path, configuration(REPLACING), steps)


def test_a_word_that_textwidth_moves_to_the_next_line_is_still_spaced_and_corrected(tmp_path):
    steps = """
        lua('vim.bo.textwidth = 18') keys('Thank you very m') list('much')
        slowly('<Tab>for us, becuase ') text('Thank you very\\nmuch for us,\\nbecause $0')
    """
    write(tmp_path, configuration(f"{REPLACING}, {LIST}"), steps)


@pytest.mark.parametrize("reload", ["edit", "checktime"])
def test_words_are_replaced_after_the_file_is_reloaded(tmp_path, reload):
    steps = f"""
        keys('<Esc>:write<CR>') lua([[vim.fn.writefile({{ 'Changed.' }}, 'draft.md') vim.cmd('{reload}')]])
        line('Changed') holds('#vim.lsp.get_clients({{ bufnr = 0 }}) == 1') slowly('oWe saw teh ')
    """
    assert write(tmp_path, configuration(REPLACING), steps) == ["Changed.", "We saw the "]
