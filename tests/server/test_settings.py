"""Parsing the settings, and the messages for wrong ones."""

from pathlib import Path

import pytest

from nextword_lsp.settings import Settings, parse_settings


def test_right_values_and_the_editors_own_keys_pass_in_silence():
    ours = {"exclude": ["journal"], "spelling": "british", "neural": False, "neuralWait": 5000, "mode": None}
    theirs = {"status": True, "languages": ["markdown"], "serverPath": "", "trace": {"server": "off"}}
    expected = Settings(exclude=["journal"], spelling="british", neural=False, neural_wait=5000)
    assert parse_settings(ours | theirs) == (expected, "")


@pytest.mark.parametrize(
    "section",
    [{"maxItems": 2.5}, {"mode": {}}, {"neural": "no"}, {"neuralWait": -1}, {"ghostConfidence": True}],
)
def test_a_wrong_value_is_named_and_takes_the_default(section):
    settings, message = parse_settings(section)
    assert settings == Settings() and message.startswith(f"nextword.{next(iter(section))} must be")


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ({"learnFrom": "none"}, Settings(learn_from="nothing")),
        ({"learnFrom": False}, Settings(learn_from="nothing")),
        ({"learnFrom": "workspace", "learn_from": "document"}, Settings(learn_from="nothing")),
        ({"nextword.learnFrom": "nothing"}, Settings(learn_from="nothing")),
        ({"exclude": "journal"}, Settings(learn_from="document")),
        ({"exclude": ["journal", 2024]}, Settings(learn_from="document")),
        ({"excludes": ["journal"]}, Settings(learn_from="document")),
        ({"exclude": {"journal": True}, "learnFrom": "nothing"}, Settings(learn_from="nothing")),
        ({"blockedWords": ["Anne", 3, None, ["Bo"]]}, Settings(blocked_words=["Anne", "Bo"])),
        ({"blockedWords": "Anne, Bo"}, Settings(blocked_words=["Anne", "Bo"])),
        ({"blockedWords": {"Anne": True}}, Settings(blocked_words=["Anne"])),
        ({"blockWords": ["Bo"], "blockedWords": ["Anne"]}, Settings(blocked_words=["Anne", "Bo"])),
    ],
)
def test_a_mistake_in_a_privacy_setting_has_the_most_private_outcome(section, expected):
    settings, message = parse_settings(section)
    assert settings == expected and message


@pytest.mark.parametrize(("key", "nearest"), [("maxitem", "maxItems"), ("include", "exclude")])
def test_an_unknown_key_is_named_with_the_nearest(key, nearest):
    message = f"nextword.{key} is not a setting; the nearest is nextword.{nearest}."
    assert parse_settings({key: 1}) == (Settings(), message)


@pytest.mark.parametrize("form", ["my x", '"my x"', " 'my x' ", "“my x”", '"${workspaceFolder}/my x"'])
def test_forms_of_a_path(tmp_path, form):
    settings = Settings(model_path=form, neural_path=form)
    assert settings.resolve_model_paths([tmp_path]) == [tmp_path / "my x"]
    assert settings.resolve_neural_path([tmp_path]) == tmp_path / "my x"


def test_a_path_at_home_and_an_empty_one(tmp_path):
    assert Settings(model_path='"~/x"').resolve_model_paths([tmp_path]) == [Path.home() / "x"]
    assert Settings(model_path='""').resolve_model_paths([tmp_path]) == []
