"""An instructor's course: set-up, LMS files, grading a class, feedback and the class report."""
