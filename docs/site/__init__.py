"""What makes the site's pages live. `docs/site.md` says how the parts fit together."""
