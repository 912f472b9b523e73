#let paper = json(bytes(sys.inputs.paper))
#set document(title: paper.title)
#set page(paper: "a4", margin: 2.2cm, numbering: "1")
// Named, because the font that is found by itself may draw kanji in their Chinese shapes.
#let japanese = ("Noto Serif CJK JP", "Noto Sans CJK JP", "Hiragino Mincho ProN", "Yu Mincho", "IPAexMincho", "IPAexGothic")
#set text(lang: paper.language, size: 10.5pt, hyphenate: false, font: ("Libertinus Serif", ..japanese))
#show heading: set block(above: 1.5em, below: 0.9em)
#show link: set text(fill: rgb("#17478a"))
#show raw: set text(font: ("DejaVu Sans Mono", ..japanese))

#let runs(line) = for run in line {
  let shown = if run.code { raw(run.text) } else { text(run.text) }
  if run.italic { shown = emph(shown) }
  if run.bold { shown = strong(shown) }
  if run.raised { shown = super(shown) }
  if run.link != "" { link(run.link, shown) } else { shown }
}

#for part in paper.parts {
  let body = runs(part.line)
  if part.kind == "heading" {
    heading(level: part.level, body)
  } else if part.kind == "notice" {
    block(width: 100%, inset: 8pt, stroke: 0.5pt + gray, fill: luma(246), body)
  } else if part.kind == "quote" {
    block(inset: (left: 10pt, y: 2pt), stroke: (left: 1.5pt + gray), body)
  } else if part.kind == "item" {
    let label = if part.label == "" { [•] } else { part.label }
    block(spacing: 0.8em, inset: (left: (part.level - 1) * 1.6em), grid(columns: (1.6em, 1fr), label, body))
  } else if part.kind == "code" {
    raw(part.line.map(run => run.text).join("", default: ""), block: true)
  } else if part.kind == "table" {
    set text(size: 9pt)
    table(
      columns: part.rows.first().map(_ => 1fr),
      stroke: (x: none, y: 0.4pt + gray),
      table.header(..part.rows.first().map(cell => strong([#runs(cell)]))),
      ..part.rows.slice(1).map(row => row.map(cell => [#runs(cell)])).flatten(),
    )
  } else if part.kind == "small" {
    block(text(size: 8.5pt, fill: luma(70), [#body]))
  } else {
    par([#body])
  }
}
