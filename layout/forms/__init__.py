"""Forms: signs that are drawn and not written, and fields with their labels."""
