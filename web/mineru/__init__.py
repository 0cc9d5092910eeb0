"""MinerU's routes and files, as adapters over Pagelift's document and job queue."""
