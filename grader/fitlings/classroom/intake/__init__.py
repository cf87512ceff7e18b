"""From a download and a roster to each student's files. Nothing is ever unpacked to disk."""
