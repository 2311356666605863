"""Alembic's entry point. The caller lends the connection and owns the transaction."""

from alembic import context

from courselight.store.migrate import declared_schema

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=declared_schema(),
    render_as_batch=True,
)
context.run_migrations()
