"""How much a file or a page may ask for. The defaults are above what people really bring."""

from pydantic import Field, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

MEGA = 1_000_000


class Limits(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PAGELIFT_", env_ignore_empty=True, frozen=True)

    max_file_mb: PositiveInt = Field(default=4000, description="A larger file is refused.")
    max_pages: PositiveInt = Field(default=20_000, description="More selected pages of one file are refused.")
    max_megapixels: PositiveInt = Field(default=300, description="A larger image is refused.")
    max_unpacked_mb: PositiveInt = Field(
        default=2000, description="An Office file or an EPUB that unpacks to more is refused."
    )
    max_cells: PositiveInt = Field(default=2_500_000, description="A larger table or sheet is not read.")
    page_seconds: PositiveFloat = Field(
        default=60, description="To open a file or read a page, not counting the model's time."
    )
    page_memory_mb: PositiveInt = Field(default=4000, description="Of the process that reads a page.")
