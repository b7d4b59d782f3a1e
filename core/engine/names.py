"""The names of models that other parts need without importing scikit-learn."""

MAJORITY = "Majority guess"
FOREST = "Random forest"
