"""Create the canvas tables."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "canvas_sites",
        sa.Column("platform_id", sa.Integer(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("client_id", sa.Text(), nullable=True),
        sa.Column("sealed_client_secret", sa.Text(), nullable=True),
        sa.Column("page_views", sa.Boolean(), nullable=False),
        sa.Column("account_uuid", sa.Text(), nullable=True),
        sa.Column("event_keys_url", sa.Text(), nullable=True),
        sa.Column("heard_since", sa.DateTime(timezone=True), nullable=True),
        sa.Column("heard_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["platform_id"],
            ["platforms.id"],
            name=op.f("fk_canvas_sites_platform_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("platform_id", name=op.f("pk_canvas_sites")),
    )
    op.create_table(
        "canvas_events",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("time", sa.DateTime(timezone=True), nullable=False),
        sa.Column("item", sa.Text(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["course_id"],
            ["courses.id"],
            name=op.f("fk_canvas_events_course_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("course_id", "id", name=op.f("pk_canvas_events")),
    )
    op.create_table(
        "canvas_tokens",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("platform_id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=True),
        sa.Column("person_id", sa.Integer(), nullable=True),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("sealed_access", sa.Text(), nullable=True),
        sa.Column("sealed_refresh", sa.Text(), nullable=True),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["course_id", "person_id"],
            ["memberships.course_id", "memberships.person_id"],
            name=op.f("fk_canvas_tokens_course_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["platform_id"],
            ["canvas_sites.platform_id"],
            name=op.f("fk_canvas_tokens_platform_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_canvas_tokens")),
        sa.UniqueConstraint(
            "course_id", "person_id", name=op.f("uq_canvas_tokens_course_id_person_id")
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_canvas_tokens_platform_id"), "canvas_tokens", ["platform_id"], unique=False
    )
    op.create_table(
        "canvas_turns",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("token_id", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["token_id"],
            ["canvas_tokens.id"],
            name=op.f("fk_canvas_turns_token_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_canvas_turns")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_canvas_turns_token_id"), "canvas_turns", ["token_id"], unique=False)


def downgrade() -> None:
    op.drop_table("canvas_turns")
    op.drop_table("canvas_tokens")
    op.drop_table("canvas_events")
    op.drop_table("canvas_sites")
