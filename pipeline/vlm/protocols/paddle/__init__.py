"""The protocol of PaddleOCR-VL: our layout stage gives the regions, and the model reads each."""
