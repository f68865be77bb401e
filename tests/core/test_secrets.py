"""What labels hide. In these texts "quorvex" is a secret and "Ysmerelda" is ordinary prose."""

import unicodedata

import pytest

from nextword_lsp.privacy.label_words import CLEAR_NOUNS, UNSPACED_NOUNS, VAGUE_NOUNS
from nextword_lsp.text.markdown.blocks import Syntax
from nextword_lsp.text.prose import initial_state, read_lines, read_prose, split_prose
from nextword_lsp.text.tokens import CODE_MARK


def check(text, file_name="", syntax=Syntax.MARKDOWN):
    readings = list(read_lines(text, syntax, file_name))
    for learned in ("\n".join(r.prose for r in readings), "\n".join(r.verbatim for r in readings)):
        assert "quorvex" not in learned
        assert learned.count("Ysmerelda") == text.count("Ysmerelda")


def split(text):
    *above, line = text.split("\n")
    state = initial_state(Syntax.MARKDOWN)
    for earlier in above:
        state = read_prose(earlier, state).after
    return split_prose(line.replace("$0", ""), line.index("$0"), state)


@pytest.mark.parametrize(
    "line",
    [
        "Password: quorvex",
        "**Passphrase:** green quorvex river",
        "**Password**: quorvex",
        "<b>Password:</b> quorvex",
        "`password`: quorvex",
        "Password: `quorvex`",
        "Pass phrase: quorvex",
        "Pass-word = quorvex",
        "Password 2: quorvex",
        "Password #2: quorvex",
        "password2: quorvex",
        "3. Password: quorvex",
        "- [ ] Password: quorvex",
        "> Password: quorvex",
        "Password (old bank): quorvex",
        "Password for example.org: quorvex",
        "Password - quorvex",
        "Password — quorvex",
        "Password -> quorvex",
        "Password\tquorvex",
        "password:: quorvex",
        "User: me, password: quorvex",
        "user me pw quorvex",
        "Username and password: me quorvex",
        "Your new password: quorvex",
        "Backup codes: quorvex quorvex",
        "2FA recovery codes: quorvex",
        "Security answer: quorvex",
        "PIN: quorvex",
        "Secret: the quorvex of old",
        "Wifi: quorvex",
        "DB_PASSWORD=quorvex",
        'PASSWORD_PROD="quorvex"',
        "export GITHUB_TOKEN=quorvex",
        "AWS_SECRET_ACCESS_KEY=quorvex",
        "STRIPE_KEY_LIVE=quorvex",
        "DB_PASS=quorvex",
        "PGPASSWORD=quorvex",
        "dbPassword = quorvex",
        "adminPwd: quorvex",
        "myAPIKey: quorvex",
        "db.password=quorvex",
        'The "token": "quorvex"',
        "Run `login --password=quorvex` and tell Ysmerelda.",
        "wifi password quorvex",
        "Wifi password quorvex.",
        "Wifi password quorvex!",
        "bank PIN quorvex",
        "password for the router quorvex",
        "seed phrase witch collapse practice feed shame open quorvex creek road again ice least",
        "My password is quorvex, sadly. We like Ysmerelda.",
        "The password for the router is quorvex.",
        "The password is `quorvex`.",
        "The backup codes are quorvex and quorvex.",
        "I changed the wifi password to quorvex today.",
        "Log in as admin with password quorvex and wait.",
        'Then we tried the password "quorvex" on it.',
        "The network is called Home, password quorvex",
        "App store password quorvex",
        "A senha é quorvex.",
        "Das Passwort lautet quorvex.",
        "WLAN-Passwort: quorvex",
        "Routerkennwort quorvex",
        "Mot de passe\u00a0: quorvex",
        "Le mot de passe est quorvex.",
        "Contraseña del banco: quorvex",
        "CONTRASEÑA: quorvex",
        "contrasena: quorvex",
        "Senha do wifi quorvex",
        "Hasło: quorvex",
        "Şifre: quorvex",
        "Пароль от почты: quorvex",
        "Κωδικός πρόσβασης: quorvex",
        "密码：quorvex",
        "wifi密码 quorvex",
        "我的邮箱密码是quorvex",
        "パスワードはquorvexです。",
        "비밀번호: quorvex",
        "## Password: quorvex",
    ],
)
def test_labels_as_people_write_them(line):
    check(f"{line}\n\nThey feared Ysmerelda.")
    check(unicodedata.normalize("NFD", f"\ufeff{line}\r\n\r\nThey feared Ysmerelda."))


def test_every_listed_noun_is_found():
    for noun in CLEAR_NOUNS + VAGUE_NOUNS + UNSPACED_NOUNS:
        check(f"{noun}: quorvex")
        check(f"{noun.upper().replace(' ', '_')}=quorvex")


@pytest.mark.parametrize(
    "text",
    [
        "Password: green. It is quorvex too.",
        "Seed phrase: witch collapse\nopen quorvex\nquorvex",
        "Here is the seed phrase that I got: witch\nThe seed phrase is witch collapse\nopen quorvex",
        "The wifi password is\nquorvex",
        "Password:\n\nquorvex",
        "Recovery phrase:\n\nwitch quorvex\nquorvex creek\n\nroad quorvex",
        "Recovery phrase\n\n1. quorvex\n2. quorvex",
        "Passwords:\n- bank: quorvex\n- mail: quorvex\n  - It was quorvex before.",
        "Passwords:\n\n- quorvex\n\n- quorvex\n\n  The old one is quorvex.",
        "**Passwords**\n\n* quorvex\n* quorvex",
        "Here are all of my passwords:\n- bank: quorvex\n- mail: quorvex",
        "- Passwords:\n  - quorvex\n  - quorvex\n- Call Ysmerelda",
        "- Bank\n  - Password: green\n  - Old: quorvex\n- Call Ysmerelda",
        "- Password: green\n- quorvex\n- We have to call Ysmerelda.",
        "Passwords:\n\n| Site | Value |\n|---|---|\n| bank | quorvex |\n| mail | quorvex |",
        "Password:\n\n```\nquorvex\n```\n\nYsmerelda",
        "> [!note] Passwords\n> quorvex\n> quorvex",
        '!!! note "Passwords"\n\n    quorvex',
        "<details><summary>Passwords</summary>\n\nquorvex\n\n</details>",
        "Tokens:\n- github quorvex\n- mail quorvex",
        "## Keys\n\nmail quorvex",
        "| password | quorvex |",
        "| a | b |\n|---|---|\n| User | Ysmerelda |\n| PIN | quorvex |\n| Town | Ysmerelda |",
        "| Site | Password | Notes |\n|---|---|---|\n| Ysmerelda | quorvex | Ysmerelda |\n|a|`quorvex`|b|",
        "| Site | **API key** |\n|:-|:-|\n| [[a|b]] Ysmerelda \\| c | quorvex |\n|| quorvex |",
        "Site | Passwort\n--- | ---\nYsmerelda | quorvex\nmail | quorvex",
        "| Password |\n|---|\n| quorvex |\n\n| Name |\n|---|\n| Ysmerelda |",
        "<table>\n<tr><th>Site</th><th>Password</th></tr>\n<tr><td>a</td><td>quorvex</td></tr>\n</table>",
    ],
)
def test_a_label_hides_what_it_governs_and_no_more(text):
    check(f"We met Ysmerelda.\n\n{text}\n\nThey feared Ysmerelda.")


@pytest.mark.parametrize(
    "heading",
    [
        "## Password",
        "## 2. Wi-Fi passwords 🔑",
        "## Passwords for work",
        "## Logins and passwords:",
        "## Password list",
        "## Secrets",
        "## Zugangsdaten",
        "## 密码",
        "Passwords\n---",
    ],
)
def test_a_heading_hides_its_section(heading):
    check(f"{heading}\n\nIt is quorvex.\n\n### quorvex\n\n```\n# a\n```\n\nIt is quorvex.\n\n## Ysmerelda")


@pytest.mark.parametrize(
    "name",
    [
        "passwords.md",
        "Wifi-Passwords 2024.md",
        "notes/api_keys.md",
        "C:\\a\\Passwörter.md",
        "secrets.md",
        "passwords-old.md",
        "github-recovery-codes.md",
        "密码.md",
    ],
)
def test_a_file_is_hidden_by_its_name(name):
    check("# Bank\n\nIt is quorvex.\n\n# Mail\n\nquorvex", name)


def test_a_file_is_hidden_by_its_title():
    check("---\ntitle: My passwords\n---\n\n# Bank\n\nIt is quorvex.")


@pytest.mark.parametrize("name", ["password-reset.md", "passwords/trip.md", "keys.md", "passport.md", ".md"])
def test_other_files_are_not(name):
    check("They feared Ysmerelda.", name)


@pytest.mark.parametrize(
    "text",
    [
        "Reset your password from the portal, then tell Ysmerelda.",
        "The password is stored by Ysmerelda.",
        "If the password is wrong, tell Ysmerelda.",
        "A password is Ysmerelda's idea of fun.",
        "Passwords are Ysmerelda's hobby.",
        "Send the password to Ysmerelda.",
        "I forgot my password — so did Ysmerelda.",
        "She had to type the\npassword twice for Ysmerelda.",
        "Ich habe mein Passwort bei Ysmerelda vergessen.",
        "## Password reset\n\n- Call Ysmerelda",
        "## Password managers\n\nYsmerelda",
        "## How to choose a password\n\nYsmerelda",
        "## Salting passwords\n\nAsk Ysmerelda first.",
        "## Passwords in practice\n\nAsk Ysmerelda first.",
        "## Passwords and security\n\nYsmerelda",
        "## Passwort vergessen\n\nYsmerelda",
        "## 密码重置\n\nYsmerelda",
        "## Tokens\n\nThey were named by Ysmerelda.\n\n- Ysmerelda",
        "## Key takeaways from Ysmerelda\n\n- Ysmerelda",
        "Password policy: ask Ysmerelda",
        "To reset your password:\n\n1. Open the portal with Ysmerelda.",
        "- seed\n- Ysmerelda",
        "- Change password\n- Call Ysmerelda",
        "Key points: Ysmerelda",
        "The key: talk to Ysmerelda.",
        "Boarding pass: it is with Ysmerelda.",
        "Monkey: Ysmerelda\nCompass: Ysmerelda\nSpin: Ysmerelda",
        "See https://example.org/?token=1 and [this](a?password=1) from Ysmerelda",
        "```\npassword:\n```\nYsmerelda",
    ],
)
def test_talk_of_passwords_is_prose(text):
    check(text)


def test_plain_text_has_labels_too():
    check("Passwords:\n- quorvex\n- quorvex\n\nThey feared Ysmerelda.", syntax=Syntax.PLAIN)


def test_a_secret_goes_on_through_the_parts_of_a_long_line():
    state = read_prose("Password: green ", initial_state(Syntax.MARKDOWN), ends_line=False).after
    assert read_prose("quorvex", state).verbatim == CODE_MARK


def test_a_mark_stands_for_each_secret():
    lines = read_lines("Wifi password: `a` b\nc\n\nThe PIN is d. Bye.", Syntax.MARKDOWN)
    expected = [f"Wifi password: {CODE_MARK}", CODE_MARK, "", f"The PIN is {CODE_MARK}. Bye."]
    assert [line.verbatim for line in lines] == expected


@pytest.mark.parametrize(
    "text",
    [
        "Key: thank you very $0",
        "Wifi password: thank you very $0",
        "Passwords:\n- a\n- thank you very $0",
        "# Passwords\n\nthank you very $0",
        "| a | PIN |\n|---|---|\n| b | thank you very $0 |",
    ],
)
def test_the_model_may_go_on_in_hidden_text(text):
    found = split(text)
    assert found.is_hidden and found.before.endswith(" thank you very ")
    assert "thank" not in found.verbatim_before


@pytest.mark.parametrize("text", ["Password: $0", "Password:\n$0", "Password:\n\n$0", "wifi password $0"])
def test_a_value_is_hidden_before_its_first_letter(text):
    assert split(text).is_hidden


@pytest.mark.parametrize("text", ["Password: `buck$0", "# Passwords\n[[No$0", "Password: @an$0"])
def test_no_term_is_completed_in_hidden_text(text):
    assert split(text) is None


def test_a_secret_beside_the_cursor_is_left_out():
    found = split("The PIN is quorvex. Thank you $0 much. Password: quorvex")
    assert not found.is_hidden
    assert "quorvex" not in "".join(found[:4])


def test_a_long_cell_in_a_tables_body_does_not_head_its_column():
    check("| n | text |\n|---|---|\n| 1 | with Touch ID. The benefits of passkeys are |\n| 2 | Ysmerelda |")
    check("| | |\n|---|---|\n| Site | Password |\n| bank | quorvex |")
