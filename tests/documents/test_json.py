import json

import pytest
from document_views import blocks, read, rows, texts

from uradori.core.errors import UnreadableError
from uradori.documents.model import Bar


@pytest.mark.parametrize(
    "typed",
    [
        '[{"city": "Osaka", "share": 0.10}, {"share": 3e-2, "city": "Kobe"}]',
        '{"city": "Osaka", "share": 0.10}\r\n\r\n{"city": "Kobe", "share": 3e-2}\n{"city": "Na',
        '```json\n// by hand\n[{"city": "Osaka", "share": 0.10,}, /* 99 */ {"city": "Kobe", "share": 3e-2},]\n```',
        '{"city": ["Osaka", "Kobe"], "share": [0.10, 3e-2]}',
        '[["city", "share"], ["Osaka", 0.10], ["Kobe", 3e-2]]',
        '{"columns": ["city", "share"], "data": [["Osaka", 0.10], ["Kobe", 3e-2]]}',
    ],
)
def test_records_are_a_table_with_their_numbers_as_typed(typed):
    document = read(typed, "data.json")
    assert rows(document) == [["city", "share"], ["Osaka", "0.10"], ["Kobe", "3e-2"]]
    assert document.tables[0].header_rows == 1


def test_an_object_of_records_has_its_keys_as_row_labels():
    document = read('{"train": {"loss": 1, "n": 8}, "test": {"loss": 2, "n": 9}}', "metrics.json")
    assert rows(document) == [["", "loss", "n"], ["train", "1", "8"], ["test", "2", "9"]]


def test_a_nested_number_has_its_keys_and_the_names_around_it():
    document = read('{"city": "Osaka", "port": {"ships": {"total": 430}}}', "data.json")
    assert rows(document, 1) == [["port › ships › total", "430"]]
    assert (document.tables[1].header_rows, texts(document, document.tables[1].captions)) == (0, ["Osaka"])


def test_a_long_string_is_prose():
    body = "The harbour handled 430 ships. " * 8
    assert blocks(read(json.dumps([{"body": body}]), "a.json"))[-1] == ("paragraph", body.strip())


def test_broken_json_names_its_line():
    with pytest.raises(UnreadableError, match="not valid JSON at line 2"):
        read('{"a": 1,\n"b": 43', "data.json")


def test_a_notebook_bars_its_code_and_keeps_what_it_showed():
    table = "<table><thead><tr><th></th><th>sales</th></tr></thead><tr><th>Osaka</th><td>430</td></tr></table>"
    outputs = [
        {"output_type": "stream", "text": ["10%\r100%\n", "\x1b[1maccuracy: 0.91\x1b[0m\n"]},
        {"output_type": "execute_result", "data": {"text/plain": "ignored", "text/html": [table]}},
        {"output_type": "display_data", "data": {"text/plain": "<Figure size 640x480>", "image/png": ""}},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Ports\n", "We had **12** ships."]},
        {"cell_type": "code", "source": "x = 99", "outputs": outputs},
    ]
    document = read(json.dumps({"cells": cells, "nbformat": 4}), "analysis.ipynb")
    assert [text for _, text in blocks(document)][:5] == [
        "Ports",
        "We had 12 ships.",
        "x = 99",
        "100%",
        "accuracy: 0.91",
    ]
    assert [(document.text[start:end], why) for start, end, why in document.barred] == [("x = 99", Bar.TYPED_IN_CODE)]
    assert (rows(document), "640" in document.text) == ([["", "sales"], ["Osaka", "430"]], False)
