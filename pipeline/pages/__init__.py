"""Page workers: open a file, judge its text layer, run the layout stage and render."""
