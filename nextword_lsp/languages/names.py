"""Lists the languages that have a shipped model, by their ISO 639-1 codes."""

ENGLISH = "en"
TURKISH = "tr"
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
    "uk": "Ukrainian",
    "bg": "Bulgarian",
    "ca": "Catalan",
    "cs": "Czech",
    "sk": "Slovak",
    "sl": "Slovenian",
    "hr": "Croatian",
    "da": "Danish",
    "nb": "Norwegian Bokmål",
    "sv": "Swedish",
    "is": "Icelandic",
    "hu": "Hungarian",
    "ro": "Romanian",
    TURKISH: "Turkish",
    "el": "Greek",
    "id": "Indonesian",
    "lt": "Lithuanian",
    "lv": "Latvian",
}
