"""The Gradio UI. Gradio has the form, and the viewer in `static/` gets its pages from `routes.py`."""
