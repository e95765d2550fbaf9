"""The parts of the default method. `lnpc.methods.ensemble` puts them together."""
