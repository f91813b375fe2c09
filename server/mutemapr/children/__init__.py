"""Python processes that answer jobs, without holding their parent's interpreter lock."""
