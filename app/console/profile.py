"""`--profile`: where a run's time went."""

from loguru import logger

from ...vlm_engine.runtime.profiling import Profile


def log_profile(spent: Profile, wall_seconds: float) -> None:
    logger.info("Profile of {:.1f} s. Stages run side by side, so they may add up to more.", wall_seconds)
    for name, seconds in sorted(spent.seconds.items(), key=lambda stage: -stage[1]):
        logger.info("{:9.2f} s {:5.0%}  {}", seconds, seconds / wall_seconds, name)
    if spent.counts:
        logger.info("{}", ", ".join(f"{amount:,} {name}" for name, amount in sorted(spent.counts.items())))
