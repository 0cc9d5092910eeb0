"""Page workers, their scheduling, and the checkpoints of long documents."""
