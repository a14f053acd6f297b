"""Groups a cohort's face measurements. For a laptop: nothing on the appliance imports this."""
