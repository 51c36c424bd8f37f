"""The fault run: a real site is killed part by part and runs out of space, while clients label and jobs run."""
