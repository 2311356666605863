"""Settings, read from `COURSELIGHT_*` environment variables."""

from pathlib import Path
from typing import Any

from pydantic import Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from courselight.errors import InputError

PREFIX = "COURSELIGHT_"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    data_dir: Path = Path("courselight-data")
    database_url: str | None = None
    broker_url: str | None = None
    secret: SecretStr | None = Field(None, min_length=32)
    metrics_token: SecretStr | None = Field(None, min_length=32)
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=1, le=65535)
    public_url: str | None = Field(None, pattern=r"^https?://[^/?#\s]+/?$")
    base_model: Path | None = None
    refresh_minutes: float = Field(360, gt=0)
    job_lease_seconds: float = Field(60, gt=0)
    smtp_host: str | None = Field(
        None, pattern=r"^([\w-]+(\.[\w-]+)*|[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:]*)$"
    )
    smtp_port: int = Field(587, ge=1, le=65535)
    smtp_user: str | None = None
    smtp_password: SecretStr | None = None
    mail_from: str | None = Field(None, pattern=r"^[\w.+-]+@[\w.-]+$")

    @field_validator("smtp_password", "mail_from")
    @classmethod
    def _given_with_its_pair(cls, value: object, info: ValidationInfo) -> object:
        pair = "smtp_host" if info.field_name == "mail_from" else "smtp_user"
        if value is None and info.data.get(pair):
            raise ValueError(f"it is needed with {PREFIX}{pair.upper()}")
        return value

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().resolve()

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.data_dir / 'courselight.db'}"

    @property
    def broker(self) -> str:
        return self.broker_url or f"sqla+sqlite:///{self.data_dir / 'broker.db'}"

    @property
    def origin(self) -> str:
        """Where browsers and the LMS reach us. Never taken from a request's headers."""
        return (self.public_url or f"http://127.0.0.1:{self.port}").rstrip("/")

    @property
    def uses_postgresql(self) -> bool:
        return self.database.startswith("postgresql")

    def as_environment(self) -> dict[str, str]:
        """The variables that give a child process these same settings."""
        return {
            PREFIX + name.upper(): (
                value.get_secret_value() if isinstance(value, SecretStr) else str(value)
            )
            for name, value in self
            if value is not None
        }


def load_settings(**options: Any) -> Settings:
    """Settings from the environment, overridden by the command-line options that were given."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        raise InputError(f"{PREFIX}{str(fault['loc'][0]).upper()}: {fault['msg']}") from None
