"""The reader against the number specifications of Microsoft's Recognizers-Text."""

import json
from math import isclose

import pytest

from uradori.checking.quantities import read_quantities
from uradori.checking.quantities.comparing import as_share
from uradori.checking.quantities.model import Form
from uradori.checking.reading import read_text

# The rows that are read differently, by their place in each file.
DIFFERENCES = {
    "A date or a time is one quantity": {
        "en-numbers": "5 143",
        "ja-numbers": "54 202 221 330 349 456 476 539 629 671 688 733",
    },
    "An address, a telephone number or a name is no claim": {
        "en-numbers": "1 144 189",
        "ja-numbers": "65 225",
    },
    "A number with a unit, and each end of a range, is read although the set leaves it out": {
        "en-numbers": "2 3 4 6 146",
        "ja-numbers": (
            "111 218 219 220 222 223 346 347 348 350 351 366 473 474 475 477 479 489 521 561 588 600 612 637 674 682 "
            "732"
        ),
        "ja-percents": "102 117 154 202",
    },
    'A count and its total, like two numbers joined by "and", stay two numbers': {
        "en-numbers": "70 111 112 113 114 115 116 117 118 119 120 127 134 135 164 214 215",
        "ja-numbers": "71 72 73 88 94 112 239 367 562",
        "ja-percents": "111 123 140 148 151 165 168 177 195",
    },
    "A discount is the share taken off, not the share left to pay": {
        "ja-percents": "98 127 133 143 144 147 157 161 172 183 190 197",
    },
    "A lone kanji with no counter is more often part of a word": {
        "ja-numbers": "7 20 369 375 376 383 455 461 488 565 594 602 604 620 621 662 665 672 700 721 739 740",
    },
    "A comma that makes no group of three, and 、, separate two numbers": {
        "en-numbers": "159 200",
        "ja-numbers": "10 13 46 212 340 466",
    },
    "点 after digits counts points": {
        "ja-numbers": "494 523 538 547 573 683 691 714 723",
    },
    "A letter after a space, a bare b or G is no scale, and a dash before a space is no sign": {
        "en-numbers": "32 40 41 88 193 194",
        "ja-numbers": "79 699",
    },
    "A vague number states no value": {
        "en-numbers": "20 180",
        "ja-numbers": "557 623",
    },
    "A fraction above one is not taken for a percentage": {
        "ja-percents": "115 121 128 129 141 162 163 167 181 185",
    },
    "The row's value is not the number that its text writes": {
        "ja-numbers": (
            "84 139 152 167 182 191 266 279 291 294 308 317 405 420 443 485 511 513 519 531 564 568 571 601 605 "
            "613 617 632 638 678 689 690 692 694 716 "
        ),
        "ja-percents": "104 135 138 150 175",
    },
    "Not read: numbers spelt in kana": {
        "ja-numbers": "748 749 750 751 752 753 754 755 756 758 759 760 761 762 763",
        "ja-percents": "176",
    },
    "Not read: powers in kanji, and doubled signs": {
        "en-numbers": "84",
        "ja-numbers": "74 162 289 391 392 411 412 413 414 415 416 417 418 502 608 710",
    },
    "Not read: fractions with a very large part": {
        "en-numbers": "18 19 71 90 101 102 103 104 105 107 108 109 110 121 123 124 126 133 182 206 207",
        "ja-numbers": "528 656 670",
    },
    "Not read: digits mixed with English number words, and other rare spellings": {
        "en-numbers": "25 56 147 148 149 150 153 154 169 225 226 231",
        "ja-numbers": "19 364 453 454 499 673 745 746 747",
    },
}


def values_read(text, only_shares):
    quantities = [quantity for quantity in read_quantities(read_text(text).text) if quantity.form is not Form.LABEL]
    if only_shares:
        quantities = [q if q.unit and q.unit.name == "pp" else as_share(q) for q in quantities]
    return [float(quantity.value) for quantity in quantities if quantity]


def is_read_alike(row, only_shares):
    expected = [float(result["Resolution"]["value"].rstrip("%").replace(",", "")) for result in row["Results"]]
    read = values_read(row["Input"], only_shares)
    return len(read) == len(expected) and all(map(isclose, read, expected))


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["en-numbers", "ja-numbers", "ja-percents"])
def test_every_row_reads_as_the_set_says_or_differs_for_a_stated_reason(corpus, name):
    rows = json.loads((corpus / "number-forms" / f"{name}.json").read_text(encoding="utf-8-sig"))
    differing = [index for index, row in enumerate(rows) if not is_read_alike(row, name == "ja-percents")]
    explained = [int(index) for files in DIFFERENCES.values() for index in files.get(name, "").split()]
    assert differing == sorted(explained)
