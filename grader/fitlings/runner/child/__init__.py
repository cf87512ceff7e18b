"""What runs beside the student's code. It never holds a reference or an expected answer."""
