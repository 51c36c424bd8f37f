"""What reviewers do: gold, adjudication, agreement and annotators' reports."""
