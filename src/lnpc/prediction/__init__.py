"""From a data set and a method to a `Prediction`, and its tables."""
