"""All that a front end does, with no display: commands go in, and views come out."""
