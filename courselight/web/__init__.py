"""Flask blueprints: read the request, call a service, render a template."""
