"""MinerU's JSON files."""
