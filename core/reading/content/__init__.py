"""The first stage: a file's bytes, unpacked and decoded."""
