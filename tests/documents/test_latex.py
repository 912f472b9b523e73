import datetime

import pytest
from document_views import blocks, links, merges, read, rows, seen, texts

from uradori.documents import parse_draft

PAPER = r"""\documentclass[11pt]{article}
\newcommand{\acc}{91.2\%}\newcommand{\red}[1]{\textcolor{red}{#1}}\newcommand{\aside}[1]{}\def\loop{\loop x}
\title{Harbour \emph{traffic}}\author{A. One \and B. M\"uller}\date{March 5, 2024}
\begin{document}
BODY
\end{document}
Left over: 77."""


def draft(body):
    return parse_draft(PAPER.replace("BODY", body).encode(), "paper.tex")


def source(body):
    return read(PAPER.replace("BODY", body), "paper.tex")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"``Up'' by 12\% to 1{,}000 for 1--5~mg", "“Up” by 12% to 1,000 for 1–5 mg"),
        (r"$1.2 \times 10^{-3}$, $x_1$, $37^\circ$C, $\alpha \leq 0.05$", "1.2 × 10⁻³, x₁, 37°C, α ≤ 0.05"),
        (r"\SI{5}{\milli\gram}, \num{430}, \qtyrange{1}{5}{\percent}", "5 mg, 430, 1–5 %"),
        (r"$2\frac{1}{2}$ and \unknown{1}{2}", "2 1/2 and 1 2"),
        (r"See Table~\ref{tab:3}\label{sec:4}\vspace{2mm}.", "See Table [ref]."),
        (r"It was \acc{} and \red{12}\aside{13}.", "It was 91.2% and 12."),
        ("It was % 340\n430.", "It was 430."),
        (r"It was \iffalse 340 \ifx a b \fi 341 \else 430\fi.", "It was 430."),
        ("\\begin{comment}\n340\n\\end{comment}\n430", "430"),
    ],
)
def test_a_draft_and_a_source_both_read_as_the_typeset_text(typed, shown):
    assert (draft(typed).text, seen(draft(typed))) == (PAPER.replace("BODY", typed), shown)
    assert source(typed).text == f"Harbour traffic\n\n{shown}"


def test_the_preamble_describes_the_paper():
    document = draft("Text.")
    assert (document.title, document.authors) == ("Harbour traffic", ("A. One", "B. Müller"))
    assert document.date == datetime.date(2024, 3, 5)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_blocks_have_their_roles(newline):
    body = "\\section{A}\nOne\n% note\nline.\n\nTwo.\n\\begin{quote}B\\end{quote}\\begin{itemize}\\item C\\end{itemize}"
    assert blocks(draft(body.replace("\n", newline))) == [
        ("heading", "A"),
        ("paragraph", "One line."),
        ("paragraph", "Two."),
        ("quote", "B"),
        ("item", "C"),
    ]


def test_citations_and_addresses_are_links():
    body = r"So \citep[p.~3]{one, two}, \textcite{three}, \url{https://a.example/x%20y}, \href{https://b.example}{B}."
    assert [target for _, target in links(draft(body))] == [
        "cite:one",
        "cite:two",
        "cite:three",
        "https://a.example/x%20y",
        "https://b.example",
    ]


def test_a_bibliography_entry_is_labelled_by_its_key():
    document = draft(r"So \cite{one}. \begin{thebibliography}{9}\bibitem{one} Ports, 2020.\end{thebibliography}")
    [entry] = document.footnotes
    assert (entry.label, len(entry.markers), blocks(document)[-1]) == ("one", 1, ("reference", "Ports, 2020."))


def test_an_empty_caption_is_none():
    document = draft(r"\begin{table}\caption{}\begin{tabular}{ll}a & 1\end{tabular}\end{table}")
    assert document.tables[0].captions == ()


def test_a_footnote_leaves_its_sentence_whole():
    body = r"It was 430\footnote{Or 431.} ships.\footnote{A guess.} Next."
    assert [text for _, text in blocks(draft(body))] == ["It was 430 (Or 431.) ships.", "A guess.", "Next."]
    assert [text for _, text in blocks(source(body))][1:] == ["It was 430 ships. Next.", "Or 431.", "A guess."]


@pytest.mark.parametrize("reader", [draft, source])
def test_a_tabular_is_a_table(reader):
    document = reader(r"""\begin{table}[h]\begin{tabular}{l*{2}{r}}\toprule
        \multirow{2}{*}{City} & \multicolumn{2}{c}{Year} \\ \cmidrule(lr){2-3}
         & 2022 & 2023 \\ \midrule
        % Kobe & 1 & 2 \\
        R\&D & $-3$ & \textbf{430} \\[2pt] \bottomrule
        \end{tabular}\caption{Sales}\end{table}""")
    assert rows(document) == [["City", "Year"], ["", "2022", "2023"], ["R&D", "-3", "430"]]
    assert (document.tables[0].header_rows, merges(document)) == (2, {"City": (2, 1), "Year": (1, 2)})
    assert texts(document, document.tables[0].captions) == ["Sales"]
