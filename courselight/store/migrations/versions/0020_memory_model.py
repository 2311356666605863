"""Create the memory model tables."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.create_table(
        "learner_tallies",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("surprise", sa.Double(), nullable=False),
        sa.Column("information", sa.Double(), nullable=False),
        sa.Column("form", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"],
            ["courses.id"],
            name=op.f("fk_learner_tallies_course_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["person_id"],
            ["people.id"],
            name=op.f("fk_learner_tallies_person_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("course_id", "person_id", name=op.f("pk_learner_tallies")),
    )
    op.create_index(
        op.f("ix_learner_tallies_person_id"), "learner_tallies", ["person_id"], unique=False
    )
    op.create_table(
        "memory_fits",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("weights", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("answers", sa.Integer(), nullable=False),
        sa.Column("loss", sa.Double(), nullable=False),
        sa.Column("default_loss", sa.Double(), nullable=False),
        sa.Column("fitted_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_memory_fits_course_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("course_id", name=op.f("pk_memory_fits")),
    )
    op.create_table(
        "topic_tallies",
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("topic_id", sa.Integer(), nullable=False),
        sa.Column("lead", sa.Double(), nullable=False),
        sa.Column("practice", sa.Double(), nullable=False),
        sa.Column("day", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"],
            ["people.id"],
            name=op.f("fk_topic_tallies_person_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["topic_id"], ["topics.id"], name=op.f("fk_topic_tallies_topic_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("person_id", "topic_id", name=op.f("pk_topic_tallies")),
    )
    op.create_index(op.f("ix_topic_tallies_topic_id"), "topic_tallies", ["topic_id"], unique=False)
    op.create_table(
        "question_tallies",
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.Column("firsts", sa.Double(), nullable=False),
        sa.Column("first_rights", sa.Double(), nullable=False),
        sa.Column("repeats", sa.Double(), nullable=False),
        sa.Column("repeat_rights", sa.Double(), nullable=False),
        sa.Column("repeat_days", sa.Double(), nullable=False),
        sa.Column("slope", sa.Double(), nullable=False),
        sa.Column("slope_information", sa.Double(), nullable=False),
        sa.Column("drift", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["question_id"],
            ["questions.id"],
            name=op.f("fk_question_tallies_question_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("question_id", name=op.f("pk_question_tallies")),
    )


def downgrade() -> None:
    op.drop_table("question_tallies")
    op.drop_table("topic_tallies")
    op.drop_table("memory_fits")
    op.drop_table("learner_tallies")
