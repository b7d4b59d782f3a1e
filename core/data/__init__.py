"""The data set, its encoding as numbers, its pairs of classes and samples of them."""
