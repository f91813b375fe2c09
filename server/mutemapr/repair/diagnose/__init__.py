"""From a baseline to suspects."""
