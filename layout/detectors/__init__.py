"""The detectors that find a page's regions: by a layout model, or by geometry."""
