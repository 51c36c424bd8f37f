"""An annotator's work: `queue` hands it out under a lease, and `reviews` stores what comes back."""
