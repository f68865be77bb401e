"""Telling a password or a key from its shape alone."""

import pytest

from nextword_lsp.text.masking.passwords import is_secret
from nextword_lsp.text.tokens import CODE, split_chunk

SECRETS = """
Marrowgate!2031 Fennelwick#17 pL4!zrtqwnb#8Xe Maple4rT9kW2 Winter2031! Lanternfish2031 Lanternfish7 P@ssw0rd
Tr0ub4dor&3 passw0rd 2031!Marrowgate Marrow$gate Marrowgate@99 Marrowgate%9 Blue*Otter9 $Marrowgate9
Marrowgate$$ Marrowgate_2031 admin123 Otter-Cabin7-Ladder ABCD1-EFG23-HIJ45 wxyz-qrst-mnop-ijkl
4000-1234-5678-9010 AKIAQWERTYUI7EXAMPLE ghp_a8Kd02mZq7Lw91xTb4 sk-live-9fK2mQ7xLp0Z qZxRtWpLmKvBnHjD
3f2a9c1e-77b0-4d1c-9a55-0c2e4b6d8f10 postgres://anne:walrus@db/main https://example.org/?k=a8Kd02mZq7Lw
PASSWORD=walrus anne:Lanternfish2031 Größenwahn!2031
"""
ORDINARY = """
bucketName site_dir getElementById convertUtf8ToString XMLHttpRequest MAX_RETRY_COUNT /usr/local/bin
src/app/main.py @okafor1982 #follow-up #project/2031 Node.js IPv6 BRCA1 OAuth2 sha256 ResNet50 CYP2D6
word2vec C++ C# AT&T Q&A $1,200.50 50% 2031-04-05 10:30 v1.2.3 COVID-19 state-of-the-art anne@example.org
react@18.2.0 owner/repo#123 https://example.org/page?lang=en&part=2#section-3 [[Meeting#2031]] [@smith2020]
result[^12] &nbsp;word Really?! **bold**, un*believ*able [guide](docs/chapter10.md#part-2) --max-count=20
x86_64 utf-8 UNCHARACTERISTICALLY
"""
WRAPPINGS = ["{}", "`{}`", "**{}**,", '"{}".', "({})", "name={}", "`NAME='{}'`", "密码是{}。"]


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_passwords_and_keys_are_secret_in_any_wrapping(wrapping):
    assert [text for text in SECRETS.split() if not is_secret(wrapping.format(text))] == []


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_names_paths_and_markup_are_not(wrapping):
    assert [text for text in ORDINARY.split() if is_secret(wrapping.format(text))] == []


def test_no_part_of_a_secret_becomes_a_word():
    assert [text for text in SECRETS.split() if split_chunk(text) != [CODE]] == []
