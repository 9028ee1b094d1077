import random

from sayso.duplicates import NEAR, band_keys, signature, similarity


def article(seed, length=400):
    return [f"w{n}" for n in random.Random(seed).choices(range(2000), k=length)]


def test_an_edited_copy_shares_a_key_and_is_near():
    for seed in range(20):
        words = article(seed)
        edited = ["Update", "at", "noon", *words[:200], "not", *words[205:370]]
        first, second = signature(" ".join(words)), signature("\n".join(edited).upper())
        assert set(band_keys(first)) & set(band_keys(second))
        assert NEAR <= similarity(first, second) < 1


def test_unrelated_texts_share_no_key_however_short():
    texts = [" ".join(article(seed)) for seed in range(200)] + ["", "?", "!", "Rain", "Sun"]
    keys = [key for text in texts for key in band_keys(signature(text))]
    assert len(set(keys)) == len(keys)
    assert all(-(2**63) <= key < 2**63 for key in keys)


def test_stored_keys_stay_valid():
    assert band_keys(signature("The dam held through the night."))[0] == 497149072463175051
