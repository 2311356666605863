"""One module for each kind of source, named as the kind is, that defines `kind`."""
