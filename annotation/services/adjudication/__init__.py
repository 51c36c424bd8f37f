"""What reviewers do: rulings, sending back, reports and agreement."""
