"""What a model is, in a few lines."""

from model_build.arguments import Size
from nextword_lsp.model.reader import Model


def summarize(model: Model) -> dict[str, str]:
    with model.reporting_damage():
        info, vocabulary = model.info, model.vocabulary
        documents, lines, words = (sum(row[at] for row in info["corpus"]["inputs"]) for at in (1, 2, 3))
        options = (
            f"{name.replace('_', '-')} {_show(value)}" for name, value in info["options"].items() if value
        )
        kept = len(vocabulary) - vocabulary.first_word
        return {
            "file": f"{model.path.name}, {Size.format(model.path.stat().st_size)}, format {model.version}",
            "method": f"{info['smoothing']}, order {model.order}",
            "vocabulary": f"{kept:,} of {info['corpus']['distinct_words']:,} words",
            "n-grams": ", ".join(f"{count:,} of order {at}" for at, count in enumerate(info["ngrams"], 1)),
            "text": f"{words:,} words in {lines:,} lines and {documents:,} documents",
            "options": "; ".join(options),
            "built by": info["built_by"],
        }


def _show(value: object) -> str:
    if isinstance(value, list):
        return ", ".join("=".join(map(str, item)) if isinstance(item, list) else str(item) for item in value)
    return str(value)
