"""The marked project: deal each learner a problem of their own, and mark what they hand in."""
