# Stored releases are data: test_releases.py runs them.
collect_ignore_glob = ["v[0-9]*", "program.py"]
