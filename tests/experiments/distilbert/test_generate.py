import gzip
import json

import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")

from foldlab.data.generated_texts import SIZES, load_texts  # noqa: E402
from foldlab.errors import FoldlabError  # noqa: E402
from foldlab.experiments.distilbert import generate  # noqa: E402
from foldlab.resources import DATASETS_DIR  # noqa: E402

pytestmark = pytest.mark.slow


def test_batched_generation_agrees_with_the_library_one_text_at_a_time(monkeypatch):
    try:
        model, tokeniser = generate._writer(0)
    except FoldlabError as error:
        pytest.skip(str(error))
    monkeypatch.setattr(generate, "TOP_K", 1)
    prompts, lengths = ["editor-in-chief", "The", '"I'], [8, 4, 6]
    expected = [
        tokeniser.decode(model.generate(**inputs, max_length=length, do_sample=False)[0])
        for prompt, length in zip(prompts, lengths, strict=True)
        for inputs in [tokeniser(prompt, return_tensors="pt")]
    ]
    assert generate.continue_prompts(0, prompts, lengths, seed=0) == expected


def test_prompts_have_no_digits_and_new_ones_are_new():
    prompts = generate.choose_prompts(["the cat, the 2nd dog ran far", "Cat bird 7"])
    assert sorted(prompts["known"]) == ["cat,", "dog", "far", "ran", "the"]
    assert prompts["new"] == ["bird"]


@pytest.mark.parametrize("name", SIZES)
def test_the_bundled_texts_follow_the_plan(name):
    planned = generate.plan(name, generate._prompts(DATASETS_DIR / "generated_texts"), SIZES[name])
    assert planned[["label", "prompt"]].equals(load_texts(name)[["label", "prompt"]])


def test_an_interrupted_corpus_resumes_without_repeating_a_batch(tmp_path, monkeypatch):
    seeds = []

    def write(label, prompts, lengths, seed):
        seeds.append(seed)
        if len(seeds) == 3:
            raise KeyboardInterrupt
        return [f"{prompt} by {label}" for prompt in prompts]

    monkeypatch.setattr(generate, "_prompts", lambda out: {"known": list("abcde")})
    monkeypatch.setattr(generate, "continue_prompts", write)
    monkeypatch.setattr(generate, "BATCH", 4)
    with pytest.raises(KeyboardInterrupt):
        generate.write_corpus("shuffled", tmp_path, 20)
    generate.write_corpus("shuffled", tmp_path, 20)

    assert (len(seeds), len(set(seeds))) == (6, 5)
    [path] = tmp_path.iterdir()
    saved = json.loads(gzip.decompress(path.read_bytes()))
    assert saved["text"] == [
        f"{p} by {y}" for p, y in zip(saved["prompt"], saved["label"], strict=True)
    ]
