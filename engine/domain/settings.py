"""What a user can set, each from an environment variable named FACTDESK_ and the field."""

from pathlib import Path

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

SHIPPED_WEIGHTS = Path(__file__).parents[1] / "weights"


class Settings(BaseSettings):
    """The settings of one process, read from its environment."""

    model_config = SettingsConfigDict(env_prefix="FACTDESK_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("factdesk", appauthor=False))
    cache: Path = Field(default_factory=lambda: user_cache_path("factdesk", appauthor=False))
    models: Path | None = None
    weights: Path = SHIPPED_WEIGHTS
    full_precision: bool = False
    decomposer_model: str = "google/flan-t5-small"
    decomposer_adapter: Path | None = None
    decomposer_url: str = ""
    allowed_hosts: str = ""
    database_url: str = ""
    chroma_url: str = ""
    ray_address: str = ""

    @field_validator("home")
    @classmethod
    def _expanded(cls, home: Path) -> Path:
        return home.expanduser()
