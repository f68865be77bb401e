"""The masking of labelled secrets. In these texts "quorvex" is a secret and "Ysmerelda" is ordinary prose."""

import unicodedata

import pytest

from nextword_lsp.text.markdown.blocks import Syntax
from nextword_lsp.text.masking.unlabelled import without_secrets
from nextword_lsp.text.prose import extract_prose, initial_state, read_lines, read_prose, split_prose
from nextword_lsp.text.tokens import BOUNDARY_MARK, CODE_MARK
from nextword_lsp.text.word_lists import read_list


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
    for noun in read_list("password-nouns") + read_list("clear-nouns") + read_list("vague-nouns"):
        check(f"{noun}: quorvex")
        check(f"{noun.upper().replace(' ', '_')}=quorvex")


@pytest.mark.parametrize(
    "text",
    [
        "The password was reset to quorvex by Ysmerelda.",
        "Ysmerelda says that quorvex is the password.",
        "Use password quorvex to log in.",
        "Ysmerelda gave me a new password yesterday, and it turned out to be quorvex.",
        "Ysmerelda gave me a new password yesterday, and\nit turned out\nto be quorvex. Ysmerelda\nlaughed.",
        "- Ysmerelda has changed the PIN again. It is now quorvex.",
        "| Ysmerelda has the key to it | it is quorvex |",
        "Username: me / pass quorvex",
        "The wifi here is quorvex, says Ysmerelda.",
        "The key that Ysmerelda sent is `quorvex`.",
        "Their token, as Ysmerelda wrote, is Greenquorvexriver.",
        "p/w: quorvex",
        "Ysmerelda has the password,\n" + "and so on and so forth,\n" * 30 + "namely quorvex.",
        "adminPw: quorvex",
        "bankingPIN quorvex",
        "Code: quorvex",
        "Ysmerelda starts it as `vault login --password quorvex`",
        "Ysmerelda connects using `mysql -u root -pquorvex`",
        "Ysmerelda fetches it by `curl -u admin:quorvex host`",
        "Ysmerelda sends `Authorization: Bearer quorvex`",
        "Ysmerelda runs `sshpass -p quorvex ssh a`",
        "Ysmerelda hat das Passwort gestern auf quorvex gesetzt.",
        "## Password reset\n\nYsmerelda made it quorvex.",
        "## Secrets\n\nShe kept it from Ysmerelda for years.\n\nIt was quorvex.",
        "## API keys\n\nYou can get one from Ysmerelda, who\nruns the portal. It is quorvex.",
        "## Education and credentials\n\n- Ysmerelda College",
    ],
)
def test_uncommon_words_are_hidden_in_a_sentence_about_a_secret(text):
    check(text)
    check(unicodedata.normalize("NFD", text.replace("\n", "\r\n")))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("The code for the gate is 8841", "The code for the gate is #"),
        ("The key was once open-road-again.", "The key was once #."),
        ("Acct no. 8841234", "Acct no. #"),
        ("Account number\n\n8841", "Account number\n\n#"),
        ("Combination: 12-34-56", "Combination: #"),
        ("Passport number: X1234567", "Passport number: #"),
        ("Sort code 20-45-77, account 31926819", "Sort code #, account #"),
        (
            "Her card expires 04/29, or\nso, with 739. It cost 250.",
            "Her card expires #, or\nso, with #. It cost 250.",
        ),
        ("| Bank | Account |\n|-|-|\n| 100 | 3192 |", "| Bank | Account |\n#\n| 100 | # |"),
        ("I think that the PIN may be 12 34.", "I think that the PIN may be # #."),
        ("The code of zorbulator has 12 lines.", "The code of zorbulator has 12 lines."),
        (
            "Reset your password. Then run zorbulator 300 times.",
            "Reset your password. Then run zorbulator 300 times.",
        ),
        ("Run zorbulator first. Reset your password.", "Run zorbulator first. Reset your password."),
        ("Reset your password\n\nThen run zorbulator.", "Reset your password\n\nThen run zorbulator."),
        ("That key doesn’t work.", "That key doesn’t work."),
        ("Run `git push -u zorbulator main`", "Run `git push -u zorbulator main`"),
        ("Das Passwort steht hier natürlich nicht.", "Das Passwort # hier natürlich nicht."),
    ],
)
def test_what_is_left(text, kept):
    lines = read_lines(text, Syntax.MARKDOWN)
    assert "\n".join(line.verbatim for line in lines) == kept.replace("#", CODE_MARK)


@pytest.mark.parametrize(
    "value", ["sunshine", "Rosebud", "purple monkey", "witch, open, road, ice, again, sun"]
)
@pytest.mark.parametrize(
    "label",
    [
        "Password: ",
        "Your new password: ",
        "Password for the bank - ",
        "Token: ",
        "The password is ",
        "The password is: ",
        "The password has been changed to ",
        "DBPass: ",
        "ADMINPW=",
        "Then we run `login --token ",
        "The password for the router was reset to ",
        "The password for the router\nis ",
        "The password is\n",
        "I wrote down the recovery\nphrase: ",
        "Le mot de \npasse : ",
        "wifi password ",
        "Recovery phrase\n",
        "## Passwords\n\n",
        "## Passwords\n\n- bank: ",
        "Passphrase:\n\nIt is the ",
        "| Site | PIN |\n|-|-|\n| a | ",
        "Then we run `login --password ",
    ],
)
def test_a_labels_own_value_is_hidden_though_it_is_not_uncommon(label, value):
    prose = extract_prose(f"{label}{value}\n\n# Friends\n\nYsmerelda", Syntax.MARKDOWN)
    assert "Ysmerelda" in prose and not any(word in prose for word in value.replace(",", "").split())


@pytest.mark.parametrize(
    "number",
    [
        "415) 555-0132",
        "415.555.0188",
        "030/12345678",
        "123.456.789-09",
        "4111  2345  6789  1234",
        "44 (0) 20 7946 – 0958",
        "123,456,789",
        "415\u00a0555\u00a00188",
        "4111 2345\n  6789 1234",
        "2024-01-02 10:30",
    ],
)
def test_nine_digits_are_a_secret_however_they_are_grouped(number):
    assert without_secrets(f"Ring {number} today") == "Ring  today"


@pytest.mark.parametrize(
    "text", ["On 2024-01-02 at 10:30", "It cost 12,345,678", "2024-01-02\n1. Tea", "12345\n\n6789"]
)
def test_fewer_are_not(text):
    assert without_secrets(text) == text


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
        "passwords/bank.md",
        "home/Wifi Passwords/old/bank.md",
        "passwords.sync-conflict-20240102-123456-ABCDEFG.md",
        "Passwords (Ann's conflicted copy).md",
        "密码.md",
    ],
)
def test_a_file_is_hidden_by_its_name(name):
    check("# Bank\n\nIt is quorvex.\n\n# Mail\n\nquorvex", name)


@pytest.mark.parametrize("name", ["passwords.md", "Wifi-Passwords/a.md", "seed_phrase.md", "密码.md"])
def test_a_name_that_can_only_mean_passwords_hides_sentences_too(name):
    assert extract_prose("For the bank I use Rosebud.", Syntax.MARKDOWN, name).split() == [
        BOUNDARY_MARK,
        CODE_MARK,
    ]


@pytest.mark.parametrize("name", ["api-keys", "SSH keys", "access_tokens", "passkeys", "secrets"])
def test_any_other_name_of_a_secret_counts_as_a_heading(name):
    text = "bank: sunshine\n\nYou can ask Ysmerelda for one. It is quorvex.\n\n- mail: moonlight"
    check(text, f"{name}.md")
    below_heading = extract_prose(f"# {name.replace('-', ' ')}\n{text}", Syntax.MARKDOWN).partition("\n")[2]
    assert extract_prose(text, Syntax.MARKDOWN, f"{name}/a.md") == below_heading


@pytest.mark.parametrize(
    "text",
    [
        "The key finding is that thermoflaxin slows the decay.",
        "The key finding, after all those years of work, is\nthat thermoflaxin is unstable in xylene.",
        "- A key result is that we need more thermoflaxin",
        "We pass the samples through thermoflaxin.",
        "Thermoflaxinase breaks the seed down into thermoflaxin.",
        "The secret is to add thermoflaxin early.",
        "Use either xylene / thermoflaxin, and see admin/thermoflaxin.",
    ],
)
def test_prose_with_an_everyday_noun_keeps_its_technical_words(text):
    assert CODE_MARK not in extract_prose(text, Syntax.MARKDOWN)


@pytest.mark.parametrize(
    "text",
    [
        "Use the token quorvex to get in.",
        "I changed the wifi to quorvex today.",
        "The login is jo with quorvex.",
        "The token that we got from them is\nquorvex.",
        "Wifi at the cabin quorvex",
    ],
)
def test_an_everyday_noun_still_hides_what_could_be_its_value(text):
    check(text)


@pytest.mark.parametrize(
    "user", ["admin", "Root", "jo@example.com", "`admin`", "**root**", "<jo@a.org>", "jo@a.org / admin"]
)
@pytest.mark.parametrize("line", ["Router\n{} / Rosebud", "- Films: {} / `Rosebud`", "| {} / Rosebud |"])
def test_a_password_after_a_user_name_and_a_slash(user, line):
    for reading in read_lines(line.format(user) + " Ysmerelda", Syntax.MARKDOWN):
        assert "Rosebud" not in reading.prose + reading.verbatim
    assert "Ysmerelda" in reading.prose


def test_a_file_is_hidden_by_its_title():
    check("---\ntitle: My passwords\n---\n\n# Bank\n\nIt is quorvex.")


@pytest.mark.parametrize(
    "name",
    [
        "password-reset.md",
        "keys.md",
        "Secrets/one.md",
        "signing-git-commits-ssh-key.md",
        "passport.md",
        ".md",
    ],
)
def test_other_files_are_not(name):
    check("They feared Ysmerelda.", name)


@pytest.mark.parametrize(
    "text",
    [
        "Reset your password from the portal, then tell Ysmerelda.",
        "The password is stored by Ysmerelda.",
        "If the password is wrong, tell Ysmerelda.",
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
        "The password isn’t known, and Ysmerelda doesn’t mind.",
        "The secret: Ysmerelda had left for the coast.",
        "We discussed passwords - Ysmerelda will follow up.",
        "# Secrets\n\nYsmerelda laughed.",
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


@pytest.mark.parametrize(
    "text", ["Password: $0", "Password:\n$0", "Password:\n\n$0", "wifi password $0", "root / $0"]
)
def test_a_value_is_hidden_before_its_first_letter(text):
    assert split(text).is_hidden


@pytest.mark.parametrize("text", ["Password: `buck$0", "# Passwords\n[[No$0", "Password: @an$0"])
def test_no_term_is_completed_in_hidden_text(text):
    assert split(text) is None


@pytest.mark.parametrize(
    "text", ["The key to it is zorbul$0", "The key to it is `a zorbul$0`", "Our code 123$0"]
)
def test_a_half_typed_word_is_not_uncommon(text):
    found = split(text)
    assert not found.is_hidden and found.verbatim_before == text.partition("$0")[0]


def test_a_secret_beside_the_cursor_is_left_out():
    found = split("The PIN is quorvex. Thank you $0 much. Password: quorvex")
    assert not found.is_hidden
    assert "quorvex" not in "".join(found[:4])


def test_a_long_cell_in_a_tables_body_does_not_head_its_column():
    check("| n | text |\n|---|---|\n| 1 | with Touch ID. The benefits of passkeys are |\n| 2 | Ysmerelda |")
    check("| | |\n|---|---|\n| Site | Password |\n| bank | quorvex |")


def test_a_label_in_a_cell_hides_even_common_words_in_the_rest_of_its_row():
    *_, row = read_lines(
        "| a | b | c |\n|-|-|-|\n| Password | green river | blue lake |", Syntax.MARKDOWN, ""
    )
    assert "green" not in row.prose + row.verbatim and "blue" not in row.prose + row.verbatim
