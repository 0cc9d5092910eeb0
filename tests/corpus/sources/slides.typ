// Slides: large type, a coloured band, bullets, two panels side by side, and a footer.
#set page(
  width: 25.4cm, height: 14.3cm, margin: (x: 1.6cm, top: 1cm, bottom: 1.6cm),
  background: place(top, rect(width: 100%, height: 2.6cm, fill: rgb("1f3a5f"))),
  footer: context text(10pt, fill: gray)[Orchard planning day #h(1fr) #counter(page).display()],
)
#set text(19pt, font: "DejaVu Sans")
#show heading: title => block(below: 1.8cm, text(28pt, fill: white, title.body))

= Why the harvest was late
- Frost in April took the first blossom
- Pickers arrived in two groups
  - Twelve in September
  - Twenty in October
- The cold store was full by *week 41*

#pagebreak()
= Two ways forward
#grid(
  columns: (1fr, 1fr), gutter: 1.5cm,
  [
    *Build a second store*
    - Ready in two years
    - Needs a loan
    - Holds 400 tonnes
  ],
  [
    *Rent space in town*
    - Ready next month
    - Paid by the pallet
    - Adds a daily drive
  ],
)
#v(1cm)
We recommend renting for one season.
