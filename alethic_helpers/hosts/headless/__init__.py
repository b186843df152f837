"""Sessions with no chat window: Python hands out the tasks that an orchestrating model otherwise would."""
