"""The protocol of MinerU2.5: a layout first, and then each of its regions."""
