"""Worker processes, the messages between them, and profiling."""
