// The PDF's look. `tones`, `name`, `status`, `language`, `margin` and `chinese` are set above this text.
#let faint = rgb("5c6169")
#let rule = rgb("c9c7bf")
#let tint = rgb("f5f3ec")
// Chinese quotation marks and dashes come from the Chinese font.
#let serif = if language == "zh" { (name: "Libertinus Serif", covers: "latin-in-cjk") } else { "Libertinus Serif" }

#set document(title: name)
#set text(font: (serif, ..chinese, "Libertinus Serif", "New Computer Modern Math"), size: 11pt, lang: language)
#set par(leading: if language == "zh" { 0.85em } else { 0.65em }, spacing: 0.95em)
#set page(
  paper: "a4",
  margin: if margin > 0cm { (left: 2.1cm, right: 1.5cm + margin, y: 2.3cm) } else { (x: 2.6cm, y: 2.3cm) },
  // A page that is handed on alone still says what it is worth.
  footer: context pad(right: -margin, text(size: 8.5pt, fill: faint)[#status #h(1fr) #counter(page).display("1 / 1", both: true)]),
)
#show math.equation: set text(font: ("New Computer Modern Math", ..chinese), weight: 400)
#show raw: set text(font: ("DejaVu Sans Mono", ..chinese), size: 8.5pt)
#show raw.where(block: true): block.with(width: 100%, fill: tint, inset: 6pt)
#show link: set text(fill: tones.tested.colour)
#show heading: set block(above: 1.5em, below: 0.85em)
#show heading.where(level: 1): set text(size: 13.5pt)
#show heading.where(level: 2): set text(size: 11.5pt)

#let headline(body) = block(below: 1.3em, text(size: 19pt, weight: "bold", body))
#let divide() = block(above: 1.2em, below: 1.2em, line(length: 100%, stroke: 0.5pt + rule))
#let source(latex) = highlight(fill: tint, raw(latex))
#let badge(tone, words) = text(fill: tones.at(tone).colour, weight: "bold", {
  box(text(font: "DejaVu Sans Mono", tones.at(tone).sign) + h(0.3em) + words)
})

#let boxed(body) = box(stroke: 0.5pt, inset: 4pt, text(top-edge: "bounds", bottom-edge: "bounds", body))
// A formula that is too wide is shrunk a little, or else broken into lines, or else shrunk as far as it takes.
#let fitted(formula) = layout(room => {
  let whole = math.equation(block: true, formula.body)
  let width = measure(whole).width
  if width <= room.width { return whole }
  if room.width / width < 0.85 {
    let flowing = {
      set text(top-edge: "bounds", bottom-edge: "bounds")
      set par(leading: 0.6em)
      math.equation(math.display(formula.body))
    }
    let narrowest = measure(flowing, width: room.width)
    if narrowest.height > 1.4 * measure(whole).height and narrowest.width < room.width {
      return align(center, flowing)
    }
  }
  scale(room.width / width * 100%, reflow: true, box(width: width, whole))
})
#let displayed(formula, number, evidence, below) = block(breakable: false, width: 100%, above: 0.85em, below: 0.85em, {
  let row = grid(columns: (1fr, auto), align: (center + horizon, horizon), formula, if number != "" { h(0.7em) + number })
  if evidence == none { row } else {
    pad(right: -margin, grid(
      columns: (1fr, margin), align: horizon, row,
      pad(left: 0.5cm, block(stroke: (left: 0.5pt + rule), inset: (left: 5pt, y: 2pt), evidence)),
    ))
  }
  below
})

#let small(size, body, fill: faint) = {
  set text(size: size, fill: fill)
  set par(leading: 0.5em, spacing: 0.65em)
  body
}
#let mark-box(body) = block(spacing: 5pt, small(8.5pt, body))
#let finding-box(body) = block(width: 100%, above: 0.7em, stroke: 0.5pt + faint, inset: 5pt, small(9pt, body, fill: black))
#let label-box(body) = block(sticky: true, below: 0.7em, text(size: 9pt, weight: "bold", fill: faint, upper(body)))
#let legend-box(body) = block(breakable: false, above: 1.6em, small(9pt, body))
#let caption-box(body) = block(sticky: true, small(9pt, body))
#let drawing(svg, width, alt, caption) = block(breakable: false, width: 100%, spacing: 1.4em, layout(room => align(center, {
  image(bytes(svg), format: "svg", width: calc.min(width, room.width), alt: alt)
  block(above: 0.5em, inset: (x: 1.5em), small(9.5pt, caption, fill: black))
})))
#let verdict-box(body) = text(size: 13pt, body)
#let status-box(tone, body) = pad(right: -margin, bottom: 0.5em, block(
  width: 100%, inset: (left: 12pt, rest: 9pt),
  stroke: (left: 4pt + tones.at(tone).colour, rest: 0.6pt + tones.at(tone).colour),
  small(10pt, body, fill: black),
))
#let problem-box(body) = body + divide()
#let ruled(body) = block(width: 100%, spacing: 1.1em, stroke: (left: 1.5pt + rule), inset: (left: 9pt, y: 2pt), body)
#let highlighted(body) = block(
  width: 100%, spacing: 1.1em, fill: tint, stroke: (left: 1.5pt), inset: (left: 9pt, y: 8pt), outset: (right: 5pt), body,
)
#let review-box(body) = ruled(text(size: 10pt, body))
#let iteration-box(body) = pad(right: -margin, block(breakable: false, text(size: 9.5pt, body)))
#let draft(delivered, body) = box(stroke: if delivered { 1pt } else { 0.5pt + rule }, radius: 3pt, inset: 4pt, baseline: 4pt, body)
#let tabulated(sides, header, ..cells) = align(center, table(
  columns: sides.len(), align: sides.map(side => side + horizon), stroke: none,
  table.hline(), table.header(..header.map(strong)), table.hline(stroke: 0.5pt), ..cells, table.hline(),
))
