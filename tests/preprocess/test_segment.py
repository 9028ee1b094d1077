import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from preprocess.segment import paragraphs, segment


def words(text):
    return [" ".join(text[start:end] for start, end in sentence) for sentence in segment(text)]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Dr. Lee didn’t go. Bo's dog can't.", ["Dr. Lee did n’t go .", "Bo 's dog ca n't ."]),
        ('"Go!" she said. "Now."', ['" Go ! " she said .', '" Now . "']),
        ("It cost US$1,200.50 at 9:30.", ["It cost US$ 1,200.50 at 9:30 ."]),
        ("The U.S. Army left the U.K. It rained.", ["The U.S. Army left the U.K.", "It rained ."]),
        ("A headline\n\nwith more", ["A headline", "with more"]),
        ("A 9-year-old saw a cafe\u0301 💩.", ["A 9-year-old saw a cafe\u0301 💩 ."]),
    ],
)
def test_sentences_and_tokens_follow_treebank_habits(text, expected):
    assert words(text) == expected


WRAPPED = (
    "The river rose through the night and by the\nmorning it had covered the square in\nTolvik."
)


@pytest.mark.parametrize(
    "parts, gap",
    [
        (["One thing.", "Another."], "\n\n"),
        (["One thing.", "Another."], "\r\n \r\n"),
        (["One thing happened.", "So did another.", "And a third."], "\n"),
        (["A headline", "A long sentence follows it. " * 6 + "Done.", "More."], "\n"),
        ([WRAPPED, WRAPPED], "\n\n"),
        ([WRAPPED, WRAPPED], "\n"),
    ],
)
def test_paragraphs_are_found_however_the_lines_are_laid_out(parts, gap):
    text = gap.join(parts) + "\n"
    assert [text[start:end] for start, end in paragraphs(text)] == parts


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text() | st.text("aB1.'\"n t\n\r-,$@"))
def test_tokens_cover_the_text_in_order_and_stay_in_their_paragraph(text):
    sentences = segment(text)
    assert "".join(text[a:b] for s in sentences for a, b in s) == "".join(text.split())
    for sentence in sentences:
        assert any(a <= sentence[0][0] and sentence[-1][1] <= b for a, b in paragraphs(text))


def test_importing_the_package_does_not_import_spacy():
    code = "import sys, preprocess.pipeline, preprocess.sources; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
