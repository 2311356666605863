"""Access to Canvas beyond LTI: tokens, consent and Live Events."""
