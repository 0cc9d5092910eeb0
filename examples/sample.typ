// The source of sample.pdf. The survey and its figures are made up. See make_sample.py.
#set page(
  paper: "a4",
  margin: (x: 2cm, y: 2.6cm),
  header: text(9pt)[Pagelift sample #h(1fr) Evaporation from garden ponds],
  numbering: "1",
)
#set text(10.5pt, font: ("Libertinus Serif", "WenQuanYi Micro Hei"))
#set par(justify: true, spacing: 1.2em)
#set heading(numbering: "1.1")
#show heading: set block(above: 1.4em, below: 0.9em)
#set math.equation(numbering: "(1)")
#show math.equation.where(block: true): set block(spacing: 1.6em)
#show figure: set block(spacing: 1.8em)
#show figure.where(kind: table): set figure.caption(position: top)

#align(center, text(20pt, weight: "bold")[Evaporation from Garden Ponds])
#v(1em)

#columns(2, gutter: 0.9cm)[
  = Introduction
  A small pond loses water on every dry day, and its owner seldom knows whether the cause is the
  weather or a leak. This note gives a simple estimate of the loss to the air. Whatever the pond
  loses beyond that estimate has gone through the liner.

  The survey in these pages is *made up*. It exists to show what a parser does with columns,
  formulas, a table, a figure, a listing, Chinese text and a scanned page.

  = Method
  == Measurements
  Three things were written down each morning, always before the sun reached the water:

  - the level, read from a fixed ruler;
  - the temperature of the air;
  - the speed of the wind at the bank.

  == The estimate
  The daily loss grows with the wind and with the dryness of the air, which is the difference
  between two vapour pressures:
  $ E = (a + b u)(e_s - e_a) $
  Over a whole season, the mean loss is the sum of the daily losses divided by their number:
  $ M = 1 / n sum_(i=1)^n E_i $
  The two constants were fitted on the first month and then left alone, so that the later months are
  #colbreak()
  a fair test of the estimate and not merely a restatement of the data.

  = Results
  The shaded pond lost least, and the pond with a fountain lost most. The estimate stayed within
  half a millimetre a day of the measured loss for all four ponds.

  #figure(
    table(
      columns: 4,
      stroke: 0.5pt,
      align: (left, right, right, right),
      [*Pond*], [*Area*], [*Measured*], [*Estimated*],
      [Shaded], [12.5], [2.1], [2.3],
      [Open], [18.0], [4.6], [4.4],
      [Windy], [9.75], [5.8], [5.5],
      [Fountain], [21.3], [7.2], [6.8],
    ),
    caption: [Daily loss in millimetres.],
  )

  #figure(
    box(width: 6cm, height: 3.6cm, stroke: (left: 0.8pt, bottom: 0.8pt), {
      place(curve(
        stroke: 1.5pt + blue,
        curve.move((0cm, 3.1cm)),
        curve.cubic((1.8cm, 3cm), (2cm, 0.4cm), (3.2cm, 0.4cm)),
        curve.cubic((4.4cm, 0.4cm), (4.6cm, 2.7cm), (6cm, 2.9cm)),
      ))
      for (x, y) in ((0.8, 2.8), (1.7, 1.9), (2.6, 0.5), (3.7, 0.6), (4.6, 1.7), (5.4, 2.6)) {
        place(dx: x * 1cm, dy: y * 1cm, circle(radius: 2pt, fill: orange))
      }
    }),
    caption: [The loss through the year.],
  )
]

#pagebreak()
= Using the estimate
The whole calculation fits in a few lines, which take the readings of one morning and give the loss
that the weather alone would explain.

```python
def daily_loss(wind, saturated, actual):
    if actual >= saturated:
        return 0.0
    return (1.2 + 0.4 * wind) * (saturated - actual)
```

To look for a leak, take these steps in order:

+ Switch off the fountain and the pump.
+ Mark the level and wait for three dry days.
+ Compare the fall in the level with the estimate.

= 中文摘要
小池塘在干燥的天气里每天都会失去一些水。本文给出一个简单的方法，用风速和空气湿度来估计蒸发量。如果水位下降得比估计值快得多，那么池塘很可能在漏水，应当尽早检查防水层。

// make_sample.py turns this last page into a scan.
#pagebreak()
#set text(13pt)
= Field notes
This page was printed and scanned, so it has no text layer. Everything on it must be read from the
pixels.

On the ninth day the open pond fell by 14 millimetres, three times as much as the estimate allowed.
A root had pierced the liner near the north bank.

The hole was patched on the same afternoon, and the loss returned to 4.5 millimetres a day.
