"""Opening heart recordings, and the Recordings tab."""
