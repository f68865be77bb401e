"""Checks an installed SmolLM2-135M against the reference implementation. .ci/neural runs it on its folder."""

import re
import sys
from pathlib import Path

import numpy as np

from nextword_lsp.neural.format import TOKENIZER, read_manifest
from nextword_lsp.neural.run.network import Network
from nextword_lsp.neural.run.runtime import Runtime
from nextword_lsp.neural.run.subwords import SubwordTokenizer
from nextword_lsp.neural.run.window import ContextWindow

# From LlamaForCausalLM in transformers 5.27.1 and PyTorch 2.13.0, in float32, on the opening token and
# the 453 that tokenizer.json makes of the passage.
REFERENCE_PERPLEXITY = 15.726
TOLERANCE = 0.02  # for rounding to 8 bits
SLIDING_TOLERANCE = 0.1  # for also seeing only a quarter to a half of the passage
MOST_MEGABYTES = 345
MOST_UNSHARED_MEGABYTES = 150  # less than the weights alone

folder = Path(sys.argv[1])
text = (Path(__file__).parent / "passage.txt").read_text("utf-8").rstrip()
tokenizer = SubwordTokenizer(folder / TOKENIZER)
subwords = tokenizer.split(text)
assert tokenizer.first_subwords([" 1"])[:, 0].tolist() == tokenizer.split(" ")
runtime = Runtime(folder, read_manifest(folder))

for capacity, tolerance in ((1024, TOLERANCE), (256, SLIDING_TOLERANCE)):
    answers = ContextWindow(runtime, capacity // 2, capacity).answer(
        [subwords[:end] for end in range(len(subwords))]
    )
    perplexity = np.exp(
        -np.log([answer[subword] for answer, subword in zip(answers, subwords, strict=True)]).mean()
    )
    print(f"perplexity {perplexity:.3f} in a window of {capacity}, against {REFERENCE_PERPLEXITY}")
    assert abs(perplexity / REFERENCE_PERPLEXITY - 1) < tolerance

network = Network(folder, print, lambda share: None)
network.add_strings([" much"])
for end in range(2000, 5000, 50):  # enough to fill the window
    network.next_subwords((text * 3)[:end], 60)
assert network.next_subwords(text + " Thank you very", 60).argmax() == network.first_subwords[0, 0]
if sys.platform == "linux":
    import psutil

    [child] = psutil.Process().children()
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())[1]) / 1024
    unshared = sum(region.anonymous for region in child.memory_maps()) / 2**20
    print(f"peak memory {peak:.0f} MB, of which other windows cannot share {unshared:.0f}")
    assert peak <= MOST_MEGABYTES and unshared <= MOST_UNSHARED_MEGABYTES
network.close()
