"""Create the moodle tables."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "moodle_databases",
        sa.Column("deployment_id", sa.Integer(), nullable=False),
        sa.Column("account", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("sealed_password", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["deployment_id"],
            ["deployments.id"],
            name=op.f("fk_moodle_databases_deployment_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("deployment_id", name=op.f("pk_moodle_databases")),
    )
    op.create_table(
        "moodle_tokens",
        sa.Column("deployment_id", sa.Integer(), nullable=False),
        sa.Column("sealed_token", sa.Text(), nullable=False),
        sa.Column("username", sa.Text(), nullable=False),
        sa.Column("functions", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["deployment_id"],
            ["deployments.id"],
            name=op.f("fk_moodle_tokens_deployment_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("deployment_id", name=op.f("pk_moodle_tokens")),
    )


def downgrade() -> None:
    op.drop_table("moodle_tokens")
    op.drop_table("moodle_databases")
