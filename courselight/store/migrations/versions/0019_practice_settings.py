"""Create the practice settings tables."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.create_table(
        "daily_times",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("minutes", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_daily_times_course_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("fk_daily_times_person_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("course_id", "person_id", name=op.f("pk_daily_times")),
    )
    op.create_index(op.f("ix_daily_times_person_id"), "daily_times", ["person_id"], unique=False)
    op.create_table(
        "exam_dates",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("topic_keys", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_exam_dates_course_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_exam_dates")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_exam_dates_course_id"), "exam_dates", ["course_id"], unique=False)
    op.create_table(
        "practice_options",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("anonymous_since", sa.DateTime(timezone=True), nullable=True),
        sa.Column("show_class_figures", sa.Boolean(), nullable=False),
        sa.Column("competition", sa.Boolean(), nullable=False),
        sa.Column("strategy", sa.String(32), nullable=False),
        sa.Column("rest_minutes", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"],
            ["courses.id"],
            name=op.f("fk_practice_options_course_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("course_id", name=op.f("pk_practice_options")),
    )
    op.create_table(
        "importance_ratings",
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("value", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"],
            ["people.id"],
            name=op.f("fk_importance_ratings_person_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["question_id"],
            ["questions.id"],
            name=op.f("fk_importance_ratings_question_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("question_id", "person_id", name=op.f("pk_importance_ratings")),
    )
    op.create_index(
        op.f("ix_importance_ratings_person_id"), "importance_ratings", ["person_id"], unique=False
    )


def downgrade() -> None:
    op.drop_table("importance_ratings")
    op.drop_table("practice_options")
    op.drop_table("exam_dates")
    op.drop_table("daily_times")
