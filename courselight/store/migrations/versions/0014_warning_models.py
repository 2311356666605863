"""Create the warning models tables."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_table(
        "warning_models",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("platform_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("base", sa.Text(), nullable=False),
        sa.Column("learnt_from", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("scorecard", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("calibrated", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("promoted_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["platform_id"],
            ["platforms.id"],
            name=op.f("fk_warning_models_platform_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_warning_models")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_warning_models_platform_id"), "warning_models", ["platform_id"], unique=False
    )
    op.create_table(
        "warning_model_choices",
        sa.Column("platform_id", sa.Integer(), nullable=False),
        sa.Column("version_id", sa.Integer(), nullable=True),
        sa.Column("rolled_back_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("history_digest", sa.Text(), nullable=True),
        sa.Column("replayed_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["platform_id"],
            ["platforms.id"],
            name=op.f("fk_warning_model_choices_platform_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["version_id"],
            ["warning_models.id"],
            name=op.f("fk_warning_model_choices_version_id"),
            ondelete="SET NULL",
        ),
        sa.PrimaryKeyConstraint("platform_id", name=op.f("pk_warning_model_choices")),
    )
    op.create_table(
        "warning_model_files",
        sa.Column("version_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["version_id"],
            ["warning_models.id"],
            name=op.f("fk_warning_model_files_version_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("version_id", "name", name=op.f("pk_warning_model_files")),
    )


def downgrade() -> None:
    op.drop_table("warning_model_files")
    op.drop_table("warning_model_choices")
    op.drop_table("warning_models")
