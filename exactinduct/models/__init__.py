"""The model: priors, the posteriors that they give, planning, and K categories."""
