"""`pagelift parse`: any number of files, unattended, on this machine or on a cluster."""
