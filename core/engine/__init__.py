"""All that fits a model: the table, the task, the learners, and holding rows out."""
