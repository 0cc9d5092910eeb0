"""Line OCR: the text layer of a scan. PP-OCR's detector and recogniser, on ONNX Runtime."""
