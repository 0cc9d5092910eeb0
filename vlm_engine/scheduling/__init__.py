"""Which sequences run in the next step, and on which tokens. Plain Python: nothing here holds a tensor."""
