"""Create the class weeks tables."""

import sqlalchemy as sa
from alembic import op

revision = "0031"
down_revision = "0030"


def upgrade() -> None:
    op.create_table(
        "class_weeks",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("first_day", sa.Date(), nullable=False),
        sa.Column("median_clicks", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_class_weeks_course_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("course_id", "first_day", name=op.f("pk_class_weeks")),
    )


def downgrade() -> None:
    op.drop_table("class_weeks")
