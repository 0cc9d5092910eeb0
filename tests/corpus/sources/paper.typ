// Two columns, numbered headings, inline and display mathematics, a figure, a table and references.
#set page(paper: "a4", margin: (x: 2cm, y: 2.4cm), columns: 2, numbering: "1")
#set text(10pt, font: "Libertinus Serif", hyphenate: true)
#set par(justify: true, first-line-indent: 1em, spacing: 0.65em)
#set heading(numbering: "1.1")
#show heading: set block(above: 1.4em, below: 0.9em)
#set math.equation(numbering: "(1)")
#show math.equation.where(block: true): set block(spacing: 1.2em)
#show figure: set block(spacing: 1.6em)
#show figure.where(kind: table): set figure.caption(position: top)

#place(top + center, float: true, scope: "parent", clearance: 2em)[
  #text(18pt, weight: "bold")[Waiting Times at a Single Ferry Crossing]
  #v(0.8em)
  #text(11pt)[Mara Quill and Tobias Wren] \
  #emph[Institute of Imaginary Transport]
]

#heading(numbering: none)[Abstract]
We model the queue at a river ferry that leaves only when it is full. The mean wait follows from the
arrival rate and the size of the boat, and a timetable shortens it whenever traffic is light. All
measurements in this paper are invented.

= Introduction
A ferry that waits for a full load wastes no fuel, but its first passenger may wait for a very long time.
A ferry that keeps a timetable treats everyone alike, and sometimes crosses empty. Operators choose
between the two by habit, although the comparison needs nothing beyond elementary probability [1].

Earlier studies counted vehicles at busy crossings, where the difference is small. We consider the
quiet crossings instead, at which the choice of policy determines whether a traveller reaches the
opposite bank in ten minutes or in an hour.#footnote[Night crossings are left out.]

= Model
== Arrivals
Cars arrive independently at a rate $lambda$, and the boat holds $n$ of them. The probability of
exactly $k$ arrivals within a time $t$ is
$ P(k) = (lambda t)^k / k! e^(-lambda t). $
Let $w_i$ be the wait of the car in place $i$. It must stay until the remaining places have been
taken, so the mean over one load is
$ W = 1 / n sum_(i=1)^n (n - i) / lambda = (n - 1) / (2 lambda). $

== Timetables
With a departure every $T$ minutes, the mean wait is half of that interval, provided that the boat is
seldom full. The timetable is therefore better whenever $lambda T < n - 1$, and the spread of the load is
$sigma = sqrt(lambda T)$.

#figure(
  box(width: 6cm, height: 3.2cm, stroke: (left: 0.6pt, bottom: 0.6pt), {
    for (index, height) in (2.9, 1.6, 1.0, 0.7, 0.5).enumerate() {
      place(bottom + left, dx: 0.4cm + index * 1.1cm, rect(width: 0.7cm, height: height * 1cm, fill: luma(110)))
    }
  }),
  caption: [The mean wait falls as traffic grows.],
)

= Results
We observed three crossings for a fortnight each. At every one of them an attendant noted when each car
stopped at the ramp and when the boat cast off. The predictions agree with the observations to within
two minutes, which is about the time that loading takes. The remaining disagreement is greatest at the
quietest crossing, where neighbours telephone one another and then arrive together, contrary to our
assumption of independence. Market days were no different from other days, once the higher rate of
arrivals had been taken into account, and neither rain nor fog had any effect that we could measure.
The attendants also recorded how many drivers gave up and turned back towards the bridge. There were
only eleven in all, too few to change any of the averages, and each had already waited for longer than
the detour would have taken.

#figure(
  table(
    columns: 4, stroke: none, align: (left, right, right, right),
    table.hline(), table.header[Crossing][Places][Predicted][Observed], table.hline(stroke: 0.5pt),
    [Alder Reach], [6], [37.5], [35.6],
    [Heron Point], [12], [16.5], [17.1],
    [Mill Stairs], [20], [9.5], [9.9],
    table.hline(),
  ),
  caption: [Mean waits in minutes.],
)

= Conclusion
A quiet crossing should keep a timetable. A busy one may do as it likes, since its boat fills before
any reasonable interval has passed [2].

#heading(numbering: none)[References]
#set par(first-line-indent: 0em, hanging-indent: 1.5em, spacing: 0.9em)
[1] A. Fenwick. _Queues for Boatmen_. Lantern Press, second edition, 2011.

[2] L. Osei and P. Marsh. Full loads and empty decks. _Notes on River Traffic_, 14:21–38, 2019.
