"""LTI use cases: the protocol of `courselight.lti` joined to the store."""
