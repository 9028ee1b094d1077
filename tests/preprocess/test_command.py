import json

import pytest
from django.core.management import CommandError, call_command

from tests.preprocess.trees import SAID, conllu


def test_each_article_gets_a_line_of_events_and_parents(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_text("John wants to go.")
    (tmp_path / "in" / "b.conllu").write_text(conllu(SAID))
    call_command("candidates", tmp_path / "in", out=tmp_path / "out.jsonl")
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert (first["id"], first["text"]) == ("a", "John wants to go.")
    assert [(event["start"], event["end"], event["parents"]) for event in first["events"]] == [
        (5, 10, [[0, 4]]),
        (14, 16, [[5, 10]]),
    ]
    assert second["events"][1]["parents"][0] == [6, 13]


def test_a_bad_file_leaves_no_output(tmp_path):
    (tmp_path / "a.conllu").write_text("nonsense")
    with pytest.raises(CommandError, match="a.conllu, line 1"):
        call_command("candidates", tmp_path / "a.conllu", out=tmp_path / "out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()


@pytest.mark.parametrize("given", ["a.txt", "."])
def test_the_articles_are_never_overwritten(tmp_path, given):
    (tmp_path / "a.txt").write_text("It rained.")
    with pytest.raises(CommandError, match="overwrite"):
        call_command("candidates", tmp_path / given, out=tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == "It rained."
