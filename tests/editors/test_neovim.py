"""The Neovim plugin's ghost text, list, keys and commands."""

import json
import re
import shutil
from pathlib import Path

import pytest
from editors.neovim_session import HERE, LIST, SLOW, configuration, needs_neovim, write

pytestmark = needs_neovim


def test_tab_after_an_accept_asks_for_a_word_and_the_next_takes_it(tmp_path: Path) -> None:
    steps = """
        keys('Thank you very ') no_ghost() keys('<C-l>') ghost('^much') keys('<Tab>') line('much')
        no_ghost() keys('<Tab>') ghost('^ ?%S') keys('<Tab>') line('much ?%S')
    """
    never_sure = configuration("ghostConfidence = 1, ghostPause = 0, typingSpeed = 45")
    [line] = write(tmp_path, never_sure, steps)
    assert re.fullmatch(r"Thank you very much( ?\S+)+", line)


def test_quick_tabs_insert_no_white_space(tmp_path: Path) -> None:
    steps = "keys('Thank you very m') ghost('^uch') burst('<Tab><Tab><Tab>') keys('<Tab><Tab><Tab>') settle()"
    [line] = write(tmp_path, configuration(SLOW), steps)
    assert line.startswith("Thank you very much") and line == " ".join(line.split())


@pytest.mark.parametrize("key", ["<C-Right>", "<M-Right>"])
def test_a_key_takes_one_word_and_leaves_the_rest(tmp_path: Path, key: str) -> None:
    steps = f"""
        keys('Minutes taken by Ott') retype('t', '^oline Brackwater')
        keys('{key}') ghost('^ Brackwater') keys('{key}') line('Brackwater')
    """
    assert write(tmp_path, configuration(SLOW), steps) == ["Minutes taken by Ottoline Brackwater"]


def test_letters_typed_through_ghost_text_are_not_doubled(tmp_path: Path) -> None:
    steps = "keys('Thank you very m') ghost('^uch') burst('u<Tab>') line('much')"
    [line] = write(tmp_path, configuration(SLOW), steps)
    assert re.fullmatch(r"Thank you very much( \w+)*", line)


@pytest.mark.parametrize(
    ("name", "marker", "start_in"),
    [("draft.md", ".obsidian", "inner"), ("draft.qmd", ".git", "inner"), ("draft.md", "unmarked", ".")],
)
def test_the_folder_of_notes_is_found(tmp_path: Path, name, marker, start_in) -> None:
    steps = "root('/writing$')"
    write(tmp_path, configuration(), steps, name, marker=marker, start_in=start_in)


def test_the_home_folder_is_not_taken_for_one(tmp_path: Path) -> None:
    write(tmp_path, configuration(), "root('^none$')", marker="unmarked", home="writing")


def test_ghost_text_leaves_enter_and_tab_after_a_marker_alone(tmp_path: Path) -> None:
    steps = "keys('Thank you very m') ghost('^uch') keys('<CR>- ') no_ghost() keys('<Tab>')"
    first, second = write(tmp_path, configuration(SLOW), steps)
    assert (first, second.expandtabs(4)) == ("Thank you very m", "-   ")


def test_the_list_opens_on_request(tmp_path: Path) -> None:
    steps = "keys('Thank you very <C-x><C-o>') list('much') keys('<C-y>')"
    assert write(tmp_path, configuration(SLOW), steps) == ["Thank you very much"]


def test_a_name_is_learned_and_placed_after_wide_characters(tmp_path: Path) -> None:
    steps = "keys('Café 🙂. We reached Zeph') retype('h', '^yrine') keys('<Tab>') line('yrine')"
    [line] = write(tmp_path, configuration(SLOW), steps)
    assert line.startswith("Café 🙂. We reached Zephyrine")


@pytest.mark.parametrize("name", ["note.txt", "COMMIT_EDITMSG"])
def test_plain_text_and_commit_messages(tmp_path: Path, name: str) -> None:
    init = configuration(SLOW) + "vim.lsp.config('nextword', { filetypes = { 'text', 'gitcommit' } })"
    [line] = write(tmp_path, init, "keys('Thank you very m') ghost('^uch') keys('<Tab>') line('much')", name)
    assert line.startswith("Thank you very much")


def test_the_list_opens_by_itself_and_takes_tab_but_not_enter(tmp_path: Path) -> None:
    steps = """
        keys('Thank you very ') list('much') keys('<Tab>.<CR>')
        keys('Thank you very ') list('much') keys('<CR>')
        keys('- ') settle() keys('<Tab>')
    """
    lines = [line.expandtabs(4) for line in write(tmp_path, configuration(LIST), steps)]
    assert lines == ["Thank you very much.", "Thank you very ", "-   "]


def test_a_pause_brings_ghost_text_to_a_fast_typist(tmp_path: Path) -> None:
    steps = "keys('Thank you very ') ghost('^much') keys('<C-Right>') line('much')"
    [line] = write(tmp_path, configuration("typingSpeed = 200"), steps)
    assert line.rstrip(".,!") == "Thank you very much"


def test_the_word_key_moves_where_prose_follows(tmp_path: Path) -> None:
    steps = "keys(' for it<Home>Thank you very m<C-l>') ghost('^uch') keys('<C-Right>!') line('!')"
    assert write(tmp_path, configuration(SLOW), steps) == ["Thank you very m !for it"]


def test_a_key_of_ones_own_picks_by_number(tmp_path: Path) -> None:
    steps = "keys('We met o') list('.+') local second = item(2) keys('<F2>') line('met ' .. second .. '$')"
    [line] = write(tmp_path, configuration(LIST + ", pick_keys = { '<F1>', '<F2>' }"), steps)
    assert re.fullmatch(r"We met o\w+", line, re.I)


def test_quick_tabs_in_the_list_insert_no_white_space(tmp_path: Path) -> None:
    steps = "keys('Thank you very m') list('much') burst('<Tab><Tab><Tab>') settle()"
    [line] = write(tmp_path, configuration(LIST), steps)
    assert line.startswith("Thank you very much") and line == " ".join(line.split())


@pytest.mark.parametrize(("options", "ask"), [(SLOW, "<C-l>"), (LIST, "")])
def test_the_word_just_finished_is_mended(tmp_path: Path, options: str, ask: str) -> None:
    steps = f"keys('It is not nessasary ') settle() keys('{ask}') list('necessary') keys('<Tab>') settle()"
    [line] = write(tmp_path, configuration(options), steps)
    assert line.rstrip() == "It is not necessary"


def test_backspace_and_an_apostrophe_keep_the_list_open(tmp_path: Path) -> None:
    steps = """
        keys('Thank you very mx<BS>') list('much') keys('<Tab><CR>')
        keys([[I don']]) list([[don't]]) keys('<Tab><CR>') settle()
        burst('Thank you very mx<BS><Tab>.') settle()
    """
    assert write(tmp_path, configuration(LIST), steps) == [
        "Thank you very much",
        "I don't",
        "Thank you very much.",
    ]


def test_the_menu_keys_choose_pick_and_dismiss(tmp_path: Path) -> None:
    steps = """
        keys('We met o') list('.+') local third = item(3) slowly('<C-n><Down><C-y>x')
        text('We met ' .. third .. ' x$0')
        keys('<CR>We met o') list('.+') local second = item(2) slowly('<C-n>x') line(second .. ' x$')
        keys('<CR>Thank you very m') list('much') keys('<C-e>') no_list() keys('<Tab>')
    """
    assert re.fullmatch(r"Thank you very m\s+", write(tmp_path, configuration(LIST), steps)[2])


def test_a_correction_from_inside_a_word_replaces_all_of_it(tmp_path: Path) -> None:
    steps = "keys('It is not nessasary now<Esc>Fai<C-x><C-o>') list('necessary') keys('<Tab>')"
    assert write(tmp_path, configuration(SLOW), steps) == ["It is not necessary now"]


def test_the_list_leaves_the_options_of_other_completion_alone(tmp_path: Path) -> None:
    steps = """
        keys('Thank you very <C-x><C-o>') list('much') keys('<Tab> mu<C-n>')
        holds([[vim.o.completeopt == 'menu,popup']])
    """
    assert write(tmp_path, configuration(SLOW), steps) == ["Thank you very much much"]


@pytest.mark.parametrize(("options", "suggestion"), [(SLOW, "ghost('^uch')"), (LIST, "list('much')")])
def test_a_completion_plugin_gets_none_of_our_words(tmp_path: Path, options: str, suggestion: str) -> None:
    init = configuration(options) + f"dofile([[{HERE / 'completion_plugin.lua'}]])"
    steps = f"""
        slowly('We saw the cat<CR>') keys('Thank you very m') {suggestion} keys('<Tab>') line('much')
        keys('<Esc>:write | edit<CR>') holds('#vim.lsp.get_clients({{ bufnr = 0 }}) == 1') slowly('o<Tab>')
    """
    first, second, third = write(tmp_path, init, steps)
    assert (first, second[:19], third.expandtabs(4)) == ("We saw the cat", "Thank you very much", "    ")


# Each maps KEY so that it types "1". The last one is recursive, and types KEY itself first.
OWN_MAPPINGS = [
    "vim.cmd([[inoremap KEY 1]])",
    "vim.cmd([[inoremap <buffer> <expr> KEY 2 - 1]])",
    "vim.cmd([[imap KEY <Plug>(one)]]) vim.cmd([[inoremap <Plug>(one) 1]])",
    "vim.cmd([[inoremap <buffer> KEY <C-r>=2 - 1<CR>]])",
    "vim.keymap.set('i', 'KEY', function() return '0<BS>1' end, { expr = true })",
    "vim.keymap.set('i', 'KEY', function() vim.api.nvim_put({ '1' }, 'c', false, true) end, { buffer = 0 })",
    "vim.cmd.source('script.vim')",
    "vim.cmd([[imap <buffer> <expr> KEY 'KEY<BS>1']])",
]


@pytest.mark.parametrize(("options", "key"), [(SLOW, "<Tab>"), (LIST, "<Tab>"), (LIST, "<CR>")])
def test_a_key_that_we_have_no_use_for_runs_the_writers_mapping(
    tmp_path: Path, options: str, key: str
) -> None:
    script = ["function s:one()", "return 1", "endfunction", f"inoremap <expr> {key} <SID>one()"]
    steps = f"lua([=[vim.fn.writefile(vim.json.decode([[{json.dumps(script)} ]]), 'script.vim')]=])"
    for number, mapping in enumerate(OWN_MAPPINGS):
        # Each has a buffer of its own, and is made before the server attaches to it.
        steps += f"""
            keys('<Esc>') lua([=[vim.cmd('edit! own{number}.md') {mapping.replace("KEY", key)}]=])
            holds([[vim.startswith(vim.fn.maparg('{key}', 'i', false, true).desc or '', 'nextword')]])
            keys('i{key}') text('1$0')
        """
    write(tmp_path, configuration(options), steps)


@pytest.mark.parametrize("options", [SLOW, LIST])
def test_tab_still_jumps_in_a_snippet(tmp_path: Path, options: str) -> None:
    steps = "lua([[vim.snippet.expand('`$1` `$2`')]]) slowly('a<Tab>b') text('`a` `b$0`')"
    write(tmp_path, configuration(options), steps)


def test_enter_over_the_list_still_expands_an_abbreviation(tmp_path: Path) -> None:
    init = configuration(LIST) + "vim.cmd('iabbrev mu mutton')"
    assert write(tmp_path, init, "keys('We had mu') list('.+') keys('<CR>')") == ["We had mutton", ""]


def test_a_newcomer_is_told_which_key_accepts_until_they_have_used_it(tmp_path: Path) -> None:
    steps = """
        greeting('is ready. Tab accepts')
        keys('Thank you very m') ghost('^uch') keys('<Tab>') greeting('^$', 0)
    """
    write(tmp_path, configuration(SLOW), steps)
    shutil.rmtree(tmp_path / "writing")
    steps = "keys('Thank you very m') ghost('^uch') greeting('^$', 0)"
    write(tmp_path, configuration(SLOW), steps)


def test_an_empty_table_of_short_forms_is_no_error(tmp_path: Path) -> None:
    write(tmp_path, configuration("shortForms = {}"), "greeting('is ready')")


def test_a_missing_command_is_named(tmp_path: Path) -> None:
    init = (
        configuration() + "vim.lsp.config('nextword', { cmd = { 'absent' } }) vim.g.expects_no_server = true"
    )
    write(tmp_path, init, """message('the command "absent" was not found')""")


def test_the_commands_explain_silence_and_count_savings(tmp_path: Path) -> None:
    steps = """
        keys('Thank you very m') ghost('^uch') keys('<Tab>') line('much') settle()
        lua('vim.cmd.NextwordStatus()') message('Tab accepts.*Suggestions accepted: 1%.')
        keys('<Esc>oSee [the café](<Esc>') lua('vim.cmd.NextwordExplain()') message('This is code')
    """
    write(tmp_path, configuration(SLOW), steps)


def test_another_server_fills_the_list_where_we_have_no_words(tmp_path: Path) -> None:
    links = """
        local answers = {
          initialize = { capabilities = { completionProvider = {} } },
          ['textDocument/completion'] = { { label = 'harbour.md' } },
        }
        local function request(method, _, reply)
          vim.schedule(function() reply(nil, answers[method]) end)
          return true, 1
        end
        local function nothing() end
        vim.lsp.config('links', { cmd = function()
          return { request = request, notify = nothing, is_closing = nothing, terminate = nothing }
        end })
        vim.lsp.enable('links')
    """
    steps = "keys('See [it](harb<C-x><C-o>') line('harbour') keys(') very <C-x><C-o>') list('.+')"
    assert write(tmp_path, configuration(SLOW) + links, steps) == ["See [it](harbour.md) very "]


@pytest.mark.parametrize("options", [SLOW, LIST])
def test_the_keys_go_on_working_without_the_server(tmp_path: Path, options: str) -> None:
    steps = """
        lua('vim.lsp.get_clients()[1]:stop(true)') holds('#vim.lsp.get_clients() == 0')
        keys('a<CR><Tab>b<C-Right>') lua('vim.cmd.NextwordStatus()') message('not running')
    """
    assert [line.expandtabs(4) for line in write(tmp_path, configuration(options), steps)] == ["a", "    b"]


def test_text_typed_before_the_server_starts_gets_ghost_text(tmp_path: Path) -> None:
    init = configuration(SLOW) + "vim.lsp.enable('nextword', false) vim.g.expects_no_server = true"
    write(tmp_path, init, "keys('Thank you very m') lua([[vim.lsp.enable('nextword')]]) ghost('^uch')")
