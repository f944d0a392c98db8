"""What makes the site's pages live. `docs/site-design.md` says how the parts fit together."""
