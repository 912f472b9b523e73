"""Measures Dig's search on questions, each file with its folder of articles beside it.

    python benchmarks/dig_search.py questions/en.jsonl questions/ja.jsonl

A line of a file is {"question": ..., "answers": [...]}. Odd and even lines are reported apart, so that one half
can be kept out of tuning.
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from uradori.documents.model import Document
from uradori.evidence.gathering import gather
from uradori.research.excerpts import excerpts
from uradori.research.search import search


def article_of(question: str, answers: Sequence[str], articles: Sequence[Document]) -> Document:
    """The one with a paragraph that holds an answer and shares most character triples with the question."""
    triples = {question[at : at + 3].lower() for at in range(len(question) - 2)}

    def likeness(article: Document) -> int:
        holding = [line.lower() for line in article.text.splitlines() if any(answer in line for answer in answers)]
        return max((sum(triple in line for triple in triples) for line in holding), default=-1)

    return max(articles, key=likeness)


def answered(question: str, answers: Sequence[str], articles: Sequence[Document]) -> bool:
    quoted = "\n".join(excerpt.text for excerpt in excerpts(search(question, articles).best, articles))
    return any(answer in quoted[:1000] for answer in answers)


def measure(lines: Sequence[str], articles: Sequence[Document]) -> Counter[str]:
    tally: Counter[str] = Counter()
    for case in map(json.loads, lines):
        question, answers = case["question"], case["answers"]
        own = article_of(question, answers, articles)
        tally["answered from the folder"] += answered(question, answers, articles)
        tally["from the article alone"] += answered(question, answers, [own])
        tally["nothing found without it"] += not search(question, [a for a in articles if a is not own]).best
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    for file in parser.parse_args().files:
        articles = gather([file.with_suffix("")]).documents
        lines = file.read_text(encoding="utf-8").splitlines()
        for half, own in (("odd", lines[0::2]), ("even", lines[1::2])):
            figures = ", ".join(f"{name} {count}" for name, count in measure(own, articles).items())
            print(f"{file.stem}, {len(own)} {half} lines: {figures}")


if __name__ == "__main__":
    main()
