"""What the readers of formats that state their own structure share."""
