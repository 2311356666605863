"""Create the competition tables."""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    op.create_table(
        "competitors",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("nickname", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_competitors_course_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("fk_competitors_person_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("course_id", "person_id", name=op.f("pk_competitors")),
        sa.UniqueConstraint(
            "course_id", "nickname", name=op.f("uq_competitors_course_id_nickname")
        ),
    )
    op.create_index(op.f("ix_competitors_person_id"), "competitors", ["person_id"], unique=False)


def downgrade() -> None:
    op.drop_table("competitors")
