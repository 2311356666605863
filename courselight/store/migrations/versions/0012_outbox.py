"""Create the outbox tables."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "outgoing_messages",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("recipient_id", sa.Integer(), nullable=False),
        sa.Column("sender_id", sa.Integer(), nullable=True),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("sealed_text", sa.Text(), nullable=True),
        sa.Column("delivery", sa.String(32), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("attempted_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["course_id"],
            ["courses.id"],
            name=op.f("fk_outgoing_messages_course_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["recipient_id"],
            ["people.id"],
            name=op.f("fk_outgoing_messages_recipient_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["sender_id"],
            ["people.id"],
            name=op.f("fk_outgoing_messages_sender_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_outgoing_messages")),
        sa.UniqueConstraint(
            "course_id",
            "recipient_id",
            "key",
            name=op.f("uq_outgoing_messages_course_id_recipient_id_key"),
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_outgoing_messages_delivery"), "outgoing_messages", ["delivery"], unique=False
    )
    op.create_index(
        op.f("ix_outgoing_messages_recipient_id"),
        "outgoing_messages",
        ["recipient_id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_outgoing_messages_sender_id"), "outgoing_messages", ["sender_id"], unique=False
    )


def downgrade() -> None:
    op.drop_table("outgoing_messages")
