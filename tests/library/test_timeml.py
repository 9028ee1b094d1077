import pytest

from sayso.errors import InputError
from sayso.factbank import Annotation, marked_events, write_tables
from sayso.formats.timeml import read_timeml
from sayso.tokens import token_words

TIMEML = """<?xml version="1.0" encoding="utf-8"?>
<TimeML><DOCID>7</DOCID><EXTRAINFO>Dam news</EXTRAINFO>
<DCT><TIMEX3 functionInDocument="CREATION_TIME" value="2020-01-02">Jan 2</TIMEX3></DCT>
<TEXT><s id="0">Bell &amp; Co. <EVENT eid="e9">said </EVENT>so .</s><s id="1">A re-<EVENT
eid="e4">vote</EVENT>, they hope.</s></TEXT>
<MAKEINSTANCE eventID="e9" eiid="ei77"/></TimeML>"""


def read(tmp_path, content):
    (tmp_path / "dam.tml").write_text(content)
    return read_timeml(tmp_path / "dam.tml")


def test_sentences_and_event_ids_are_kept_through_to_the_tables(tmp_path):
    document = read(tmp_path, TIMEML)
    assert document.meta == {"docid": "7", "title": "Dam news", "date": "2020-01-02"}
    assert token_words(document) == [
        ["Bell", "&", "Co.", "said", "so", "."],
        ["A", "re-", "vote", ",", "they", "hope", "."],
    ]
    write_tables([Annotation(document, marked_events(document))], tmp_path / "out")
    assert (tmp_path / "out/fb_event.txt").read_text().splitlines() == [
        "'dam'|||0|||'e9'|||'ei77'|||'said'",
        "'dam'|||1|||'e4'|||'ei4'|||'vote'",
    ]


def test_a_file_without_marked_sentences_is_left_to_be_tokenised(tmp_path):
    document = read(tmp_path, '<TimeML><TEXT>\nIt <EVENT eid="e1">rained</EVENT>.</TEXT></TimeML>')
    assert (document.text, document.sentences) == ("It rained.", [])
    assert marked_events(document)["e1"].span == (3, 9)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY x "y">]><TEXT>&x;</TEXT>', "entities are not allowed"),
        ('<!DOCTYPE a [<!ENTITY x SYSTEM "dam.tml">]><TEXT>&x;</TEXT>', "entities are not allowed"),
        ("<a>" * 5000, "nested"),
        ("<TimeML>\n<TEXT>a & b</TEXT></TimeML>", "line 2"),
        ("<TimeML/>", "one TEXT element"),
        (TIMEML.replace('"e4"', '"e9"'), "of its own"),
    ],
    ids=range(6),
)
def test_unsafe_or_broken_xml_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)
