"""Solutions with a known first error, on which people practise and are measured."""
