"""Setting a term's work from course.yml, in notebooks and on paper. Begin with build.py."""
