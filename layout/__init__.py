"""The layout stage: from positioned text and pixels to ordered regions and table grids."""
