"""Create the knowledge tables."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "concept_edits",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("concept_class", sa.Text(), nullable=True),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.Column("items", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"],
            ["courses.id"],
            name=op.f("fk_concept_edits_course_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("course_id", "key", name=op.f("pk_concept_edits")),
    )
    op.create_table(
        "course_maps",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("checked_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("history_version", sa.Text(), nullable=False),
        sa.Column("lesson_version", sa.Text(), nullable=False),
        sa.Column("basis", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("lesson", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("this_class", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("path_items", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("openers", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_course_maps_course_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("course_id", name=op.f("pk_course_maps")),
    )
    op.create_table(
        "link_edits",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("relation", sa.Text(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("present", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_link_edits_course_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint(
            "course_id", "source", "relation", "target", name=op.f("pk_link_edits")
        ),
    )
    op.create_table(
        "run_profiles",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("mix", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["course_id"],
            ["courses.id"],
            name=op.f("fk_run_profiles_course_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("course_id", name=op.f("pk_run_profiles")),
    )
    op.create_table(
        "path_flags",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("on_track", sa.Boolean(), nullable=False),
        sa.Column("intervals", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id", "person_id"],
            ["memberships.course_id", "memberships.person_id"],
            name=op.f("fk_path_flags_course_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("course_id", "person_id", name=op.f("pk_path_flags")),
    )
    op.create_index(op.f("ix_path_flags_person_id"), "path_flags", ["person_id"], unique=False)


def downgrade() -> None:
    op.drop_table("path_flags")
    op.drop_table("run_profiles")
    op.drop_table("link_edits")
    op.drop_table("course_maps")
    op.drop_table("concept_edits")
