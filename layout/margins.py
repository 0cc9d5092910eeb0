"""How deep a page's margins are taken to be. Each was tuned for its own test, so they differ."""

# As shares of the page's height, at its top and at its bottom.
SURE_MARGIN = 0.08  # on a single page, any short text here is furniture
FURNITURE_MARGIN = 0.1  # text here is furniture if it repeats, or is a page number
LOGO_MARGIN = 0.12  # short text in a picture here is a logo
WIDE_MARGIN = 0.14  # on a single page, small text here is furniture if it stands clear of the body
WIDE_FURNITURE_MARGIN = 0.16  # a small book's header on large paper, if nothing lies further out
BODY_MARGIN = 0.25  # prose that reaches further in is no furniture, whatever the layout model says

# As a share of the page's width.
SIDE_MARGIN = 0.12  # text that runs up or down here is a stamp
