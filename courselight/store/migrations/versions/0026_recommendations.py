"""Create the recommendations tables."""

import sqlalchemy as sa
from alembic import op

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    op.create_table(
        "catalogues",
        sa.Column("deployment_id", sa.Integer(), nullable=False),
        sa.Column("from_lms", sa.Boolean(), nullable=False),
        sa.Column("simulated", sa.Boolean(), nullable=False),
        sa.Column("scope", sa.String(32), nullable=False),
        sa.Column("link_pattern", sa.Text(), nullable=True),
        sa.Column("read_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("unread", sa.Integer(), nullable=False),
        sa.Column("trained_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("report", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["deployment_id"],
            ["deployments.id"],
            name=op.f("fk_catalogues_deployment_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("deployment_id", name=op.f("pk_catalogues")),
    )
    op.create_table(
        "listings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("deployment_id", sa.Integer(), nullable=False),
        sa.Column("lms_id", sa.Text(), nullable=False),
        sa.Column("context_id", sa.Text(), nullable=True),
        sa.Column("series", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=True),
        sa.Column("description", sa.Text(), nullable=True),
        sa.Column("difficulty", sa.Text(), nullable=True),
        sa.Column("instructor", sa.Text(), nullable=True),
        sa.Column("rating", sa.Double(), nullable=True),
        sa.Column("length_days", sa.Double(), nullable=True),
        sa.Column("starts_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("ends_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("visible", sa.Boolean(), nullable=False),
        sa.Column("open", sa.Boolean(), nullable=True),
        sa.Column("url", sa.Text(), nullable=True),
        sa.Column("allowed", sa.Boolean(), nullable=True),
        sa.Column("roster_read_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("standing", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("related", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["deployment_id"],
            ["catalogues.deployment_id"],
            name=op.f("fk_listings_deployment_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_listings")),
        sa.UniqueConstraint(
            "deployment_id", "lms_id", name=op.f("uq_listings_deployment_id_lms_id")
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_listings_deployment_id_context_id"),
        "listings",
        ["deployment_id", "context_id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_listings_deployment_id_series"),
        "listings",
        ["deployment_id", "series"],
        unique=False,
    )
    op.create_index(
        op.f("ix_listings_deployment_id_standing"),
        "listings",
        ["deployment_id", "standing"],
        unique=False,
    )
    op.create_table(
        "rankings",
        sa.Column("deployment_id", sa.Integer(), nullable=False),
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("packed", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["deployment_id"],
            ["catalogues.deployment_id"],
            name=op.f("fk_rankings_deployment_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("deployment_id", "learner", name=op.f("pk_rankings")),
    )
    op.create_table(
        "stated_interests",
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"],
            ["people.id"],
            name=op.f("fk_stated_interests_person_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("person_id", "category", name=op.f("pk_stated_interests")),
    )
    op.create_table(
        "course_links",
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("listing_id", sa.Integer(), nullable=False),
        sa.Column("relation", sa.String(32), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"],
            ["courses.id"],
            name=op.f("fk_course_links_course_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["listing_id"],
            ["listings.id"],
            name=op.f("fk_course_links_listing_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("course_id", "listing_id", name=op.f("pk_course_links")),
    )
    op.create_index(
        op.f("ix_course_links_listing_id"), "course_links", ["listing_id"], unique=False
    )
    op.create_table(
        "listed_enrolments",
        sa.Column("listing_id", sa.Integer(), nullable=False),
        sa.Column("learner", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("enrolled_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("active_days", sa.Integer(), nullable=True),
        sa.Column("weekend_days", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["listing_id"],
            ["listings.id"],
            name=op.f("fk_listed_enrolments_listing_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("listing_id", "learner", name=op.f("pk_listed_enrolments")),
    )
    op.create_index(
        op.f("ix_listed_enrolments_learner"), "listed_enrolments", ["learner"], unique=False
    )
    op.create_table(
        "reactions",
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("listing_id", sa.Integer(), nullable=False),
        sa.Column("saved", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["listing_id"],
            ["listings.id"],
            name=op.f("fk_reactions_listing_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("fk_reactions_person_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("person_id", "listing_id", name=op.f("pk_reactions")),
    )
    op.create_index(op.f("ix_reactions_listing_id"), "reactions", ["listing_id"], unique=False)


def downgrade() -> None:
    op.drop_table("reactions")
    op.drop_table("listed_enrolments")
    op.drop_table("course_links")
    op.drop_table("stated_interests")
    op.drop_table("rankings")
    op.drop_table("listings")
    op.drop_table("catalogues")
