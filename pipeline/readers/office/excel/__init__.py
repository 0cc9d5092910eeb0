"""Excel workbooks: each sheet as its tables and its text, with values as they are displayed."""
