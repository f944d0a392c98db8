"""Each chapter's solutions, known mistakes and questions. Import them as `coolant.solutions`."""
