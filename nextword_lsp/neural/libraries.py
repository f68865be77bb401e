"""Lists the optional libraries that the network needs, and explains to the user why one does not load."""

NEURAL_LIBRARIES = ("huggingface_hub", "ml_dtypes", "onnx", "onnxruntime", "safetensors", "tokenizers")


def describe_import_error(error: ImportError) -> str:
    library = error.name or "a library"
    if isinstance(error, ModuleNotFoundError):
        return f"{library}, from the extra nextword-lsp[neural], is missing"
    if str(error).startswith("DLL load failed"):
        return f"{library} does not load without Microsoft's latest Visual C++ Redistributable"
    return f"{library} does not load on this system ({' '.join(str(error).split())})"
