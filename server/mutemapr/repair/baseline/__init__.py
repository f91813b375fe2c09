"""The tests on the unchanged code: which fail, which pass, and what each covers."""
