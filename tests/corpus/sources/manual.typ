// Listings with indentation, inline code, and text that looks like markup.
#set page(paper: "a4", margin: 2.5cm)
#set text(11pt, font: "Libertinus Serif")
#show raw: set text(font: "DejaVu Sans Mono")
#show raw.where(block: true): block.with(fill: luma(242), inset: 9pt, width: 100%)
#show heading: set block(above: 1.4em, below: 0.9em)

#text(20pt, weight: "bold")[The Tidewatch Manual]

= Installing
Put the `tidewatch` program on your path, and name a harbour in `config.toml`:

```toml
[harbour]
name = "Stoke Ferry"
datum = -2.35
```

= Finding high water
The function `high_waters` yields each reading that is above both of its neighbours.

```python
def high_waters(readings):
    # The first and the last have only one neighbour.
    for index in range(1, len(readings) - 1):
        before, now, after = readings[index - 1 : index + 2]
        if before < now > after:
            yield index, now
```

= Patterns
In a station's name, \* matches any letters and \_ matches one. Write \<all\> for every station. A licence
costs \$5 a month, or \$50 a year.
