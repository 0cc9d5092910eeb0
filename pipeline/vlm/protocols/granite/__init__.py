"""The protocol of granite-docling: whole pages in, DocTags out."""
