// Three levels of headings, nested lists, footnotes, a link, page furniture, and a paragraph over two pages.
#set page(
  paper: "a5", margin: (x: 1.8cm, y: 2.2cm),
  header: text(8pt)[Larkfield Library Trust #h(1fr) Annual review],
  footer: context align(center, text(8pt)[Page #counter(page).display() of 2]),
)
#set text(10pt, font: "Libertinus Serif")
#set heading(numbering: "1.1")
#show heading: set block(above: 1.3em, below: 0.8em)

#text(20pt, weight: "bold")[A Year at the Library]

= Summary
The library lent *more books than ever*, and opened on Sundays for the first time.#footnote[From April
onwards, between ten and four.] The roof, which was _not_ in the budget, took most of the reserve.

= Services
== Lending
Three changes account for most of the growth:

- Fines were abolished for children.
- The van now calls at two more villages:
  - Upper Larkfield, on Mondays
  - Stoke Ferry, on Thursdays
- Reservations became free of charge.

== Events
=== For children
The summer reading club filled every place within a week.#footnote[There were 120 places.]

=== For adults
Evening talks drew smaller audiences than we had hoped for, except when the subject was local history.
The talk on the flooding of the old mill had to be given three times, and the speaker has promised to
return with the photographs that she could not find in time. The trustees have therefore asked the staff
to plan the coming season around the town itself, its trades and its families, and to borrow the school
hall whenever more than sixty people have booked. The hall costs nothing on weekdays, but the chairs
have to be carried across the road and back again on the same evening, for which we depend on
volunteers. We thank all those who have done so this year, often in the rain, and we hope that they will
be willing to do so again. Those who cannot lift a chair are just as welcome at the door, where
tickets have to be checked, or in the kitchen, where the urn takes half an hour to boil and somebody must
remember to switch it on before the speaker begins.

= Plans
The trustees have agreed on this order of work:

+ Finish the roof before the winter.
+ Replace the catalogue, which cannot be searched from home.
+ Rebuild the reserve to three months of spending.

Comments are welcome at #link("https://example.org/library")[the library's site] until the end of
March.#footnote[Letters may be left at the desk.]
