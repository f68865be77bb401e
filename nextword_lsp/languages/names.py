"""The languages that have a shipped model."""

ENGLISH = "en"
NAMES = {
    ENGLISH: "English",
    "de": "German",
    "fr": "French",
    "es": "Spanish",
    "pt": "Portuguese",
    "it": "Italian",
    "nl": "Dutch",
    "ru": "Russian",
    "fi": "Finnish",
    "pl": "Polish",
}
