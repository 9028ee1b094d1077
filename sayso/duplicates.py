"""Near-duplicate texts in linear time, by MinHash over runs of three words.

Store each text's `signature` and index its `band_keys`. Texts that share a key are worth comparing,
and are near-duplicates if their `similarity` is at least `NEAR`. Signatures are stored, so the
constants here must not change.
"""

import hashlib
import re
from zlib import crc32

import numpy as np

NEAR = 0.6
"""About what is left in common when one word in twelve is changed."""

_HASHES, _BANDS, _CHUNK = 96, 24, 4096
_WORD = re.compile(r"\w+")
_FACTORS = np.frombuffer(hashlib.shake_128(b"sayso").digest(8 * (_HASHES + 2)), "<u8") | 1


def signature(text: str) -> bytes:
    """384 bytes that take no notice of case, spacing or punctuation."""
    words = _WORD.findall(text.casefold()) or text.split()
    words += [""] * (3 - len(words))
    codes = np.fromiter(map(crc32, map(str.encode, words)), np.uint64, len(words))
    runs = codes[:-2] * _FACTORS[-2] + codes[1:-1] * _FACTORS[-1] + codes[2:]
    least = [
        (runs[start : start + _CHUNK, None] * _FACTORS[:_HASHES]).min(axis=0)
        for start in range(0, len(runs), _CHUNK)
    ]
    # The smallest products all start with zeros, so it is their middle that tells them apart.
    return (np.min(least, axis=0) >> 16).astype("<u4").tobytes()


def band_keys(signature: bytes) -> list[int]:
    """24 keys, each of which fits a signed 64-bit column."""
    size = len(signature) // _BANDS
    bands = (bytes([n]) + signature[n * size : (n + 1) * size] for n in range(_BANDS))
    return [int.from_bytes(hashlib.sha256(band).digest()[:8], signed=True) for band in bands]


def similarity(first: bytes, second: bytes) -> float:
    """From 0 to 1: an estimate of the share of runs that two signatures' texts have in common."""
    return float(np.mean(np.frombuffer(first, "<u4") == np.frombuffer(second, "<u4")))
