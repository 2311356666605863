"""Create the retention tables."""

import sqlalchemy as sa
from alembic import op

revision = "0029"
down_revision = "0028"


def upgrade() -> None:
    op.create_table(
        "retention_periods",
        sa.Column("subject", sa.String(32), nullable=False),
        sa.Column("months", sa.Integer(), nullable=True),
        sa.Column("applies_from", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("subject", name=op.f("pk_retention_periods")),
    )
    op.create_table(
        "deletion_notices",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("delete_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"],
            ["courses.id"],
            name=op.f("fk_deletion_notices_course_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("course_id", name=op.f("pk_deletion_notices")),
    )
    op.create_table(
        "kept_courses",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("kept_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"],
            ["courses.id"],
            name=op.f("fk_kept_courses_course_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("course_id", name=op.f("pk_kept_courses")),
    )


def downgrade() -> None:
    op.drop_table("kept_courses")
    op.drop_table("deletion_notices")
    op.drop_table("retention_periods")
