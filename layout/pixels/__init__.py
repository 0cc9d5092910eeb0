"""What a page's pixels tell without reading them: ink, deskew and orientation, and where to split."""
